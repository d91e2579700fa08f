import type { EventNotice } from '../../../policy/case-protocol.ts';
import type { AttemptStatus } from '../../../policy/ledger/tenders.ts';
import { after } from '../../../policy/time.ts';
import type { PaymentProvider, RefundRequest } from '../../connectors/capabilities/payments.ts';
import { ProviderAway } from '../../connectors/guard.ts';
import { rethrowIfOurs } from '../../connectors/own-faults.ts';
import { writeBehind } from '../../db/database.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { withCase } from '../cases/scope.ts';
import { getRemedy } from '../ledger/remedies.ts';
import {
  type AttemptRow,
  failedAttemptIds,
  getAttempt,
  isWithProvider,
  recordPaymentEvent,
  refundRequestOf,
} from './attempts.ts';
import { holdIfInDoubt } from './held-payments.ts';
import { advanceAttempt, type AttemptNews, takeRefundNews } from './refund-news.ts';

export interface AttemptReport {
  status: AttemptStatus;
  /** Set if the case has something new to hear. */
  notice: EventNotice | null;
  /** Set if the provider was not called at all, because it is down or has too many calls under way. */
  retry_after_ms?: number;
}

/** Longer than any call may take. Two senders at once could each find nothing, and both pay. */
export const CASE_CALLS_FOR = '25s';
const leftToCase = ({ case_calls_until }: AttemptRow): number => (case_calls_until?.getTime() ?? 0) - Date.now();

const UNKNOWN: AttemptNews = { status: 'unknown' };

const NO_ANSWER = Symbol('no answer');

export function paymentSender({ db, connectors, log }: Dependencies) {
  /** Only a call to the provider may go unanswered. Whatever else is thrown fails the activity. */
  const answerTo = <Answer>(
    { id: attempt_id }: AttemptRow,
    call: Promise<Answer>,
  ): Promise<Answer | typeof NO_ANSWER> =>
    call.catch((err: unknown) => {
      rethrowIfOurs(err);
      if (err instanceof ProviderAway) throw err;
      log.warn({ err, attempt_id }, 'No answer from the payment provider');
      return NO_ANSWER;
    });

  /** What the provider already has under the attempt's key. Whatever else it shows of the payment enters the ledger. */
  async function lookUp(provider: PaymentProvider, attempt: AttemptRow, request: RefundRequest) {
    if (!provider.refundsOfPayment) return attempt.calls > 0 ? answerTo(attempt, provider.findRefund(request)) : null;
    // Read first, so that the provider's word on these is later than their failure.
    const given_up = attempt.chosen_at ? await failedAttemptIds(db, attempt.remedy_id) : [];
    const refunds = await answerTo(attempt, provider.refundsOfPayment(request));
    if (refunds === NO_ANSWER) return NO_ANSWER;
    const own =
      refunds.find(({ provider_ref }) => provider_ref === attempt.provider_ref) ??
      refunds.findLast(({ key }) => key === attempt.id);
    for (const other of refunds.filter((refund) => refund !== own)) {
      const news = { ...other, order_id: request.order_id };
      await takeRefundNews(db, attempt.tenant_id, provider.name, news, { given_up });
    }
    return own;
  }

  /** Counts the call before it is made. False if news has overtaken it, be that of this refund or of another. */
  const mayCall = ({ case_id, remedy_id, id }: AttemptRow, by_case: boolean) =>
    withCase(db, case_id, async (scope) => {
      const attempt = await getAttempt(scope.trx, id);
      if (attempt.status !== 'created' && attempt.status !== 'unknown') return false;
      if (by_case && (attempt.calls > 0 || leftToCase(attempt) <= 0)) return false;
      const held = await holdIfInDoubt(scope, await getRemedy(scope.trx, remedy_id), id);
      if (held[0]) await recordPaymentEvent(scope, held[0], 'held');
      if (held.some((each) => each.id === id)) return false;
      const case_calls_until = by_case ? after(scope.now, CASE_CALLS_FOR) : null;
      await writeBehind(
        scope
          .trx('payment_attempts')
          .where({ id })
          .update({ calls: attempt.calls + 1, case_calls_until }),
      );
      return true;
    });

  /** Never sends again before it has asked what became of the last call. */
  async function askProvider(
    provider: PaymentProvider,
    attempt: AttemptRow,
    request: RefundRequest,
    by_case: boolean,
  ): Promise<AttemptNews> {
    const earlier = await lookUp(provider, attempt, request);
    const answer =
      earlier ?? ((await mayCall(attempt, by_case)) ? await answerTo(attempt, provider.refund(request)) : UNKNOWN);
    return answer === NO_ANSWER ? UNKNOWN : answer;
  }

  /** `by_case`: the case's own workflow makes the first call, and needs no event to hear the result. */
  return async function sendPayment(
    case_id: string,
    attempt_id: string,
    { by_case = false } = {},
  ): Promise<AttemptReport> {
    const { attempt, tenant, request } = await withCase(db, case_id, async (scope) => {
      const found = await getAttempt(scope.trx, attempt_id);
      return { attempt: found, tenant: scope.tenant, request: await refundRequestOf(scope.trx, found) };
    });
    if (!isWithProvider(attempt)) return { status: attempt.status, notice: null };

    if (!by_case && leftToCase(attempt) > 0)
      return { status: 'unknown', notice: null, retry_after_ms: leftToCase(attempt) };
    const provider = connectors.payments(tenant).find(({ name }) => name === attempt.paid_by);
    if (!provider) throw new Error(`${attempt.paid_by} is no longer configured`);
    let retry_after_ms: number | undefined;
    const progress = await askProvider(provider, attempt, request, by_case).catch((error: unknown) => {
      if (!(error instanceof ProviderAway)) throw error;
      retry_after_ms = error.retry_after_ms;
      return UNKNOWN;
    });
    if (retry_after_ms && attempt.status !== 'created') return { status: attempt.status, notice: null, retry_after_ms };
    return withCase(db, case_id, async (scope) => {
      const current = await getAttempt(scope.trx, attempt_id);
      if (by_case)
        await writeBehind(scope.trx('payment_attempts').where({ id: attempt_id }).update({ case_calls_until: null }));
      if (!(await advanceAttempt(scope, current, progress))) return { status: current.status, notice: null };
      const { status } = progress;
      return { status, notice: by_case ? null : await recordPaymentEvent(scope, current, status), retry_after_ms };
    });
  };
}
