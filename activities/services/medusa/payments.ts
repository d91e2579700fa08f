import { UNCONFIRMED } from '../../../policy/ledger/tenders.ts';
import type { PaymentProvider, RefundRequest, RefundResult } from '../../connectors/capabilities/payments.ts';
import { paymentNote, recordNote } from '../../connectors/capabilities/refund-notes.ts';
import { findRecord } from '../../connectors/stored/records.ts';
import { noteApplied } from '../../connectors/stored/writes.ts';
import { currentAttempts } from '../../core/payments/attempts.ts';
import { findOrder } from '../../core/retail/orders.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { remediesToRecord } from '../mirror/queries.ts';
import { isOwnError, type Medusa, MEDUSA, MedusaError, post } from './client.ts';
import { isManual, paymentRef, paymentsIn, toSale } from './mapping.ts';
import type { MedusaOrder } from './records.ts';
import { amountToSend, ownedRefunds } from './refunds.ts';
import { keepOrders, ordersPaidSince, readMedusaOrder } from './sync.ts';
import { asRefusal, endTurn, hasTurn, inTurn } from './turns.ts';
import { mayHaveBeenPaid, sendNoted } from './unlisted-refunds.ts';

const resultOf = ({ provider_ref, code }: { provider_ref: string; code?: string }): RefundResult =>
  code ? { status: 'failed', provider_ref, code } : { status: 'settled', provider_ref };
const voidRef = (key: string) => `void-${key}`;
const orderIdOf = (payment_ref: string | null | undefined) => /^medusa:(\w+):\w+$/.exec(payment_ref ?? '')?.[1];

/** After an error of Medusa's own, a lookup shows all that it will ever know. */
function rethrowIfUnanswered(error: unknown): void {
  if (!isOwnError(error)) throw error;
}

export function medusaPayments(medusa: Medusa): PaymentProvider {
  const { db, tenant_id } = medusa;

  async function refundsOf(order: MedusaOrder) {
    const order_id = (await findRecord(db, { tenant_id, kind: 'order', their_id: order.id }))?.our_id ?? undefined;
    const ours = (order_id && (await findOrder(db, tenant_id, order_id))) || toSale(order, '');
    return (await ownedRefunds(db, tenant_id, order, ours)).map((refund) => ({ ...refund, order_id }));
  }

  /** The payment, its refunds, and among them the request's own. */
  async function lookUp({ key, payment_ref, amount_minor }: RefundRequest) {
    const order = await readMedusaOrder(medusa, orderIdOf(payment_ref) ?? '');
    const payment = order?.payment_collections
      .flatMap(({ payments }) => payments)
      .find((one) => paymentRef(order, one) === payment_ref);
    if (!order || !payment) throw new MedusaError('ORDER_NOT_VISIBLE');
    const refunds = (await refundsOf(order)).filter(({ payment_refs }) => payment_refs[0] === payment_ref);
    if (refunds.some(({ is_undecided }) => is_undecided)) throw new MedusaError('UNDECIDED');
    const own =
      refunds.find((refund) => refund.key === key) ??
      refunds.find((refund) => refund.unclaimed && refund.amount_minor === amount_minor);
    if (own) Object.assign(own, { key });
    // Money that was never taken is given back by voiding its authorisation.
    const voided = payment.canceled_at && payment.captures.length === 0 ? { provider_ref: voidRef(key) } : undefined;
    return { order, payment, refunds, own: own ?? voided };
  }

  async function look(request: RefundRequest) {
    const found = await lookUp(request);
    if (found.own) await endTurn(medusa, found.order.id, request.key);
    return found;
  }

  return {
    name: MEDUSA,
    local: false,
    pays: ({ payment, method }) => orderIdOf(payment?.provider_ref) !== undefined && method === payment?.method,

    refund: (request) =>
      inTurn(medusa, orderIdOf(request.payment_ref) ?? '', request.key, async ({ send }) => {
        const { order, payment, own } = await lookUp(request);
        if (own) return resultOf(own);
        if (await mayHaveBeenPaid(medusa, order, payment, request.key)) return { status: 'failed', code: UNCONFIRMED };
        // A person captures it and tries again, or voids it, which then counts as the refund.
        if (payment.captures.length === 0) return { status: 'failed', code: 'not_captured_in_medusa_yet' };
        const amount = amountToSend(payment, request.amount_minor, request.currency);
        if (amount === null) return { status: 'failed', code: 'already_refunded' };

        const body = { amount, note: paymentNote(request.key) };
        await send(() =>
          sendNoted(medusa, request.key, () => post(medusa, `payments/${payment.id}/refund`, body)),
        ).catch(rethrowIfUnanswered);
        // Any error can mean paid, whether or not Medusa lists the refund.
        const made = (await lookUp(request)).own;
        return made ? resultOf(made) : { status: 'failed', code: UNCONFIRMED };
      }),

    async refundsOfPayment(request) {
      const { key } = request;
      const { order, payment, refunds, own } = await look(request);
      if (own || !(await mayHaveBeenPaid(medusa, order, payment, key))) return refunds;
      if (await hasTurn(medusa, order.id, key)) throw new MedusaError('UNDECIDED');
      // Said here too, or a hold would take it for a refund that never left.
      const { amount_minor, currency } = request;
      const payment_refs = [paymentRef(order, payment)];
      return [
        ...refunds,
        {
          key,
          provider_ref: `unlisted-${key}`,
          payment_refs,
          amount_minor,
          currency,
          status: 'failed',
          code: UNCONFIRMED,
        },
      ];
    },
    async findRefund(request) {
      const { own } = await look(request);
      return own ? resultOf(own) : null;
    },

    /** Medusa has no list of refunds. One on an order that we left out is no business of the ledger's. */
    async *listRefunds({ since }) {
      const tenant = await loadTenant(db, tenant_id);
      for await (const { nodes, read_at } of ordersPaidSince(medusa, since)) {
        for (const order of nodes.filter((one) => paymentsIn(one).some(({ refunds }) => refunds.length > 0))) {
          if (!(await findRecord(db, { tenant_id, kind: 'order', their_id: order.id })))
            await keepOrders(medusa, tenant, { nodes: [order], read_at });
          const refunds = await refundsOf(order);
          yield* refunds.filter(
            (refund) =>
              refund.order_id && !refund.is_undecided && !refund.unclaimed && new Date(refund.made_at) >= since,
          );
        }
      }
    },
  };
}

/** Enters in Medusa what a person has paid back of a manual payment, which moves no money there. */
export async function recordManualRefunds(medusa: Medusa, stopping?: AbortSignal): Promise<void> {
  const { db, tenant_id } = medusa;
  for (const { id: key, their_id } of await remediesToRecord(db, tenant_id)) {
    if (stopping?.aborted) return;
    const by_hand = (await currentAttempts(db, { remedy_id: key })).filter(({ paid_by }) => paid_by === 'person');
    await inTurn(medusa, their_id, key, async ({ send }) => {
      const order = by_hand.length > 0 ? await readMedusaOrder(medusa, their_id) : undefined;
      for (const payment of order ? paymentsIn(order).filter(isManual) : []) {
        const paid = by_hand.find(({ payment_ref }) => order && payment_ref === paymentRef(order, payment));
        const amount = paid && amountToSend(payment, paid.amount_minor, order?.currency_code ?? '');
        if (amount && !payment.refunds.some(({ note }) => note === recordNote(key)))
          await send(() => post(medusa, `payments/${payment.id}/refund`, { amount, note: recordNote(key) })).catch(
            asRefusal,
          );
      }
    });
    await noteApplied(db, { tenant_id, key });
  }
}
