import type { TenderView } from '../contracts/cases.ts';
import type { Order, PaymentMethod } from '../contracts/retail.ts';
import type { ClaimedLine } from '../ledger/claims.ts';
import { PAID_BY } from '../ledger/tenders.ts';
import { type Phrase, phrase } from '../messages/render.ts';
import { paidLines } from '../orders/paid-lines.ts';
import type { Intent } from './language/index.ts';

export function namedLines(order: Order, { lines }: { lines: Omit<ClaimedLine, 'amount_minor'>[] }) {
  const names = new Map(paidLines(order).map((line) => [line.line_id, line.name]));
  return lines.map(({ line_id, sku, qty }) => ({ sku, qty, name: names.get(line_id) || sku }));
}

/** Where money will go, before there is a payment or a credit code to name. */
export function plannedTenderPhrase({ method, amount_minor }: TenderView): Phrase {
  const params = { amount: { minor: amount_minor } };
  if (method === 'card' || method === 'upi') return phrase(`tender_${method}`, params);
  if (PAID_BY[method as PaymentMethod] === 'provider') return phrase('tender_as_paid', params);
  return phrase(method === 'gift_card' || method === 'store_credit' ? `planned_${method}` : 'tender_person', params);
}

/** For a specialist, after "The customer". */
export const INTENT_WORDS: Record<Intent, string> = {
  order_status: 'asks about an order',
  return_or_refund: 'asks about a return or a refund',
  exchange: 'wants an exchange',
  cancel_order: 'wants to cancel an order',
  change_address: 'wants to change an address',
  stock_check: 'asks about stock',
  human: 'asks for a person',
  other: 'asks for something else',
};
