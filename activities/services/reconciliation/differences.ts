import type { Page, PageQuery } from '../../../policy/contracts/common.ts';
import type {
  Comparison,
  DifferenceFilter,
  DifferenceView,
  ReconciliationView,
} from '../../../policy/contracts/reconciliation.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { EXPLANATIONS } from '../../../policy/ledger/differences.ts';
import type { DifferenceRow } from '../../core/payments/differences.ts';
import { asJson, type Db, readPage } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

export function viewDifference({ found_at, resolved_at, ...row }: DifferenceRow): DifferenceView {
  return {
    ...row,
    explanation: EXPLANATIONS[row.kind],
    resolutions: row.kind === 'missing_at_provider' ? ['accepted', 'still_owed'] : ['accepted'],
    found_at: found_at.toISOString(),
    resolved_at: resolved_at?.toISOString() ?? null,
  };
}

type Reader = Pick<Staff, 'tenant_id' | 'location_ids'>;

/** Someone who works at only some locations has those about orders that were sold there. */
export function differencesFor(db: Db, { tenant_id, location_ids }: Reader) {
  const all = db('payment_differences').where({ tenant_id });
  if (!location_ids) return all;
  const orders = db('orders').where({ tenant_id }).whereRaw("document ->> 'location_id' = any(?)", [location_ids]);
  return all.whereIn('order_id', orders.select('id'));
}

export async function listDifferences(
  db: Db,
  reader: Reader,
  { status, ...paging }: DifferenceFilter,
): Promise<Page<DifferenceView>> {
  const query = differencesFor(db, reader).where({ ...(status && { status }) });
  const page = await readPage<DifferenceRow>(query, paging, 'desc');
  return { ...page, items: page.items.map(viewDifference) };
}

declare module '../../db/rows.ts' {
  interface Holds {
    reconciliations: Omit<ReconciliationView, 'finished_at'>;
  }
}

type ReconciliationRow = Row<'reconciliations'>;

/** Returns how many differences are open. A repeat with the same `key` stores nothing. */
export async function recordReconciliation(
  db: Db,
  tenant_id: string,
  key: string,
  comparisons: Comparison[],
): Promise<number> {
  const [open] = await db('payment_differences').where({ tenant_id, status: 'open' }).count<{ count: number }[]>();
  const open_differences = open?.count ?? 0;
  await db('reconciliations')
    .insert({ tenant_id, key, comparisons: asJson(db, comparisons), open_differences })
    .onConflict(['tenant_id', 'key'])
    .ignore();
  return open_differences;
}

export async function listReconciliations(
  db: Db,
  tenant_id: string,
  paging: PageQuery,
): Promise<Page<ReconciliationView>> {
  const page = await readPage<ReconciliationRow>(db('reconciliations').where({ tenant_id }), paging, 'desc');
  return { ...page, items: page.items.map((row) => ({ ...row, finished_at: row.finished_at.toISOString() })) };
}
