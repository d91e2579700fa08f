import { isNews, type ProviderRefund } from '../../../policy/ledger/provider-refunds.ts';
import { UNCONFIRMED } from '../../../policy/ledger/tenders.ts';
import { phrase } from '../../../policy/messages/render.ts';
import type { PaymentProvider } from '../../connectors/capabilities/payments.ts';
import type { Db } from '../../db/database.ts';
import type { Recorded } from '../cases/events.ts';
import { type CaseScope, enterCase, withCase } from '../cases/scope.ts';
import {
  enterOutsideRefund,
  findOutsideRefund,
  ordersPaidBy,
  type OutsideEntry,
  type OutsideRefundRow,
} from '../ledger/outside-refunds.ts';
import { getRemedy } from '../ledger/remedies.ts';
import { flag } from '../outbox/attention.ts';
import {
  type AttemptRow,
  getAttempt,
  recordPaymentEvent,
  refreshRemedy,
  refundRequestOf,
  tellPayee,
  unflagPayments,
  updateAttempt,
} from './attempts.ts';
import { giveBackCover, uncoveredAttempts } from './cover.ts';
import { holdIfInDoubt, holdPayouts } from './held-payments.ts';

export type Heard =
  /** One of ours. `attempt` is as it stood before. Pass `recorded` to `signalRecorded`, or leave it to the relay. */
  | { whose: 'ours'; attempt: AttemptRow; recorded: Recorded }
  | { whose: 'outside'; entry: OutsideEntry; refund: OutsideRefundRow }
  | { whose: 'another_tenant' };

interface Hearing {
  /** Attempts that had failed before the provider was read. A webhook has none, as it may be older than a failure. */
  given_up?: readonly string[];
  /** What it stores is committed with the news. */
  alongside?: (trx: Db, heard: Heard) => Promise<void>;
}

/**
 * The one way in for what a provider says of a refund, by webhook or in a list. Ours moves on, and reopens its case if
 * it has failed after all; any other enters the ledger. News may be early, repeated or out of order.
 */
export async function takeRefundNews(
  db: Db,
  tenant_id: string,
  provider: string,
  news: ProviderRefund,
  { given_up = [], alongside }: Hearing = {},
): Promise<Heard> {
  const heard = await db.transaction(async (trx) => {
    // We gave this refund up, and it was paid after all. It enters naming no lines, so that any second payment is held
    // even if the order's balance would cover both.
    if (news.status !== 'failed' && given_up.includes(news.key ?? ''))
      await enterOutsideRefund(trx, tenant_id, provider, { ...news, lines: undefined });
    const entered = await enterNews(trx, tenant_id, provider, news);
    await alongside?.(trx, entered);
    return entered;
  });
  if (heard.whose === 'outside' && heard.refund.order_id)
    await actOnOutsideRefunds(db, tenant_id, heard.refund.order_id);
  return heard;
}

/** Asks the provider about an attempt that has failed, and takes it in if it was paid after all. */
export async function recheckFailed(
  db: Db,
  provider: PaymentProvider,
  attempt: AttemptRow,
  alongside?: Hearing['alongside'],
): Promise<void> {
  const request = await refundRequestOf(db, attempt);
  const found = await provider.findRefund(request);
  if (!found || found.status === 'failed') return;
  const news = { ...request, ...found, payment_refs: request.payment_ref ? [request.payment_ref] : [] };
  await takeRefundNews(db, attempt.tenant_id, provider.name, news, { given_up: [attempt.id], alongside });
}

/** Brings an order's cases in line with its outside refunds, once news of one is committed. Safe to repeat. */
export async function actOnOutsideRefunds(db: Db, tenant_id: string, order_id: string): Promise<void> {
  for (const { id, case_id } of await uncoveredAttempts(db, tenant_id, order_id)) {
    await withCase(db, case_id, async (scope) => {
      const attempt = await getAttempt(scope.trx, id);
      if (attempt.status !== 'settled') return;
      await giveBackCover(scope, attempt);
      await advanceAttempt(scope, attempt, { status: 'failed', code: 'outside_refund_failed' });
      await recordPaymentEvent(scope, attempt, 'failed');
    });
  }
  await holdPayouts(db, tenant_id, order_id);
}

async function enterNews(trx: Db, tenant_id: string, provider: string, news: ProviderRefund): Promise<Heard> {
  const { key, provider_ref, status, code } = news;
  const found = await trx('payment_attempts')
    .where(key === null ? { tenant_id, provider_ref } : { id: key })
    .where({ paid_by: provider })
    .first();
  if (found && found.tenant_id !== tenant_id) return { whose: 'another_tenant' };

  const ours =
    found &&
    (await enterCase(trx, found.case_id, async (scope): Promise<Heard | undefined> => {
      const attempt = await getAttempt(scope.trx, found.id);
      // A second refund under one key is money that the ledger knows nothing of.
      if (attempt.provider_ref !== null && attempt.provider_ref !== provider_ref) return undefined;
      // So is one that we had given up, and then found paid.
      if (attempt.status === 'failed' && (await findOutsideRefund(trx, tenant_id, provider, provider_ref)))
        return undefined;
      const moved = await advanceAttempt(scope, attempt, { status, provider_ref, code });
      const notice = moved ? await recordPaymentEvent(scope, attempt, status) : null;
      return { whose: 'ours', attempt, recorded: { case: scope.case, notice } };
    }));
  if (ours) return ours;

  const payers = news.order_id ? [] : await ordersPaidBy(trx, news.payment_refs);
  if (payers.length > 0 && payers.every((order) => order.tenant_id !== tenant_id)) return { whose: 'another_tenant' };
  const entry = await enterOutsideRefund(trx, tenant_id, provider, news);
  const refund = await findOutsideRefund(trx, tenant_id, provider, provider_ref);
  if (!refund) throw new Error(`Outside refund ${provider_ref} is missing`);
  return { whose: 'outside', entry, refund };
}

export interface AttemptNews {
  status: 'unknown' | ProviderRefund['status'];
  provider_ref?: string | undefined;
  code?: string | undefined;
}

/** Moves the attempt and the ledger on, and tells whoever must know. False if this is nothing new. */
export async function advanceAttempt(scope: CaseScope, attempt: AttemptRow, progress: AttemptNews): Promise<boolean> {
  const { status, provider_ref = attempt.provider_ref, code = null } = progress;
  if (!isNews(status, attempt.status)) return false;
  const remedy = await getRemedy(scope.trx, attempt.remedy_id);
  await updateAttempt(scope, remedy, attempt, { status, provider_ref, code });
  const refreshed = await refreshRemedy(scope, remedy);
  if (attempt.status === 'held') await unflagPayments(scope);

  const amount = { minor: attempt.amount_minor };
  if (status === 'pending') await tellPayee(scope, remedy, phrase('payment_pending', { amount }));
  if (status === 'failed' && (await holdIfInDoubt(scope, refreshed)).length === 0) {
    await flag(scope, 'payment_failed', { again: true });
    await tellPayee(scope, remedy, phrase(code === UNCONFIRMED ? 'payment_pending' : 'payment_failed', { amount }));
  }
  return true;
}
