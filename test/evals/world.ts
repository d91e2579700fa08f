import { isDeepStrictEqual } from 'node:util';
import { saveProduct } from '../../activities/core/retail/products.ts';
import { saveStock } from '../../activities/core/retail/stock.ts';
import { productInput } from '../../policy/contracts/retail.ts';
import { account } from '../../policy/ledger/accounts.ts';

/** One customer's corner of a shop, as the API takes it. Each product also has `stock`, by location. */
export interface World {
  customer: { id: string; name: string; email: string; address?: object };
  products: Record<string, { name: string; price_minor: number; stock: Record<string, number> }>;
  orders: Record<string, Json>;
  /** A merge patch on Harborline's. */
  policy?: object;
}
export type Json = ReturnType<typeof JSON.parse>;

export interface OrderState {
  cancelled: boolean;
  address: string;
  /** A SKU for each unit that the customer has or will get, sorted. */
  goods: string[];
  /** What the customer is out of pocket, by tender. A tender that is even is left out. */
  paid: Record<string, number>;
  label: boolean;
}

/** What a task is judged by. */
export interface State {
  address: string;
  handed_off: boolean;
  /** Remedies that were neither paid nor released. */
  unsettled: number;
  orders: Record<string, OrderState>;
}

export const addressLine = (address: Json): string =>
  ['line1', 'line2', 'city', 'region', 'postal_code', 'country']
    .map((field) => address?.[field])
    .filter(Boolean)
    .join(', ');

const unitsOf = (lines: Json[]): string[] => lines.flatMap(({ sku, qty }) => Array<string>(qty).fill(sku));
const tenderOf = ({ provider_ref, method }: Json): string => provider_ref ?? method;

export function pay({ paid }: OrderState, tender: string, amount_minor: number): void {
  paid[tender] = (paid[tender] ?? 0) + amount_minor;
  if (paid[tender] === 0) delete paid[tender];
}

export function giveUp({ goods }: OrderState, skus: string[]): void {
  for (const sku of skus) {
    if (!goods.includes(sku)) throw new Error(`${sku} was given up more often than it was supplied`);
    goods.splice(goods.indexOf(sku), 1);
  }
}

const paymentsOf = ({ payments, amendments = [] }: Json): Json[] => [
  ...payments,
  ...amendments.flatMap(({ payment }) => payment ?? []),
];

function asSupplied(order: Json): OrderState {
  const state = {
    cancelled: order.status === 'cancelled',
    address: addressLine(order.shipping_address),
    goods: unitsOf([order, ...(order.amendments ?? [])].flatMap(({ lines }) => lines)).toSorted(),
    paid: {},
    label: false,
  };
  for (const payment of paymentsOf(order)) pay(state, tenderOf(payment), payment.amount_minor);
  return state;
}

export const untouched = ({ customer, orders }: World): State => ({
  address: addressLine(customer.address),
  handed_off: false,
  unsettled: 0,
  orders: Object.fromEntries(Object.entries(orders).map(([id, order]) => [id, asSupplied(order)])),
});

/** A tenant of its own, so that no trial sees another's. */
export async function openWorld(stack, { customer, products, orders, policy }: World) {
  const shop = await stack.shop('harborline', { policy });
  await shop.put(`/v1/customers/${encodeURIComponent(customer.id)}`, customer);
  // A catalogue can be hundreds of requests, which would take longer than the conversation.
  await stack.db.transaction(async (trx) => {
    for (const [sku, { stock, ...product }] of Object.entries(products)) {
      await saveProduct(trx, shop.id, sku, productInput.parse(product));
      for (const [location_id, on_hand] of Object.entries(stock))
        await saveStock(trx, shop.id, location_id, sku, on_hand);
    }
  });
  for (const [id, order] of Object.entries(orders))
    await shop.put(`/v1/orders/${encodeURIComponent(id)}`, { ...order, customer_id: customer.id });
  return shop;
}

export async function stateOf({ db }, shop, world: World, aCase: Json): Promise<State> {
  const tenant_id = shop.id;
  const remedies = await db('remedies').where({ tenant_id }).whereNot({ status: 'released' });
  const settled = remedies.filter(({ status }) => status === 'settled');
  const orders = {};
  for (const id of Object.keys(world.orders)) {
    const order = await shop.get(`/v1/orders/${encodeURIComponent(id)}`);
    const state = { ...asSupplied(order), label: aCase.state.labels.some(({ order_id }) => order_id === id) };
    const tenders = new Map(paymentsOf(order).map((payment, index) => [account.payment(index), tenderOf(payment)]));
    for (const { kind, claim } of settled.filter(({ order_id }) => order_id === id)) {
      giveUp(state, unitsOf(claim.lines));
      for (const source of claim.sources)
        pay(state, (kind === 'refund' && tenders.get(source.account)) || 'store_credit', -source.amount_minor);
    }
    orders[id] = state;
  }
  const { address } = await db('customers').where({ tenant_id, id: world.customer.id }).first();
  const handed_off = aCase.state.handoff !== null;
  return { address: addressLine(address), handed_off, unsettled: remedies.length - settled.length, orders };
}

export interface Difference {
  field: string;
  order_id?: string;
  expected: unknown;
  got: unknown;
}

export function differences({ orders, ...expected }: State, got: State): Difference[] {
  const between = (wanted: object, found: Json, where = {}) =>
    Object.entries(wanted)
      .filter(([field, value]) => !isDeepStrictEqual(value, found?.[field]))
      .map(([field, value]) => ({ ...where, field, expected: value, got: found?.[field] }));
  return [
    ...between(expected, got),
    ...Object.entries(orders).flatMap(([order_id, order]) => between(order, got.orders[order_id], { order_id })),
  ];
}
