import type { RemedyStatus } from '../../../policy/contracts/cases.ts';
import { after } from '../../../policy/time.ts';
import type { PaymentProvider } from '../../connectors/capabilities/payments.ts';
import { rethrowIfOurs } from '../../connectors/own-faults.ts';
import { writeBehind } from '../../db/database.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { type CaseScope, withCase } from '../cases/scope.ts';
import { describeRemedy, getRemedy } from '../ledger/remedies.ts';
import { type AttemptRow, currentAttempts, isWithProvider, refundRequestOf } from '../payments/attempts.ts';
import { openAttempts } from '../payments/begin.ts';
import { advanceAttempt } from '../payments/refund-news.ts';
import { CASE_CALLS_FOR, paymentSender } from '../payments/send.ts';
import { pausing } from './check.ts';

export interface PaymentPlan {
  /** Attempts that a provider has yet to finish, by whether that provider is in our own database. */
  local: string[];
  remote: string[];
}

/** Checks the remedy's authority in the database, and opens its attempts if nobody has yet. Returns the unsettled ones. */
async function begin(scope: CaseScope, remedy_id: string, providers: PaymentProvider[]) {
  const remedy = await getRemedy(scope.trx, remedy_id);
  const is_new = remedy.status === 'reserved';
  if (is_new) await openAttempts(scope, remedy, providers);
  const unsettled = (await currentAttempts(scope.trx, { remedy_id })).filter(({ status }) => status !== 'settled');
  return unsettled.map((attempt) => ({
    attempt,
    is_new,
    local: providers.find(({ name, local }) => local && name === attempt.paid_by),
  }));
}

/** `first_call`: the case's own workflow is to make the one call that is left. */
type LeftToAct = 'nobody' | 'a provider' | 'a person' | { first_call: string };

/** Begins the payment, makes the part of it that stays in our own database, and says who is left to act. */
export const payLocally = (
  { db, connectors }: Dependencies,
  case_id: string,
  remedy_id: string,
  { waits = false } = {},
) =>
  withCase(db, case_id, async (scope): Promise<LeftToAct> => {
    const { trx, now } = scope;
    const unsettled = await begin(scope, remedy_id, connectors.payments(scope.tenant));
    const [only, another] = unsettled;
    if (waits && only?.is_new && !another && !only.local && only.attempt.status === 'created') {
      const { id } = only.attempt;
      await writeBehind(
        trx('payment_attempts')
          .where({ id })
          .update({ case_calls_until: after(now, CASE_CALLS_FOR) }),
      );
      return { first_call: id };
    }

    const left: AttemptRow[] = [];
    for (const { attempt, local } of unsettled) {
      const is_due = local && attempt.status === 'created';
      if (is_due) await writeBehind(trx('payment_attempts').where({ id: attempt.id }).increment('calls'));
      const result = is_due && (await local.refund(await refundRequestOf(trx, attempt), trx).catch(rethrowIfOurs));
      if (result) await advanceAttempt(scope, attempt, result);
      if (!result || result.status !== 'settled') left.push({ ...attempt, ...result });
    }
    return left.some(isWithProvider) ? 'a provider' : left.length > 0 ? 'a person' : 'nobody';
  });

export function paymentActivities(dependencies: Dependencies) {
  const { db, connectors } = dependencies;

  return {
    payLocally: (case_id: string, remedy_id: string, how?: { waits: boolean }) =>
      payLocally(dependencies, case_id, remedy_id, how),

    beginPayment: (case_id: string, remedy_id: string): Promise<PaymentPlan> =>
      withCase(db, case_id, async (scope) => {
        const unsettled = await begin(scope, remedy_id, connectors.payments(scope.tenant));
        const idsOf = (is_local: boolean) =>
          unsettled.flatMap(({ attempt, local }) =>
            isWithProvider(attempt) && Boolean(local) === is_local ? attempt.id : [],
          );
        return { local: idsOf(true), remote: idsOf(false) };
      }),

    sendPayment: paymentSender(dependencies),

    checkSettlement: (case_id: string, remedy_id: string) =>
      withCase(
        db,
        case_id,
        pausing<RemedyStatus>(dependencies, async ({ trx }) => {
          const remedy = await getRemedy(trx, remedy_id);
          const { status } = remedy;
          return status === 'settled' || status === 'released'
            ? { result: status }
            : { waiting_for: 'settlement', about: describeRemedy(remedy) };
        }),
      ),
  };
}
