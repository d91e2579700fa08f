import type { RemedyKind, RemedyStatus, TenderView } from '../contracts/cases.ts';
import type { PaymentMethod } from '../contracts/retail.ts';
import type { Claim, Source } from './claims.ts';

/**
 * `held`: stopped before it left, because the order turned out to have been refunded elsewhere. `withdrawn`: its case
 * was cancelled before anyone had handed it over.
 */
export type AttemptStatus =
  | 'created'
  | 'awaiting_person'
  | 'held'
  | 'pending'
  | 'unknown'
  | 'settled'
  | 'failed'
  | 'withdrawn';

/** The code of a failure that may have been a payment. Only a person who looks at the provider can tell. */
export const UNCONFIRMED = 'unconfirmed';
export const isUnconfirmed = ({ code }: { code?: string | null }): boolean => code === UNCONFIRMED;

/** Never what a provider may yet pay, nor what is held, unless that may have been paid before the hold. */
export const canBeMarkedPaid = (tender: { status?: string; code?: string | null }): boolean =>
  tender.status === 'awaiting_person' ||
  tender.status === 'failed' ||
  (tender.status === 'held' && isUnconfirmed(tender));

/** Whether all of a payment is still for a person to hand over, so that no money has moved and none can by itself. */
export const onlyAwaitsPayout = (tenders: readonly Pick<TenderView, 'paid_by' | 'status'>[]): boolean =>
  tenders.length > 0 &&
  tenders.every(({ paid_by, status }) => paid_by === 'person' && (status === 'awaiting_person' || status === 'held'));

/** A refund goes back the way it came; anything else is store credit. */
export const payoutMethod = (kind: RemedyKind, source: Source): PaymentMethod =>
  kind === 'refund' ? source.method : 'store_credit';

export const PAID_BY: Record<PaymentMethod, 'provider' | 'person' | 'books'> = {
  card: 'provider',
  upi: 'provider',
  ideal: 'provider',
  paypal: 'provider',
  bank_transfer: 'provider',
  pay_later: 'provider',
  cash: 'person',
  cash_on_delivery: 'person',
  other: 'person',
  gift_card: 'books',
  store_credit: 'books',
};

export function plannedTenders(kind: RemedyKind, claim: Claim): TenderView[] {
  if (kind === 'exchange') return [];
  return joinStoreCredit(
    claim.sources.map((source) => ({ method: payoutMethod(kind, source), amount_minor: source.amount_minor })),
  );
}

/** Store credit that is drawn from several payments reaches the customer as one sum. */
export function joinStoreCredit(tenders: readonly TenderView[]): TenderView[] {
  const joined: TenderView[] = [];
  for (const tender of tenders) {
    const earlier =
      tender.method === 'store_credit' &&
      joined.find(({ method, status }) => method === 'store_credit' && status === tender.status);
    if (earlier) earlier.amount_minor += tender.amount_minor;
    else joined.push({ ...tender });
  }
  return joined;
}

/** A remedy is as far along as its least advanced tender. */
export function remedyStatusOf(attempts: readonly AttemptStatus[]): RemedyStatus {
  if (attempts.includes('failed')) return 'failed';
  if (attempts.includes('unknown')) return 'unknown';
  return attempts.every((status) => status === 'settled') ? 'settled' : 'submitted';
}
