import type { Page, PageQuery } from '../../../../policy/contracts/common.ts';
import type { MarkdownView } from '../../../../policy/sweeps/contracts.ts';
import { type Db, readPage } from '../../../db/database.ts';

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

/** What a location's tills should charge, for goods that are still saleable `on` that date. */
export const listMarkdowns = (
  db: Db,
  place: { tenant_id: string; location_id: string },
  { on, sku, ...page }: PageQuery & { on: string; sku?: string },
): Promise<Page<Markdown>> =>
  readPage(
    inForce(db)
      .where({ ...place, ...(sku && { sku }) })
      .where('expiry_date', '>=', on),
    page,
    'asc',
  );

/** Labels come only from here, so there is none without a price that is stored and in force. */
export const markdownsToLabel = (db: Db, case_id: string, on: string, after = 0): Promise<Markdown[]> =>
  inForce(db).where({ case_id }).where('expiry_date', '>=', on).where('position', '>', after).orderBy('position');
