import { stringify } from 'safe-stable-stringify';
import type { Order, OrderInput } from '../../../policy/contracts/retail.ts';
import { orderProblems } from '../../../policy/orders/check-order.ts';
import { paymentsOf } from '../../../policy/orders/paid-lines.ts';
import { withProductFacts } from '../../../policy/orders/product-facts.ts';
import { statesMoreThan, statesRefunds, withStoredRefunds } from '../../../policy/orders/stated-refunds.ts';
import { redactOrder } from '../../../policy/privacy/redact.ts';
import { refuseField, refuseFields } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { type Db, type Saved, upsert } from '../../db/database.ts';
import { enterEarlierRefunds } from '../ledger/outside-refunds.ts';
import { enterStatedRefunds, withdrawStatedRefunds } from '../ledger/stated-refunds.ts';
import { keepsChangedAddress } from '../retail/changed-addresses.ts';
import { requireLocation } from '../retail/locations.ts';
import { lockOrder, wasStopped } from '../retail/orders.ts';
import { productsBySku } from '../retail/products.ts';
import { erasedOf } from '../retail/tombstones.ts';

const PRICED = [
  'lines',
  'payments',
  'currency',
  'discount_minor',
  'shipping_minor',
  'shipping_discount_minor',
  'rounding_minor',
] as const;
const FIXED_BY_REMEDIES = [...PRICED, 'customer_id'] as const;

/** Checks and stores an order, or throws a Refusal. `trx` must be a transaction. */
export async function saveOrder(trx: Db, tenant: Tenant, id: string, sent: OrderInput): Promise<Saved> {
  const problems = orderProblems(sent, tenant.policy.currency);
  if (problems.length > 0) throw refuseFields(problems.slice(0, 20));
  await requireLocation(trx, tenant.id, sent.location_id);
  const { order: redacted, erased_at } = await withoutErased(trx, tenant.id, id, sent);

  const [stored, products] = await Promise.all([
    lockOrder(trx, tenant.id, id),
    productsBySku(
      trx,
      tenant.id,
      sent.lines.map(({ sku }) => sku),
    ),
  ]);
  const order = withProductFacts(
    withStoredRefunds(redacted, stored),
    stored,
    products,
    tenant.policy.books.shipping_tax_rate_pct,
  );
  if (stored && (await trx('remedies').where({ tenant_id: tenant.id, order_id: id }).first('id'))) {
    refuseChangeUnderRemedies(stored, order);
  }
  if (stored?.status === 'cancelled' && order.status !== 'cancelled' && (await wasStopped(trx, tenant.id, id))) {
    throw refuseField('status', 'must stay cancelled, because the order was stopped for its customer', 'conflict');
  }
  const is_corrected =
    stored && statesRefunds(stored) && (statesMoreThan(stored, order) || changedIn(PRICED, stored, order));
  if (is_corrected) await withdrawStatedRefunds(trx, tenant.id, id);
  const readdressed =
    stored && (await keepsChangedAddress(trx, 'orders', { tenant_id: tenant.id, id }, order.shipping_address));
  const lines = [...order.lines, ...(stored?.amendments.flatMap((amendment) => amendment.lines) ?? [])];
  const saved = await upsert(
    trx,
    'orders',
    { tenant_id: tenant.id, id },
    {
      document: readdressed ? { ...order, shipping_address: stored.shipping_address } : order,
      customer_id: order.customer_id,
      receipt_number: order.receipt_number,
      placed_at: new Date(order.placed_at),
      skus: [...new Set(lines.map((line) => line.sku))],
      cards: order.payments.flatMap((payment) => payment.card_last_four ?? []),
      ...(erased_at && { erased_at }),
      // A recall looks at it again.
      ...(stored && lotsIn(stored) !== lotsIn(order) && { stored_at: new Date() }),
    },
  );
  await enterEarlierRefunds(
    trx,
    tenant.id,
    order.payments.flatMap(({ provider_ref }) => provider_ref ?? []),
  );
  if (is_corrected || statesMoreThan(order, stored)) await enterStatedRefunds(trx, tenant.id, id);
  return saved;
}

const lotsIn = ({ lines }: OrderInput): string => lines.map(({ sku, batch_id }) => `${sku} ${batch_id ?? ''}`).join();

/** An order that was erased, or whose customer was, is stored as the erasure would have left it. */
async function withoutErased(trx: Db, tenant_id: string, id: string, sent: OrderInput) {
  const { stand_in, order: stored } = await erasedOf(trx, tenant_id, sent.customer_id ?? null, id);
  if (!stand_in && !stored) return { order: sent, erased_at: null };
  const order = { ...redactOrder(sent), customer_id: stored ? stored.customer_id : stand_in };
  return { order, erased_at: stored ? null : new Date() };
}

const NEWS = ['refunded_qty', 'tax_rate_pct', 'batch_id'];
/** An order of format 1 gives these as `other`. */
const ONCE_OTHER = ['ideal', 'paypal', 'bank_transfer', 'pay_later'];

/** One system sends an empty field as null and another leaves it out, which is no change. Nor is news of a line. */
const asSold = (value: unknown) =>
  stringify(value || undefined, (key, inner: unknown) => {
    if (NEWS.includes(key) || (key === 'kind' && inner === 'goods')) return undefined;
    return key === 'method' && ONCE_OTHER.includes(String(inner)) ? 'other' : (inner ?? undefined);
  });

const changedIn = (fields: readonly (keyof OrderInput)[], stored: Order, order: OrderInput) =>
  fields.find((field) => asSold(stored[field]) !== asSold(order[field]));

function refuseChangeUnderRemedies(stored: Order, order: OrderInput): void {
  const changed = changedIn(FIXED_BY_REMEDIES, stored, order) ?? changedRate(stored, order);
  if (changed) throw refuseField(changed, 'cannot change, because this order has remedies', 'conflict');
  const paidAtDoor = paymentsOf(stored).some((payment) => payment.method === 'cash_on_delivery');
  if (paidAtDoor && stored.status === 'delivered' && order.status !== 'delivered') {
    throw refuseField('status', 'must stay delivered, because remedies rest on the cash collected', 'conflict');
  }
}

/** A rate may become known, but credit notes rest on one that is. */
function changedRate(stored: Order, order: OrderInput): string | undefined {
  const differs = (was?: number | null, is?: number | null) => was != null && was !== is;
  const index = stored.lines.findIndex((line, at) => differs(line.tax_rate_pct, order.lines[at]?.tax_rate_pct));
  if (index >= 0) return `lines.${index}.tax_rate_pct`;
  return differs(stored.shipping_tax_rate_pct, order.shipping_tax_rate_pct) ? 'shipping_tax_rate_pct' : undefined;
}
