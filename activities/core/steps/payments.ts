import type { RemedyStatus } from '../../../policy/contracts/cases.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { withCase } from '../cases/scope.ts';
import { describeRemedy, getRemedy } from '../ledger/remedies.ts';
import { currentAttempts, isWithProvider } from '../payments/attempts.ts';
import { openAttempts } from '../payments/begin.ts';
import { paymentSender } from '../payments/send.ts';
import { pausing } from './check.ts';

export interface PaymentPlan {
  /** Attempts that a provider has yet to finish, by whether that provider is in our own database. */
  local: string[];
  remote: string[];
  /** True if nothing else, such as a person's paying out, stands between those attempts and settlement. */
  settles_locally: boolean;
}

export function paymentActivities(dependencies: Dependencies) {
  const { db, connectors } = dependencies;
  const activities = {
    /** Checks the remedy's authority in the database, and opens its attempts if nobody has yet. */
    beginPayment: (case_id: string, remedy_id: string): Promise<PaymentPlan> =>
      withCase(db, case_id, async (scope) => {
        const providers = connectors.payments(scope.tenant);
        const remedy = await getRemedy(scope.trx, remedy_id);
        if (remedy.status === 'reserved') await openAttempts(scope, remedy, providers);

        const unsettled = (await currentAttempts(scope.trx, { remedy_id })).filter(
          ({ status }) => status !== 'settled',
        );
        const open = unsettled.filter(isWithProvider);
        const local = open.filter(({ paid_by }) => providers.find(({ name }) => name === paid_by)?.local);
        return {
          local: local.map(({ id }) => id),
          remote: open.filter((attempt) => !local.includes(attempt)).map(({ id }) => id),
          settles_locally: local.length === unsettled.length,
        };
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

  /** Begins the payment, makes the part of it that stays in our own database, and says who is left to act. */
  async function payLocally(case_id: string, remedy_id: string): Promise<'nobody' | 'a provider' | 'a person'> {
    const { local, remote, settles_locally } = await activities.beginPayment(case_id, remedy_id);
    const reports = await Promise.all(local.map((id) => activities.sendPayment(case_id, id, { inline: true })));
    if (remote.length > 0 || reports.some(({ status }) => status !== 'settled')) return 'a provider';
    return settles_locally ? 'nobody' : 'a person';
  }
  return { ...activities, payLocally };
}
