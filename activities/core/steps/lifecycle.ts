import type { Alarm, EventNotice, Look, Waiting } from '../../../policy/case-protocol.ts';
import type { WaitingFor } from '../../../policy/contracts/cases.ts';
import { Refusal } from '../../../policy/refusal.ts';
import { recordEvent } from '../cases/events.ts';
import { audit, type CaseScope, patchState, withCase } from '../cases/scope.ts';
import { flushOutbox } from '../delivery/flush.ts';
import type { Dependencies } from '../dependencies.ts';
import { chaseOverdue, overdueAlarm, unflag } from '../outbox/attention.ts';
import { untold } from '../outbox/telling.ts';
import { unsettledAttempts } from '../payments/attempts.ts';
import { hasUnconfirmed } from '../shop/queue.ts';
import { nextToSend } from '../shop/rows.ts';
import { cancelCase } from './cancel.ts';

export interface Paused {
  /** Past the `seen` that was passed in, if an event has been recorded since; the case is then not waiting. */
  last_seq: number;
  /** Messages that need a delivery workflow. */
  to_deliver: string[];
  /** Whether a connected system has operations to be sent. */
  to_operate: boolean;
  overdue: Alarm;
}

export function lifecycleActivities({ db, connectors }: Dependencies) {
  /** Sends what can be sent from here, and says what is left to do. */
  async function takeStock(scope: CaseScope) {
    const [messages, attempts] = await Promise.all([
      flushOutbox(scope, connectors.transports(scope.tenant)),
      unsettledAttempts(scope.trx, scope.case.id),
    ]);
    const untried = messages.filter(({ status, attempted }) => status === 'queued' && !attempted);
    const operation = await nextToSend(scope);
    return {
      to_operate: operation !== undefined,
      to_deliver: untried.map(({ id }) => id),
      telling: untold(messages).length > 0 || untried.some(({ audience }) => audience === 'customer'),
      paying: attempts.length > 0,
      first_attempts_due:
        operation?.failures === 0 ||
        attempts.some(({ status }) => status === 'created') ||
        untried.some(({ audience }) => audience === 'customer'),
    };
  }

  return {
    /** Stores that the case has handled events up to `seen` and what it now waits for, unless there is a later one. */
    pauseCase: (case_id: string, { waiting_for, alarm }: Waiting, seen: number): Promise<Paused> =>
      withCase(db, case_id, async (scope) => {
        const { case: aCase, now } = scope;
        // Before the flush, which may find that nobody can be told of the new wait.
        if (aCase.last_seq <= seen && aCase.waiting_for !== waiting_for) unflag(scope, 'staff_untold');
        const { to_deliver, to_operate, first_attempts_due } = await takeStock(scope);
        if (aCase.last_seq <= seen) {
          if (aCase.waiting_for !== waiting_for) await beginWait(scope, waiting_for);
          markHandled(scope);
          aCase.status = first_attempts_due ? 'running' : 'waiting';
          if (aCase.status === 'waiting') aCase.present_until = null;
        }
        const overdue = overdueAlarm(scope, waiting_for);
        aCase.wake_at = new Date(Math.max((alarm ?? overdue).at_ms, now.getTime()));
        return { last_seq: aCase.last_seq, to_deliver, to_operate, overdue };
      }),

    chaseOverdueCase: (case_id: string, waiting_for: WaitingFor, number: number): Promise<void> =>
      withCase(db, case_id, async (scope) => {
        const { case: aCase } = scope;
        if (aCase.waiting_for !== waiting_for || aCase.chases !== number || aCase.handled_seq < aCase.last_seq) return;
        await chaseOverdue(scope);
      }),

    /** Closes the case, unless money is still to move, the customer to be told or a connected system to confirm. */
    closeCase: (case_id: string): Promise<Look<Pick<Paused, 'last_seq' | 'to_deliver'> | 'reopened'>> =>
      withCase(db, case_id, async (scope) => {
        if (scope.case.outcome === null && scope.case.state.reopened) return { result: 'reopened' };
        const { to_deliver, paying, telling } = await takeStock(scope);
        if (paying) return { waiting_for: 'settlement' };
        if (telling) return { waiting_for: 'notification' };
        if (await hasUnconfirmed(scope)) return { waiting_for: 'shop' };

        markHandled(scope);
        if (scope.case.status !== 'closed') {
          Object.assign(scope.case, {
            status: 'closed',
            closed_at: scope.now,
            waiting_for: null,
            present_until: null,
            attention: [],
          });
          patchState(scope, { closed_at: scope.now.toISOString() });
          await audit(scope, { action: 'case.closed', summary: 'Closed' });
        }
        return { result: { last_seq: scope.case.last_seq, to_deliver } };
      }),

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

async function beginWait(scope: CaseScope, waiting_for: WaitingFor): Promise<void> {
  if (scope.case.status === 'closed') {
    scope.case.closed_at = null;
    patchState(scope, { closed_at: null });
    await audit(scope, { action: 'case.reopened', summary: `Reopened for ${waiting_for}` });
  }
  Object.assign(scope.case, { waiting_for, waiting_since: scope.now, chases: 0 });
  unflag(scope, 'overdue');
}

function markHandled(scope: CaseScope): void {
  scope.case.handled_seq = scope.case.last_seq;
  unflag(scope, 'no_workflow', 'stalled');
}
