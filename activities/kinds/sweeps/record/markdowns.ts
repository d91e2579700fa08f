import { addDays } from '../../../../policy/batches/daily.ts';
import type { Page, PageQuery } from '../../../../policy/contracts/common.ts';
import type { ExportLine, MarkdownView } from '../../../../policy/sweeps/contracts.ts';
import { productCodesIn, readLabelCode } from '../../../../policy/sweeps/label-code.ts';
import { batchOf, datedBatchKey } from '../../../../policy/sweeps/lines.ts';
import { RECENT_DAYS } from '../../../../policy/sweeps/plan.ts';
import type { Place } from '../../../core/cases/dormant.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { type Db, readPage } from '../../../db/database.ts';
import { recallsOfLots } from '../../recalls/commands.ts';
import type { ActionRow } from './actions.ts';

export interface Markdown extends MarkdownView {
  position: number;
}

/** A batch's price is that of the last thing done to it, so a later markdown or a pull ends the one before. */
const inForce = (db: Db) =>
  db('sweep_actions as a')
    .where({ action: 'MARKDOWN' })
    .whereRaw(
      `not exists (select from sweep_actions later
                    where (later.tenant_id, later.location_id, later.sku, later.batch_id, later.expiry_date)
                        = (a.tenant_id, a.location_id, a.sku, a.batch_id, a.expiry_date) and later.position > a.position)`,
    );

/** Of one location. */
async function withoutRecalled(db: Db, markdowns: (Markdown & Place)[]): Promise<Markdown[]> {
  const [first] = markdowns;
  if (!first) return [];
  const recallOf = await recallsOfLots(db, first, [...new Set(markdowns.map(({ sku }) => sku))]);
  return markdowns.filter((markdown) => !recallOf(markdown));
}

/** What a location's tills should charge, for goods that are still saleable `on` that date. */
export async function listMarkdowns(
  db: Db,
  place: Place,
  { on, sku, ...page }: PageQuery & { on: string; sku?: string },
): Promise<Page<Markdown>> {
  const saleable = inForce(db)
    .where({ ...place, ...(sku && { sku }) })
    .where('expiry_date', '>=', on);
  const { items, next_cursor } = await readPage<Markdown & Place>(saleable, page, 'asc');
  return { items: await withoutRecalled(db, items), next_cursor };
}

/** Labels come only from here, so there is none without a price that is stored and in force. */
export async function markdownsToLabel(db: Db, case_id: string, on: string, after = 0): Promise<Markdown[]> {
  const saleable = inForce(db).where({ case_id }).where('expiry_date', '>=', on).where('position', '>', after);
  return withoutRecalled(db, await saleable.orderBy('position'));
}

/**
 * Notes what a later export still has of each marked-down batch. One that it no longer lists has sold, unless its date
 * passed more than a day ago: then nobody can say.
 */
export async function noteWhatIsLeft(
  { trx, tenant, case: { location_id } }: CaseScope,
  lines: ExportLine[],
  sweep_date: string,
): Promise<void> {
  const open = await inForce(trx)
    .where({ tenant_id: tenant.id, location_id })
    .where('sweep_date', '<', sweep_date)
    .where('expiry_date', '>=', addDays(sweep_date, -RECENT_DAYS))
    .whereRaw('(left_on is null or left_on = :sweep_date or left_on < :sweep_date and left_on <= expiry_date)', {
      sweep_date,
    });
  if (open.length === 0) return;
  const listed = new Map(lines.map((line) => [datedBatchKey(line), line.batch_qty ?? line.qty_on_hand]));
  const left = open.flatMap((action: ActionRow) => {
    const key = datedBatchKey(action);
    const left_qty = listed.has(key) ? listed.get(key) : sweep_date <= addDays(action.expiry_date, 1) ? 0 : null;
    return left_qty == null ? [] : { position: action.position, left_qty };
  });
  await trx.raw(
    `update sweep_actions a set left_qty = least(seen.left_qty, a.marked_qty), left_on = :sweep_date
       from jsonb_to_recordset(:left) as seen (position bigint, left_qty numeric) where a.position = seen.position`,
    { sweep_date, left: JSON.stringify(left) },
  );
}

/** The last thing that was done to the batch that a label names. */
export async function actionOnLabel(
  db: Db,
  place: { tenant_id: string; location_id: string },
  scanned: string,
): Promise<ActionRow | undefined> {
  const codes = productCodesIn(scanned);
  const products = await db('products').where({ tenant_id: place.tenant_id }).whereIn('barcode', codes);
  const readings = readLabelCode(scanned);
  const actions = await db('sweep_actions')
    .where(place)
    .whereIn('sku', [...codes, ...products.map(({ sku }) => sku)])
    .whereIn(
      'batch_id',
      readings.map(({ batch_id }) => batch_id),
    )
    .orderBy('position', 'desc');
  // The product's barcode may have changed since its label was printed.
  const printed =
    actions.length > 0
      ? undefined
      : await db('sweep_actions')
          .where({ ...place, barcode: scanned })
          .first();
  if (printed)
    return db('sweep_actions')
      .where({ ...place, ...batchOf(printed), expiry_date: printed.expiry_date })
      .orderBy('position', 'desc')
      .first();
  return actions.find((action) =>
    readings.some(({ expiry_date }) => (expiry_date ?? action.expiry_date) === action.expiry_date),
  );
}
