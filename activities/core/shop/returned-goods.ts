import type { Condition, Disposition, GoodsRelease, SafetyConcern } from '../../../policy/contracts/goods.ts';
import { fromThousandths } from '../../../policy/money.ts';
import { conflict } from '../../../policy/refusal.ts';
import { sortOut, unitsBySku } from '../../../policy/returns/arrival.ts';
import type { Operation } from '../../connectors/shop.ts';
import { type Db, writeBehind } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { approvalsOfCase } from '../cases/approval-rows.ts';
import { allKinds } from '../cases/kind.ts';
import { audit, type CaseRow, type CaseScope } from '../cases/scope.ts';
import { tellShop } from './queue.ts';
import { takerOf } from './systems.ts';

// Every unit that comes back has one row here, written in the transaction that moves its stock.

declare module '../../db/rows.ts' {
  interface Holds {
    returned_goods: { condition: Condition; disposition: Disposition; released_as: GoodsRelease['disposition'] };
  }
}

export type ReturnedGoodsRow = Row<'returned_goods'>;

export type Returned = Pick<
  ReturnedGoodsRow,
  'order_id' | 'line_id' | 'sku' | 'qty' | 'location_id' | 'condition' | 'disposition'
> & { unpaid?: boolean };

/** In one statement and in the order in which cases lock stock. */
const moveStock = (
  { trx, tenant }: CaseScope,
  moves: { sku: string; location_id: string; on_hand?: number; quarantined?: number }[],
) =>
  writeBehind(
    trx.raw(
      `insert into stock (tenant_id, sku, location_id, on_hand, quarantined)
       select :tenant_id, sku, location_id, coalesce(sum(on_hand), 0), coalesce(sum(quarantined), 0)
         from jsonb_to_recordset(:moves) as (sku text, location_id text, on_hand numeric, quarantined numeric)
        group by sku, location_id order by sku, location_id
           on conflict (tenant_id, sku, location_id) do update
          set on_hand = stock.on_hand + excluded.on_hand, quarantined = stock.quarantined + excluded.quarantined`,
      { tenant_id: tenant.id, moves: JSON.stringify(moves) },
    ),
  );

/** A connected system restocks by the order's lines. */
async function restock(scope: CaseScope, goods: Returned[]): Promise<void> {
  const operations = new Map<string, Operation & { kind: 'restock' }>();
  for (const { order_id, line_id, sku, qty, location_id } of goods) {
    if (order_id === null || line_id === null) continue;
    const key = `${order_id} ${location_id}`;
    const operation = operations.get(key) ?? { kind: 'restock', order_id, location_id, lines: [] };
    operations.set(key, { ...operation, lines: [...operation.lines, { line_id, sku, qty }] });
  }
  await tellShop(scope, [...operations.values()]);
}

const WORDS = {
  restock: 'restocked',
  quarantine: 'quarantined',
  write_off: 'written off',
  supplier: 'kept for the supplier',
  customer: 'sent back',
};

/** Goods that waited here for a return of their own are the same goods, so they leave quarantine as it books them. */
async function takeOverUnpaid(
  { trx, case: { id: case_id, tenant_id, order_id } }: CaseScope,
  goods: Returned[],
): Promise<void> {
  if (goods.length === 0 || order_id === null) return;
  const waiting = await trx('returned_goods')
    .where({ tenant_id, order_id, released_as: null })
    .whereRaw('unpaid')
    .whereNot({ case_id })
    .orderBy('position')
    .forUpdate();
  let wanted = goods;
  for (const row of waiting) {
    const { id, sku, location_id } = row;
    const { among, over } = sortOut(
      wanted.filter((each) => each.location_id === location_id),
      [row],
    );
    wanted = [...over, ...wanted.filter((each) => each.location_id !== location_id)];
    const qty = fromThousandths(unitsBySku(among).get(sku) ?? 0);
    if (qty === 0) continue;
    await (qty === row.qty
      ? trx('returned_goods').where({ id }).delete()
      : trx('returned_goods').where({ id }).decrement('qty', qty));
    await trx('stock').where({ tenant_id, sku, location_id }).decrement('quarantined', qty);
  }
}

