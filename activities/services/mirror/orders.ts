import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { customerInput, type Order, type OrderInput, orderInput } from '../../../policy/contracts/retail.ts';
import type { ProviderRefund } from '../../../policy/ledger/provider-refunds.ts';
import { formatMoney, sum } from '../../../policy/money.ts';
import { orderTotal } from '../../../policy/orders/paid-lines.ts';
import { Refusal } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Batch } from '../../connectors/capabilities/pages.ts';
import type { Fulfilment } from '../../connectors/capabilities/sales.ts';
import { findRecord } from '../../connectors/stored/records.ts';
import { enterOutsideRefund } from '../../core/ledger/outside-refunds.ts';
import { actOnOutsideRefunds, takeRefundNews } from '../../core/payments/refund-news.ts';
import { buyerId, saveBuyer } from '../../core/retail/buyers.ts';
import { saveCreditNoteLine } from '../../core/retail/credit-notes.ts';
import { findCustomer } from '../../core/retail/customers.ts';
import { findOrder, lockOrder } from '../../core/retail/orders.ts';
import { saveOrder } from '../../core/shop/save-order.ts';
import { type Db, lockName } from '../../db/database.ts';
import { type ReadCustomer, storeCustomers } from './catalogue.ts';
import { placesOf } from './locations.ts';
import type { Mirror } from './platform.ts';
import { hasLedger } from './queries.ts';
import { type Stored, storeReading } from './record.ts';

export interface ReadOrder {
  id: string;
  /** Its number, as customers know it. */
  name: string;
  /** Their location, if it was sold at a till. */
  store_id?: string | undefined;
  customer: ReadCustomer | null | undefined;
  contact: { email?: string | null | undefined; phone?: string | null | undefined };
  /** Goods that the platform's own staff took back or exchanged. Another return of them goes to a person. */
  taken_back?: { ref: string; line_id: string; qty: number; at: string }[];
  saleAt(location_id: string): OrderInput;
  /** `ours` is the order as it is stored, which may leave some of it out. */
  refundsOf(trx: Db, ours: OrderInput): Promise<ProviderRefund[]>;
}

const STAGES = ['placed', 'shipped', 'delivered', 'cancelled'];
/** A file may give only the date, or the time in another zone. */
const SAME_SALE_WITHIN_MS = 86_400_000;

