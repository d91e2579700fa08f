import type { Order, Payment } from '../../../policy/contracts/retail.ts';
import type { Claim } from '../../../policy/ledger/claims.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { fromThousandths, sum, toThousandths } from '../../../policy/money.ts';
import type { WantedGoods } from '../../../policy/returns/contracts.ts';
import { priceWanted, swapsOf } from '../../../policy/returns/exchange.ts';
import type { Operation } from '../../connectors/shop.ts';
import { rowsOf } from '../../db/database.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import type { CaseScope } from '../cases/scope.ts';
import { tellStaff } from '../outbox/queue.ts';
import { assignTask } from '../outbox/tasks.ts';
import { settleWithGoods } from '../payments/amendments.ts';
import { AVAILABLE } from '../retail/stock.ts';
import { type HoldRow, lockStock, takeHold } from './stock-holds.ts';
import { takerOf } from './systems.ts';

type Goods = Pick<WantedGoods, 'sku' | 'qty'>;

/** The claimed units again, worth what was paid for them. */
export const sameGoodsAgain = (order: Order, claim: Claim): WantedGoods[] =>
  priceWanted(order, claim, swapsOf(claim.lines), new Map());

/** Units in thousandths, fullest location first. */
const stockToShip = ({ trx, tenant }: CaseScope, goods: Goods[], location_id: string | null) =>
  rowsOf<{ sku: string; location_id: string; units: number }>(
    trx,
    `select s.sku, s.location_id, ${AVAILABLE} * 1000 as units
       from stock s join locations l on (l.tenant_id, l.id) = (s.tenant_id, s.location_id)
      where s.tenant_id = :tenant_id and s.sku = any(:skus) and ${AVAILABLE} > 0
        and coalesce(l.id = :location_id, l.kind <> 'store')
      order by units desc, s.location_id`,
    { tenant_id: tenant.id, skus: goods.map(({ sku }) => sku), location_id },
  );

/** The SKUs of which there are too few online, or at `location_id` where a store ships its own orders. */
export async function outOfStock(scope: CaseScope, goods: Goods[], location_id: string | null = null) {
  const stock = await stockToShip(scope, goods, location_id);
  const unitsOf = (sku: string) => sum(stock.filter((row) => row.sku === sku).map(({ units }) => units));
  return goods.filter(({ sku, qty }) => unitsOf(sku) < toThousandths(qty)).map(({ sku }) => sku);
}

/** Holds all of the goods or none. Each SKU may appear once. */
export async function holdToShip(
  scope: CaseScope,
  goods: Goods[],
  location_id: string | null = null,
  request?: string,
): Promise<{ holds: HoldRow[] } | { out_of_stock: string[] }> {
  await lockStock(
    scope,
    goods.map(({ sku }) => sku),
  );
  const out_of_stock = await outOfStock(scope, goods, location_id);
  if (out_of_stock.length > 0) return { out_of_stock };

  const wanted = new Map(goods.map(({ sku, qty }) => [sku, toThousandths(qty)]));
  const holds: HoldRow[] = [];
  for (const { sku, location_id: source_id, units } of await stockToShip(scope, goods, location_id)) {
    const missing = wanted.get(sku) ?? 0;
    if (missing === 0) continue;
    const taken = Math.min(missing, units);
    const hold = await takeHold(scope, { sku, qty: fromThousandths(taken), source_id, status: 'ready', request });
    if (!hold) throw new Error(`Locked stock of ${sku} has changed`);
    holds.push(hold);
    wanted.set(sku, missing - taken);
  }
  return { holds };
}

export const reshipment = ({ id, shipping_address }: Order, holds: HoldRow[]): Operation => ({
  kind: 'reship',
  order_id: id,
  address: shipping_address ?? null,
  goods: holds.map(({ sku, qty, location_id }) => ({ sku, qty, location_id })),
});

/**
 * Settles an authorised remedy of the kind `exchange` with held goods: the amendment carries the paid value forward,
 * and each location that holds some is told to send them. The caller holds the order's lock.
 */
export async function reship(
  scope: CaseScope,
  remedy: RemedyRow,
  { goods, holds, payment = null }: { goods: WantedGoods[]; holds: HoldRow[]; payment?: Payment | null },
): Promise<void> {
  await settleWithGoods(scope, remedy, goods, payment);
  await dispatchGoods(scope, remedy.order_id, holds);
}

export async function dispatchGoods(
  scope: CaseScope,
  order_id: string,
  holds: Pick<HoldRow, 'sku' | 'qty' | 'location_id'>[],
): Promise<void> {
  for (const location_id of new Set(holds.map((hold) => hold.location_id))) {
    const here = holds.filter((hold) => hold.location_id === location_id).map(({ qty, sku }) => `${qty} × ${sku}`);
    const instruction = phrase('dispatch_goods', { goods: here.join(', '), order: order_id });
    // A connected system that takes the shipment puts it in its own queue.
    await (takerOf(scope, 'reship') ? tellStaff : assignTask)(scope, instruction, { role: 'floor', location_id });
  }
}
