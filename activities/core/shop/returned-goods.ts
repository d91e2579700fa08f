import type { Condition, Disposition, GoodsRelease } from '../../../policy/contracts/goods.ts';
import { conflict } from '../../../policy/refusal.ts';
import type { Operation } from '../../connectors/shop.ts';
import { writeBehind } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { audit, type CaseScope } from '../cases/scope.ts';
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
>;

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

/** `batch` tells this booking from the case's others, so the database refuses the same one twice. */
export async function bookGoods(scope: CaseScope, batch: string, goods: Returned[]): Promise<void> {
  if (goods.length === 0) return;
  const { id: case_id, tenant_id } = scope.case;
  const rows = goods.map((each, index) => ({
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
    .update({ released_as: to, released_by: staff_id })
    .returning('*');
  if (!goods) throw conflict('These goods are no longer in quarantine');
  const { sku, qty, location_id } = goods;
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
