import type { CaseEventOf, WayToPay } from '../../../policy/contracts/events.ts';
import { formatMoney, sum } from '../../../policy/money.ts';
import { conflict } from '../../../policy/refusal.ts';
import type { CaseScope } from '../cases/scope.ts';
import { getRemedy } from '../ledger/remedies.ts';
import { holdOrderLock } from '../retail/orders.ts';
import { type AttemptRow, currentAttempts, replaceAttempt, unflagPayments } from './attempts.ts';
import { coverByOutsideRefunds } from './cover.ts';
import { payWithoutProvider } from './own-payments.ts';

const WORDS: Record<WayToPay, string> = {
  original: 'the way it was paid',
  store_credit: 'as store credit',
  outside_refund: 'by a refund made outside Makegood',
};

type Choice = Pick<CaseEventOf<'pay_another_way'>, 'way' | 'seen'>;

/** A person's choice for money that failed or is held. Never for what a provider may yet pay. Returns what to note. */
export async function payAnotherWay(
  scope: CaseScope,
  { way, seen }: Choice,
  only?: { remedy_id: string },
): Promise<string> {
  const attempts = await currentAttempts(scope.trx, only ?? { case_id: scope.case.id });
  const stuck = attempts.filter(
    ({ status }) =>
      status === 'failed' || status === 'held' || (status === 'awaiting_person' && way === 'outside_refund'),
  );
  if (stuck.length === 0) throw conflict('No payment on this case has failed or is held');
  if (seen === 'failed' && stuck.some(({ status }) => status === 'held'))
    throw conflict('The order has been refunded outside Makegood since you looked, so this payment is now held');

  const mended = way === 'outside_refund' ? await coverByOutsideRefunds(scope, stuck) : stuck;
  if (way !== 'outside_refund') for (const attempt of stuck) await payAgain(scope, attempt, way);
  await unflagPayments(scope);
  const total = sum(mended.map(({ amount_minor }) => amount_minor));
  return `Chose to pay ${formatMoney(total, scope.tenant.policy.currency)} ${WORDS[way]}`;
}

async function payAgain(scope: CaseScope, attempt: AttemptRow, way: 'original' | 'store_credit'): Promise<void> {
  const remedy = await getRemedy(scope.trx, attempt.remedy_id);
  await holdOrderLock(scope.trx, remedy.tenant_id, remedy.order_id);
  const how = way === 'original' ? undefined : { method: way, paid_by: 'books' };
  await payWithoutProvider(scope, remedy, [await replaceAttempt(scope, attempt, how)]);
}
