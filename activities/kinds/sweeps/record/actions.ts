import type { BatchRecord, EarlierAction } from '../../../../policy/sweeps/assess.ts';
import type { ExportLine, PlanView } from '../../../../policy/sweeps/contracts.ts';
import { batchKey, batchOf } from '../../../../policy/sweeps/lines.ts';
import { publish } from '../../../core/cases/publish.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { AVAILABLE } from '../../../core/retail/stock.ts';
import { type Db, rowsOf } from '../../../db/database.ts';
import type { Row } from '../../../db/rows.ts';
import { recallsOfLots } from '../../recalls/commands.ts';

declare module '../../../db/rows.ts' {
  interface Holds {
    sweep_actions: EarlierAction;
  }
}

export type ActionRow = Row<'sweep_actions'>;
export type NewAction = Omit<ActionRow, 'position' | 'cost_minor' | 'left_qty' | 'left_on' | 'ticked_at' | 'ticked_by'>;

/** What a sweep has done, whichever of its exports proposed it. */
export async function appliedTotals(db: Db, case_id: string) {
  const [totals] = await rowsOf<Omit<PlanView['applied'], 'labels'>>(
    db,
    `select count(price_minor) as markdowns, count(*) - count(price_minor) as pulls,
            coalesce(sum(round(marked_qty * regular_price_minor) - round(marked_qty * price_minor)), 0) as markdown_cost_minor,
            coalesce(sum(round(removed_qty * regular_price_minor)), 0) as pull_value_minor
       from sweep_actions where case_id = :case_id`,
    { case_id },
  );
  if (!totals) throw new Error('The totals have no row');
  return totals;
}

/** Reads what is known of a page's batches, and returns the way to look each up. */
export async function batchRecords(
  { trx, tenant, case: { location_id } }: CaseScope,
  lines: ExportLine[],
): Promise<(line: ExportLine) => BatchRecord> {
  const batches = lines.map(batchOf);
  const skus = [...new Set(batches.map(({ sku }) => sku))];
  const products = await productsBySku(trx, tenant.id, skus);
  const rows = await rowsOf<ActionRow>(
    trx,
    `select * from sweep_actions
      where tenant_id = :tenant_id and location_id = :location_id and sku = any(:skus) and batch_id = any(:batch_ids)
      order by position`,
    { tenant_id: tenant.id, location_id, skus, batch_ids: batches.map(({ batch_id }) => batch_id) },
  );
  const actions = new Map<string, ActionRow[]>();
  for (const row of rows) actions.set(batchKey(row), [...(actions.get(batchKey(row)) ?? []), row]);
  const recallOf = await recallsOfLots(trx, { tenant_id: tenant.id, location_id: location_id ?? '' }, skus);
  return (line) => ({
    recall: recallOf(batchOf(line)),
    catalogue_price_minor: products.get(line.sku ?? '')?.price_minor ?? null,
    barcode: products.get(line.sku ?? '')?.barcode ?? null,
    actions: actions.get(batchKey(line)) ?? [],
  });
}

/** One event for a page's markdowns and one for its removals, so that a large sweep does not send thousands. */
export async function publishPrices(scope: CaseScope, actions: NewAction[]): Promise<void> {
  const { currency } = scope.tenant.policy;
  const marked = actions.filter(({ action }) => action === 'MARKDOWN');
  const removed = actions.filter(({ action }) => action !== 'MARKDOWN');
  if (marked.length > 0) await publish(scope, 'price.marked_down', { currency, batches: marked });
  if (removed.length > 0) await publish(scope, 'price.withdrawn', { batches: removed });
}

/** What is available of each SKU that the location keeps a stock figure for. */
export async function availableAt(
  { trx, tenant, case: { location_id } }: CaseScope,
  skus: string[],
): Promise<Map<string, number>> {
  const rows = await rowsOf<{ sku: string; available: number }>(
    trx,
    `select sku, ${AVAILABLE} as available from stock
      where tenant_id = :tenant_id and location_id = :location_id and sku = any(:skus)`,
    { tenant_id: tenant.id, location_id, skus },
  );
  return new Map(rows.map(({ sku, available }) => [sku, available]));
}
