import { KINDS } from '../../../policy/case-kinds.ts';
import type { CaseResult, EventNotice, Paused, PollResult, Waiting } from '../../../policy/case-protocol.ts';
import type { WaitingFor } from '../../../policy/contracts/cases.ts';
import { Refusal } from '../../../policy/refusal.ts';
import { after } from '../../../policy/time.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { type Place, ringAlarm } from '../cases/dormant.ts';
import { recordEvent } from '../cases/events.ts';
import { tellParent } from '../cases/kind.ts';
import { commonStateOf } from '../cases/record.ts';
import { audit, type CaseScope, withCase } from '../cases/scope.ts';
import { paidByCase } from '../ledger/remedies.ts';
import { chaseOverdue, flag } from '../outbox/attention.ts';
import { markClosed } from '../outbox/conclude.ts';
import { hasUnconfirmed } from '../shop/queue.ts';
import { cancelCase } from './cancel.ts';
import { flushAndCount, markHandled, pause, pausing } from './check.ts';

export function lifecycleActivities(dependencies: Dependencies) {
  const { db } = dependencies;

  return {
    /** Histories of format 1 call this after each check. */
    pauseCase: (case_id: string, waiting: Waiting, seen: number) =>
      withCase(db, case_id, async (scope) => {
        const paused = await pause(dependencies, scope, waiting, seen);
        return { ...paused, overdue: paused.alarm };
      }),

    /** The relay leaves a parked case alone, so that it costs a few events an hour. */
    parkCase: (case_id: string, activity: string, wait_ms: number): Promise<void> =>
      withCase(db, case_id, async (scope) => {
        scope.case.wake_at = new Date(scope.now.getTime() + wait_ms);
        scope.case.relay_at = after(scope.case.wake_at, '5m');
        if (await flag(scope, 'parked'))
          await audit(scope, { action: 'case.parked', summary: `Parked, because ${activity} keeps failing` });
      }),

    ringAlarm: (place: Place) => ringAlarm(db, place),

    chaseOverdueCase: (case_id: string, waiting_for: WaitingFor, number: number): Promise<void> =>
      withCase(db, case_id, async (scope) => {
        const { case: aCase } = scope;
        if (aCase.waiting_for !== waiting_for || aCase.chases !== number || aCase.handled_seq < aCase.last_seq) return;
        await chaseOverdue(scope);
      }),

    /** Closes the case, unless money is still to move, the customer to be told or a connected system to confirm. */
    closeCase: (case_id: string) =>
      withCase(
        db,
        case_id,
        pausing(dependencies, (scope) => close(dependencies, scope)),
      ),

    /** A cancellation from Temporal is held to the same rules as one from the API. Null if it came too late. */
    cancelFromTemporal: (case_id: string): Promise<EventNotice | null> =>
      withCase(db, case_id, (scope) =>
        recordEvent(scope, { key: 'temporal:cancel', type: 'cancel' }, () => cancelCase(scope, 'temporal')),
      ).catch((error: unknown) => {
        if (error instanceof Refusal) return null;
        throw error;
      }),
  };
}

type Closed = (CaseResult & Pick<Paused, 'last_seq' | 'to_deliver' | 'to_signal'>) | { reopened_as: string };

async function close(dependencies: Dependencies, scope: CaseScope): Promise<PollResult<Closed>> {
  const { kind, outcome } = scope.case;
  if (outcome === null && commonStateOf(scope).reopened) return { result: { reopened_as: KINDS[kind].workflow } };
  const [{ to_deliver, paying, telling }, paid_minor] = await Promise.all([
    flushAndCount(dependencies, scope),
    paidByCase(scope.trx, scope.case),
  ]);
  if (paying) return { waiting_for: 'settlement' };
  if (telling) return { waiting_for: 'notification' };
  if (await hasUnconfirmed(scope)) return { waiting_for: 'shop' };
  markHandled(scope);
  await markClosed(scope);
  const told = await tellParent(scope);
  scope.case.parent_id = null;
  return {
    result: {
      outcome,
      paid_minor,
      currency: scope.tenant.policy.currency,
      last_seq: scope.case.last_seq,
      to_deliver,
      ...told,
    },
  };
}
