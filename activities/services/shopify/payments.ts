import type { ProviderRefund } from '../../../policy/ledger/provider-refunds.ts';
import { refused } from '../../connectors/capabilities/operations.ts';
import type { PaymentProvider, RefundRequest, RefundResult } from '../../connectors/capabilities/payments.ts';
import { type DatedRefund, paymentNote } from '../../connectors/capabilities/refund-notes.ts';
import { ShopifyError } from '../../connectors/shopify/errors.ts';
import { CREATE_REFUND } from '../../connectors/shopify/graphql/mutations.ts';
import type { ShopifyOrder } from '../../connectors/shopify/graphql/orders.ts';
import { toOrder } from '../../connectors/shopify/mapping/order.ts';
import { goodsInput, moneyInput, refundInput } from '../../connectors/shopify/mapping/refund-input.ts';
import { outcomeOf, PARTLY_FAILED, refundsOf } from '../../connectors/shopify/mapping/refunds.ts';
import { orderIdIn, SHOPIFY_PAYS, tendersOf } from '../../connectors/shopify/mapping/tenders.ts';
import { orderPages, readOrder } from '../../connectors/shopify/reading.ts';
import { asking, SHOPIFY, type Store } from '../../connectors/shopify/store.ts';
import { writeOnce } from '../../connectors/shopify/writing.ts';
import { findRecord } from '../../connectors/stored/records.ts';
import { findWrite } from '../../connectors/stored/writes.ts';
import { findOrder } from '../../core/retail/orders.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { storeOrders } from './sync.ts';

const resultOf = ({
  status,
  provider_ref,
  code = 'declined',
}: Pick<ProviderRefund, 'status' | 'provider_ref' | 'code'>): RefundResult =>
  status === 'failed' ? { status, code, provider_ref } : { status, provider_ref };

const voidRef = (key: string) => `void-${key}`;

/** Refunds go through the order, whichever gateway took the money, so that Shopify's books stay right. */
export function shopifyPayments(store: Store): PaymentProvider {
  const { db, tenant_id, run } = store;

  /** Null if Shopify does not show it. That proves nothing about a refund that we have already sent. */
  async function orderOf({ key, payment_ref }: RefundRequest): Promise<ShopifyOrder | null> {
    const id = orderIdIn(payment_ref);
    const order = id ? await readOrder(run, id) : null;
    if (!order && (await findWrite(db, { tenant_id, key }))) throw new ShopifyError('ORDER_NOT_VISIBLE');
    return order;
  }

  async function refundsIn(order: ShopifyOrder): Promise<DatedRefund[]> {
    const order_id = (await findRecord(db, { tenant_id, kind: 'order', their_id: order.id }))?.our_id ?? undefined;
    const ours = (order_id && (await findOrder(db, tenant_id, order_id))) || toOrder(order, '');
    return [...refundsOf(order, ours), ...(await voidsIn(order))].map((refund) => ({ ...refund, order_id }));
  }

  /** Shopify has no refund for money that it never took, so those of our attempts that a void settled are added. */
  async function voidsIn(order: ShopifyOrder): Promise<DatedRefund[]> {
    const voided = tendersOf(order).flatMap(({ ref, voided_by }) => (voided_by ? ref : []));
    if (voided.length === 0) return [];
    const attempts = await db('payment_attempts').where({ tenant_id, paid_by: SHOPIFY }).whereIn('payment_ref', voided);
    return attempts
      .filter(({ id, provider_ref }) => provider_ref === voidRef(id))
      .map(({ id: key, payment_ref, amount_minor, created_at }) => ({
        key,
        provider_ref: voidRef(key),
        payment_refs: [payment_ref ?? ''],
        amount_minor,
        currency: order.presentmentCurrencyCode,
        status: 'settled',
        made_at: created_at.toISOString(),
      }));
  }

  async function refundsOfPayment(request: RefundRequest): Promise<DatedRefund[]> {
    const order = await orderOf(request);
    return order ? refundsIn(order) : [];
  }

  async function refund(request: RefundRequest): Promise<RefundResult> {
    const { key, payment_ref, amount_minor } = request;
    const order = await orderOf(request);
    if (!order) return { status: 'failed', code: 'order_not_visible' };
    const refunds = await refundsIn(order);
    const made = refunds.find((one) => one.key === key);
    // The next lookup fails it, once it has entered the part that was paid.
    if (made) return resultOf(made.code === PARTLY_FAILED ? { ...made, status: 'pending' } : made);

    const tender = tendersOf(order).find(({ ref }) => ref === payment_ref);
    if (!tender) return { status: 'failed', code: 'no_such_payment' };
    if (tender.charges.length === 0) {
      // An authorisation cannot be refunded. It will be captured, and then can be, or voided, and then needs not be.
      if (!tender.voided_by) throw new ShopifyError('NOT_CAPTURED');
      return { status: 'settled', provider_ref: voidRef(key) };
    }

    const written = await writeOnce(store, key, CREATE_REFUND, async () => {
      const transactions = moneyInput(order, tender, amount_minor);
      if (!transactions || isPaidFor(order, request, refunds))
        return refused('already_refunded', 'It has been refunded in Shopify');
      return refundInput(order, paymentNote(key), { transactions, ...goodsInput(order, request) });
    });
    if (written.status === 'refused') return { status: 'failed', code: written.code };
    const movements = written.payload.refund?.transactions.nodes ?? [];
    if (movements.length === 0) throw new ShopifyError('NO_TRANSACTION');
    return resultOf(outcomeOf(movements));
  }

  return {
    name: SHOPIFY,
    local: false,
    pays: ({ payment, method }) =>
      orderIdIn(payment?.provider_ref) !== undefined && method === payment?.method && SHOPIFY_PAYS.has(method),
    refund,
    refundsOfPayment,
    async findRefund(request) {
      const made = (await refundsOfPayment(request)).find(({ key }) => key === request.key);
      return made ? resultOf(made) : null;
    },
    /** Shopify lists refunds only by order. One on an order that we left out is no business of the ledger's. */
    async *listRefunds({ since }) {
      const patient = asking(store, store.runPatiently);
      const tenant = await loadTenant(db, tenant_id);
      for await (const { nodes, read_at } of orderPages(patient.run, {
        terms: [`updated_at:>='${since.toISOString()}'`],
      })) {
        for (const order of nodes) {
          if (order.refunds.length > 0 && !(await findRecord(db, { tenant_id, kind: 'order', their_id: order.id })))
            await storeOrders(patient, tenant, { nodes: [order], read_at });
          const refunds = order.refunds.length > 0 || order.cancelledAt ? await refundsIn(order) : [];
          yield* refunds.filter(({ order_id, made_at }) => order_id && new Date(made_at) >= since);
        }
      }
    },
  };
}

/** True if someone has refunded these very goods in Shopify since our remedy was proposed. */
const isPaidFor = (order: ShopifyOrder, { lines }: RefundRequest, refunds: ProviderRefund[]): boolean =>
  lines.some(
    ({ line_id, qty }) =>
      order.lineItems.nodes.some(({ id, refundableQuantity }) => id === line_id && refundableQuantity < qty) &&
      refunds.some(
        (other) =>
          !other.key &&
          other.amount_minor > 0 &&
          other.status !== 'failed' &&
          other.lines?.some((line) => line.line_id === line_id),
      ),
  );