/** Refused goods that are in quarantine are their sender's again. */
export async function markUnpaid(
  { trx, case: { id: case_id } }: CaseScope,
  only?: readonly { sku: string }[],
): Promise<void> {
  const goods = trx('returned_goods').where({ case_id, disposition: 'quarantine', released_as: null });
  if (only)
    void goods.whereIn(
      'sku',
      only.map(({ sku }) => sku),
    );
  await writeBehind(goods.update({ unpaid: true }));
}

export const concernsAbout = async (db: Db, aCase: CaseRow, goods: Returned): Promise<SafetyConcern[]> =>
  (await Promise.all(allKinds().map(async (kind) => kind.concernsAbout?.(db, aCase, goods) ?? []))).flat();

/** A person looks first at goods that may be recalled, or may have harmed someone. */
const withUnsafeApart = ({ trx, case: aCase }: CaseScope, goods: Returned[]): Promise<Returned[]> =>
  Promise.all(
    goods.map(async (each): Promise<Returned> =>
      each.disposition === 'restock' && (await concernsAbout(trx, aCase, each)).length > 0
        ? { ...each, disposition: 'quarantine' }
        : each,
    ),
  );

/** `batch` tells this booking from the case's others, so the database refuses the same one twice. */
export async function bookGoods(scope: CaseScope, batch: string, returned: Returned[]): Promise<void> {
  if (returned.length === 0) return;
  const goods = await withUnsafeApart(scope, returned);
  const { id: case_id, tenant_id } = scope.case;
  await takeOverUnpaid(
    scope,
    goods.filter(({ unpaid }) => !unpaid),
  );
  const rows = goods.map((each, index) => ({
    unpaid: false,
    ...each,
    id: `${case_id}-goods-${batch}-${index + 1}`,
    tenant_id,
    case_id,
    received_at: scope.now,
  }));
  await writeBehind(scope.trx('returned_goods').insert(rows));
  const moves = goods.flatMap(({ sku, location_id, qty, disposition: to }) =>
    to === 'restock' || to === 'quarantine'
      ? [{ sku, location_id, [to === 'restock' ? 'on_hand' : 'quarantined']: qty }]
      : [],
  );
  if (moves.length > 0) await moveStock(scope, moves);
  await restock(
    scope,
    goods.filter((each) => each.disposition === 'restock'),
  );
  const summary = goods.map((each) => `${each.qty} × ${each.sku} ${WORDS[each.disposition]} at ${each.location_id}`);
  await audit(scope, { action: 'goods.booked', summary: summary.slice(0, 10).join(', '), result: { goods } });
}

/** Returns what to note about it. */
export async function releaseGoods(
  scope: CaseScope,
  id: string,
  to: GoodsRelease['disposition'],
  staff_id: string,
): Promise<string> {
  const [goods] = await scope
    .trx('returned_goods')
    .where({ id, disposition: 'quarantine', released_as: null })
    .update({ released_as: to, released_by: staff_id, released_at: scope.now })
    .returning('*');
  if (!goods) throw conflict('These goods are no longer in quarantine');
  const { sku, qty, location_id } = goods;
  const is_undecided = (await approvalsOfCase(scope.trx, scope.case.id)).some(
    ({ status, owed }) => status === 'pending' && !owed,
  );
  if (is_undecided && !goods.unpaid)
    throw conflict("Their return waits for a decision, so these goods may yet be the customer's");
  const concerns = to === 'restock' ? await concernsAbout(scope.trx, scope.case, goods) : [];
  const barring = concerns.find(({ not_for_sale }) => not_for_sale);
  if (barring) throw conflict(`These goods are recalled (${barring.reference}), so they cannot go back on sale`);
  if (to === 'restock' && goods.line_id === null && takerOf(scope, 'restock'))
    throw conflict(
      'These goods are on no order, so your stock system cannot be told. Add them there, and write them off here',
    );
  await scope
    .trx('stock')
    .where({ tenant_id: goods.tenant_id, sku, location_id })
    .update({
      quarantined: scope.trx.raw('quarantined - ?', [qty]),
      on_hand: scope.trx.raw('on_hand + ?', [to === 'restock' ? qty : 0]),
    });
  if (to === 'restock') await restock(scope, [goods]);
  return `Out of quarantine: ${qty} × ${sku} ${WORDS[to]}`;
}