/** Customers and staff know an order by its number. A platform may not keep that unique, so its id is the fallback. */
async function freeOrderId(trx: Db, tenant_id: string, { id, name }: ReadOrder): Promise<string> {
  const number = name.replace(/^#/, '').trim();
  await lockName(trx, 'order id', tenant_id, number);
  return /^[\w.-]{1,100}$/.test(number) && !(await findOrder(trx, tenant_id, number)) ? number : id;
}

/** A till may count from 1001 too, so the number and the day are not enough. */
const isSameSale = (a: OrderInput, b: OrderInput): boolean =>
  Math.abs(Date.parse(a.placed_at) - Date.parse(b.placed_at)) <= SAME_SALE_WITHIN_MS &&
  (orderTotal(a) === orderTotal(b) || a.lines.some(({ sku }) => b.lines.some((line) => line.sku === sku)));

/** The same sale, if it came by file or API before the store was connected. A second copy could be refunded again. */
async function earlierCopy(trx: Db, tenant_id: string, name: string, sale: OrderInput): Promise<string | null> {
  for (const id of new Set([name.replace(/^#/, '').trim(), name])) {
    const order = await findOrder(trx, tenant_id, id);
    if (!order || !isSameSale(order, sale)) continue;
    if (!(await findRecord(trx, { tenant_id, kind: 'order', our_id: id }))) return id;
  }
  return null;
}

/** A checkout without an account still gives an email or a phone, by which the shopper can be verified. */
async function buyerOf(trx: Db, tenant: Tenant, { email, phone }: ReadOrder['contact']): Promise<string | null> {
  const { data: contact = {} } = customerInput.safeParse({ email, phone });
  const id = await buyerId(trx, tenant, contact);
  if (id) await saveBuyer(trx, tenant, id, contact);
  return id ?? null;
}

function whyUnusable(order: OrderInput, { policy }: Tenant): string | undefined {
  const unpaid_minor = orderTotal(order) - sum(order.payments.map(({ amount_minor }) => amount_minor));
  if (order.currency !== policy.currency) return `it was paid in ${order.currency}, not ${policy.currency}`;
  if (order.lines.length === 0) return 'every line has been removed';
  return unpaid_minor > 0 ? `${formatMoney(unpaid_minor, order.currency)} of it is not paid` : undefined;
}

/** We may have heard of a delivery from the carrier, or stopped the order, before the platform knows. */
function furthest(read: OrderInput, known: Order): Fulfilment {
  const is_behind = STAGES.indexOf(read.status) < STAGES.indexOf(known.status) && known.status !== 'shipped';
  const { status, delivered_at } = is_behind ? known : read;
  return { status, delivered_at, shipping_address: read.shipping_address, shipments: read.shipments };
}

/** Where the goods and the money cannot be used or may no longer change, the order's progress is still taken. */
async function merged(trx: Db, tenant: Tenant, read: OrderInput, known: Order | undefined) {
  const unusable = whyUnusable(read, tenant);
  if (!known) {
    if (unusable) throw new Refusal('invalid', unusable);
    return { order: read };
  }
  if (!unusable && !(await hasLedger(trx, tenant.id, known.id)))
    return { order: { ...read, ...furthest(read, known) } };

  const has_more = read.lines.some(
    ({ line_id, qty }) => qty > (known.lines.find((line) => line.line_id === line_id)?.qty ?? 0),
  );
  const problem = has_more
    ? `goods that were added are left out, because ${unusable ?? 'it already has refunds or remedies'}`
    : undefined;
  return { order: { ...known, ...furthest(read, known) }, problem };
}

async function storeOrder(mirror: Mirror, tenant: Tenant, read: ReadOrder, location_id: string, read_at: Date) {
  const { db } = mirror;
  // Only a change to the customer replaces them, or every order would undo what they told us in a conversation.
  if (read.customer && !(await findCustomer(db, tenant.id, read.customer.id)))
    await storeCustomers(mirror, tenant, { nodes: [read.customer], read_at });

  let refunds: ProviderRefund[] = [];
  const key = { tenant_id: tenant.id, kind: 'order' as const, their_id: read.id };
  const stored = await storeReading(db, key, { read_at, label: `Order ${read.name}` }, async (trx, our_id) => {
    const sale = read.saleAt(location_id);
    const known_id = our_id ?? (await earlierCopy(trx, tenant.id, read.name, sale));
    const order_id = known_id ?? (await freeOrderId(trx, tenant.id, read));
    const known = known_id ? await lockOrder(trx, tenant.id, known_id) : undefined;

    sale.customer_id ??= known ? known.customer_id : await buyerOf(trx, tenant, read.contact);
    const { order, problem } = await merged(trx, tenant, sale, known);
    const saved = await saveOrder(trx, tenant, order_id, parseOrRefuse(orderInput, order));
    for (const { ref: credit_note_id, line_id, qty, at: issued_at } of read.taken_back ?? []) {
      const sku = order.lines.find((line) => line.line_id === line_id)?.sku;
      const goods = { credit_note_id, line_id, order_id, qty, issued_at, amount_minor: 0, customer_id: null };
      if (sku) await saveCreditNoteLine(trx, tenant.id, { ...goods, sku });
    }
    // In the same transaction, so that no return ever finds the order without its earlier refunds.
    refunds = (await read.refundsOf(trx, order)).map((refund) => ({ ...refund, order_id }));
    for (const refund of refunds) if (!refund.key) await enterOutsideRefund(trx, tenant.id, mirror.name, refund);
    return { our_id: order_id, saved, problem };
  });
  for (const refund of refunds) if (refund.key) await takeRefundNews(db, tenant.id, mirror.name, refund);
  const outside = refunds.find(({ key: ours }) => !ours);
  if (outside?.order_id) await actOnOutsideRefunds(db, tenant.id, outside.order_id);
  return stored;
}

/** Stores orders with their customers, and takes in what they say of refunds: the admin's, and our own. */
export async function storeOrders(mirror: Mirror, tenant: Tenant, { nodes, read_at }: Batch<ReadOrder>) {
  const { ours, online } = await placesOf(
    mirror,
    nodes.flatMap(({ store_id }) => store_id ?? []),
  );
  const results: (Stored | undefined)[] = [];
  for (const order of nodes) {
    const location_id = ours.get(order.store_id ?? '') ?? online;
    results.push(await storeOrder(mirror, tenant, order, location_id, read_at));
  }
  return results;
}
