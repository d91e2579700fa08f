import { referenceOf } from '../../../../policy/case-protocol.ts';
import type { SafetyConcern } from '../../../../policy/contracts/goods.ts';
import { affectedIn, coversLot, type Reach, recalledLines, recallsAll } from '../../../../policy/recalls/affected.ts';
import type { RecallEntry } from '../../../../policy/recalls/contracts.ts';
import { type NewEntry, selectEntries } from '../../../core/batches/entries.ts';
import type { KindModule } from '../../../core/cases/kind.ts';
import type { CaseRow } from '../../../core/cases/scope.ts';
import { findOrder, ordersById } from '../../../core/retail/orders.ts';
import { loadTenant } from '../../../core/tenants/policies.ts';
import type { Db } from '../../../db/database.ts';
import { entryIdOf, requestOf, stateOf } from './state.ts';

// Which sales and goods a recall takes in.

export const approvedRecalls = (db: Db) =>
  db('cases').whereRaw("kind = 'recall' and state ->> 'stopped_at' is not null").orderBy('position');

const recallsOf = async (db: Db, tenant_id: string, skus: string[]): Promise<CaseRow[]> =>
  approvedRecalls(db).where({ tenant_id }).whereRaw("request ->> 'sku' = any(?)", [skus]);

function covering(row: CaseRow, lot: string | null) {
  const { lifted_at, concluded_at } = stateOf({ case: row });
  return coversLot({ ...requestOf({ case: row }), lifted_at, is_open: concluded_at === null }, lot);
}

async function reachOf(db: Db, row: CaseRow): Promise<Reach> {
  const [request, { lifted_at, concluded_at }] = [requestOf({ case: row }), stateOf({ case: row })];
  const zone = (await loadTenant(db, row.tenant_id, row.policy_version)).policy.time_zone;
  if (recallsAll(request)) return { ...request, zone, resumedAt: () => (lifted_at ? new Date(lifted_at) : null) };
  const shelves = await db('recall_stock').where({ case_id: row.id });
  const resumedAt = (id: string) => {
    const pulled_at = shelves.find(({ location_id }) => location_id === id)?.pulled_at;
    return pulled_at ?? (concluded_at ? new Date(concluded_at) : null);
  };
  return { ...request, zone, resumedAt };
}

const AT_ONCE = 1000;

/** Entries for those of these sales that are affected and have none yet. */
export async function newEntriesFor(
  db: Db,
  row: CaseRow,
  order_ids: string[],
  onProgress?: (words: string) => void,
): Promise<NewEntry<RecallEntry>[]> {
  const reach = await reachOf(db, row);
  const entries: NewEntry<RecallEntry>[] = [];
  for (let from = 0; from < order_ids.length; from += AT_ONCE) {
    onProgress?.(`Read ${from} of ${order_ids.length} sales`);
    const page = order_ids.slice(from, from + AT_ONCE);
    const listed = selectEntries(db, row.id).whereRaw('entry_id = any(?)', [page.map(entryIdOf)]);
    const known = new Set(await listed.pluck<string[]>('entry_id'));
    const unknown = page.filter((id) => !known.has(entryIdOf(id)));
    for (const order of await ordersById(db, row.tenant_id, unknown)) {
      const affected = affectedIn(order, reach);
      const unprocessed = { notice_id: null, told_in_person: false, remedy_id: null, amount_minor: 0 };
      if (affected)
        entries.push({ entry_id: entryIdOf(order.id), status: 'pending', fields: { ...affected, ...unprocessed } });
    }
  }
  return entries;
}

export interface LotRecall {
  reference: string;
  /** False where only the pack can tell. */
  certain: boolean;
  /** The location has a pull list, whose count takes the goods off its stock. */
  has_pull_list: boolean;
}

/** Reads the recalls of these products, and returns the way to look up a lot at the location. */
export async function recallsOfLots(
  db: Db,
  { tenant_id, location_id }: { tenant_id: string; location_id: string },
  skus: string[],
): Promise<(goods: { sku: string; batch_id: string | null }) => LotRecall | undefined> {
  const recalls = await recallsOf(db, tenant_id, skus);
  const ids = recalls.map(({ id }) => id);
  const listing =
    ids.length > 0 ? await db('recall_stock').where({ location_id }).whereIn('case_id', ids).pluck('case_id') : [];
  return ({ sku, batch_id }) => {
    const of_product = recalls.filter((row) => stateOf({ case: row }).sku === sku);
    const certain = of_product.find((row) => covering(row, batch_id) === 'yes');
    const row = certain ?? of_product.find((each) => covering(each, batch_id) === 'maybe');
    return row && { reference: referenceOf(row.id), certain: row === certain, has_pull_list: listing.includes(row.id) };
  };
}

export const recallsOnGoods: NonNullable<KindModule['concernsAbout']> = async (db, { tenant_id }, goods) => {
  const { sku, order_id, line_id } = goods;
  const concerns: SafetyConcern[] = [];
  for (const row of await recallsOf(db, tenant_id, [sku])) {
    const order = order_id === null || line_id === null ? undefined : await findOrder(db, tenant_id, order_id);
    const line = order && recalledLines(order, await reachOf(db, row)).find((each) => each.line_id === line_id);
    if (order && !line) continue;
    const not_for_sale = line ? !line.uncertain : covering(row, null) === 'yes';
    concerns.push({ kind: 'recall', case_id: row.id, reference: referenceOf(row.id), not_for_sale });
  }
  return concerns;
};
