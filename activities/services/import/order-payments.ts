import type { Payment, PaymentMethod } from '../../../policy/contracts/retail.ts';
import { formatMoney, sum } from '../../../policy/money.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { stated } from './importer.ts';
import { type OrderRow, WORDS } from './order-columns.ts';
import type { OrderFields, Sale } from './order-fields.ts';

/** "Gift Card + Visa" does not say how much each paid, so a person pays it back. */
export function methodOf(text: string | undefined, any_tender = false): PaymentMethod | undefined {
  if (text === undefined) return undefined;
  const named = WORDS.payment_method.namedIn(text);
  if (named.length === 0) return any_tender ? 'other' : WORDS.payment_method(text);
  const parts = text.split(/[+,&]| and /).map((part) => WORDS.payment_method.namedIn(part).join());
  if (new Set(parts).size > 1) return 'other';
  // "iDEAL via Stripe" is no card payment.
  const [only, another] = named.length > 1 ? named.filter((method) => method !== 'card') : named;
  return another ? 'other' : only;
}

const isRounding = ({ values }: OrderRow): boolean => /round|afrond/i.test(values.payment_method ?? '');

/** Some tills list cash rounding as a payment of what the customer did not pay. */
export const roundingIn = (payment_rows: OrderRow[]): number | undefined =>
  -sum(payment_rows.filter(isRounding).map(({ values }) => values.payment_amount ?? 0)) || undefined;

// A spreadsheet drops the leading zeros of 0042.
const detailsOf = ({ card_last_four, provider_ref }: OrderFields) =>
  stated({ card_last_four: card_last_four?.padStart(4, '0'), provider_ref });

/** Change is a payment below zero, and comes off its tender. */
function netted(payments: Payment[]): Payment[] {
  const tenders = new Map<string, Payment>();
  for (const payment of payments) {
    const key = JSON.stringify([payment.method, payment.card_last_four, payment.provider_ref]);
    tenders.set(key, { ...payment, amount_minor: payment.amount_minor + (tenders.get(key)?.amount_minor ?? 0) });
  }
  return [...tenders.values()].filter(({ amount_minor }) => amount_minor !== 0);
}

/** What each tender paid, if the file says: on a row of its own, or in a column of its own. */
function statedPayments({ payment_rows, fields, any_tender, tenant }: Sale, due_minor: number): Payment[] | undefined {
  const { paid_by_card = 0, paid_in_cash = 0, paid_by_gift_card = 0 } = fields;
  const in_columns: Payment[] = [
    { method: 'card', amount_minor: paid_by_card, ...detailsOf(fields) },
    { method: 'cash', amount_minor: paid_in_cash },
    { method: 'gift_card', amount_minor: paid_by_gift_card },
  ];
  const on_rows = payment_rows
    .filter((row) => !isRounding(row))
    .map(({ values }): Payment => {
      const method = methodOf(values.payment_method, any_tender);
      if (!method) throw refuseField('payment_method', 'is empty');
      return { method, amount_minor: values.payment_amount ?? 0, ...detailsOf(values) };
    });
  // A report may repeat each payment on every line.
  const once_each = [...new Map(on_rows.map((payment) => [JSON.stringify(payment), payment])).values()];
  const [payments = [], without_repeats = []] = [on_rows, once_each].map((some) => netted([...in_columns, ...some]));
  if (payments.length === 0 || due_minor === 0) return undefined;

  const totalOf = (some: Payment[]) => sum(some.map(({ amount_minor }) => amount_minor));
  const fitting = [payments, without_repeats].find((some) => totalOf(some) === due_minor);
  if (fitting) return fitting;
  const [paid, due] = [totalOf(payments), due_minor].map((amount) => formatMoney(amount, tenant.policy.currency));
  throw refuseField('payment_amount', `adds up to ${paid}, but the order comes to ${due}`);
}

export function paymentsFor(sale: Sale, total_minor: number, stored: Payment[]): Payment[] {
  const { fields, credited_minor, any_tender } = sale;
  const in_goods = Math.min(credited_minor, total_minor);
  const traded: Payment[] = in_goods > 0 ? [{ method: 'other', amount_minor: in_goods }] : [];
  const has_refs = [fields, ...sale.payment_rows.map(({ values }) => values)].some(({ provider_ref }) => provider_ref);
  // A provider's reference or a split records what was really charged, which a file without them does not know better.
  if (!has_refs && stored.some(({ provider_ref }) => provider_ref)) return stored;
  const split = statedPayments(sale, total_minor - in_goods);
  if (split) return [...split, ...traded];
  if (stored.length > 1 && credited_minor === 0) return stored;

  const method =
    methodOf(fields.payment_method, any_tender) ??
    stored[0]?.method ??
    (total_minor === in_goods ? 'other' : undefined);
  if (!method) throw refuseField('payment_method', 'is empty');
  const earlier = stored.find((payment) => payment.method === method);
  return [{ ...earlier, ...detailsOf(fields), method, amount_minor: total_minor - in_goods }, ...traded];
}
