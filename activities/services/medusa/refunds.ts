import type { OrderInput } from '../../../policy/contracts/retail.ts';
import { UNCONFIRMED } from '../../../policy/ledger/tenders.ts';
import { toDecimal } from '../../../policy/money.ts';
import { type DatedRefund, isRecord, keyIn } from '../../connectors/capabilities/refund-notes.ts';
import { findWrite } from '../../connectors/stored/writes.ts';
import { findCase } from '../../core/cases/queries.ts';
import type { Db } from '../../db/database.ts';
import { exactly, partsInMinor, toMinor, totalOf } from './amounts.ts';
import { MEDUSA } from './client.ts';
import { paymentRef } from './mapping.ts';
import type { MedusaOrder, MedusaPayment } from './records.ts';

/** Medusa lists a refund before its provider has answered, and deletes it if that says no. No provider takes this long. */
const PROVIDER_ANSWERS_MS = 120_000;

export interface MedusaRefund extends DatedRefund {
  /** Its provider may yet refuse it. */
  is_undecided: boolean;
  /** Medusa counts a refund once its provider has paid. One that stays uncounted was cut short by a crash there. */
  is_counted: boolean;
  has_note: boolean;
}

/** Leaves out our records of what a person paid, and what only gave back an overpayment that `ours` does not hold. */
export function refundsIn(order: MedusaOrder, ours: Pick<OrderInput, 'payments'>): MedusaRefund[] {
  const currency = order.currency_code.toUpperCase();
  const is_foreign = ours.payments.some(({ provider_ref }) => !provider_ref?.startsWith(MEDUSA));
  return order.payment_collections.flatMap(({ payments, refunded_amount }) => {
    const all = payments.flatMap(({ refunds }) => refunds);
    const isCounted = (id: string) =>
      exactly(totalOf(all.filter((refund) => refund.id <= id)) - (refunded_amount ?? 0)) <= 0;
    return payments.flatMap((payment) => {
      const ref = paymentRef(order, payment);
      const refunds = payment.refunds.toSorted((a, b) => a.id.localeCompare(b.id));
      const amounts = partsInMinor(
        refunds.map(({ amount }) => amount),
        currency,
      );
      const held_minor = ours.payments.find(({ provider_ref }) => provider_ref === ref)?.amount_minor ?? 0;
      let surplus = is_foreign ? 0 : Math.max(0, toMinor(payment.amount, currency) - held_minor);
      return refunds.flatMap(({ id, note, created_at }, index): MedusaRefund[] => {
        const key = keyIn(note);
        const given_back = key === null ? Math.min(surplus, amounts[index] ?? 0) : 0;
        surplus -= given_back;
        const amount_minor = (amounts[index] ?? 0) - given_back;
        if (isRecord(note) || amount_minor <= 0) return [];
        const is_counted = isCounted(id);
        const is_undecided = !is_counted && Date.now() - Date.parse(created_at) < PROVIDER_ANSWERS_MS;
        return [
          {
            key,
            provider_ref: id,
            payment_refs: [ref],
            amount_minor,
            currency,
            status: 'settled',
            made_at: created_at,
            is_undecided,
            is_counted,
            has_note: Boolean(note),
          },
        ];
      });
    });
  });
}

/** Captured and not refunded. */
export const leftMinor = ({ captures, refunds }: MedusaPayment, currency: string): number =>
  toMinor(totalOf(captures), currency) - toMinor(totalOf(refunds), currency);

/** What to send for `amount_minor`: exactly what is left, if that is what it rounds to. Null if less is left. */
export function amountToSend(payment: MedusaPayment, amount_minor: number, currency: string): number | null {
  const left_minor = leftMinor(payment, currency);
  if (amount_minor > left_minor) return null;
  return amount_minor === left_minor
    ? exactly(totalOf(payment.captures) - totalOf(payment.refunds))
    : Number(toDecimal(amount_minor, currency.toUpperCase()));
}

type OwnedRefund = MedusaRefund & { unclaimed?: boolean };

/** Someone else's stands as paid, so that it still keeps us from paying the same. */
const doubtIfUncounted = (refund: OwnedRefund): OwnedRefund =>
  refund.is_counted || (refund.key === null && !refund.unclaimed)
    ? refund
    : { ...refund, status: 'failed', code: UNCONFIRMED };

export const cancellationKey = (order: MedusaOrder): string => `cancellation ${order.id}`;

/**
 * Cancelling refunds by itself, and with no note. Where we cancelled, that refund is the one that our case then owes: it
 * gets the key of the attempt that took it over, or is `unclaimed` for as long as the case may yet do so.
 */
export async function ownedRefunds(db: Db, tenant_id: string, order: MedusaOrder, ours: Pick<OrderInput, 'payments'>) {
  const refunds: OwnedRefund[] = refundsIn(order, ours);
  const cancelled = refunds.length > 0 ? await findWrite(db, { tenant_id, key: cancellationKey(order) }) : undefined;
  if (!cancelled?.ref) return refunds.map(doubtIfUncounted);
  const { earlier = [] } = cancelled.input as { earlier?: string[] };
  const is_open = (await findCase(db, cancelled.ref))?.outcome === null;
  for (const refund of refunds.filter(({ has_note, provider_ref }) => !has_note && !earlier.includes(provider_ref))) {
    const attempt = await db('payment_attempts')
      .where({ tenant_id, paid_by: MEDUSA, provider_ref: refund.provider_ref })
      .first('id');
    Object.assign(refund, attempt ? { key: attempt.id } : { unclaimed: is_open });
  }
  return refunds.map(doubtIfUncounted);
}
