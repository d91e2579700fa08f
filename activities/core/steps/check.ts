import { z } from 'zod';
import type { Checked, Paused, PollResult, Waiting } from '../../../policy/case-protocol.ts';
import type { WaitingFor } from '../../../policy/contracts/cases.ts';
import { after } from '../../../policy/time.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { tellParent } from '../cases/kind.ts';
import { updateCommonState } from '../cases/record.ts';
import { audit, type CaseScope } from '../cases/scope.ts';
import { flushOutbox } from '../delivery/flush.ts';
import { overdueAlarm, unflag } from '../outbox/attention.ts';
import { isUntried } from '../outbox/rows.ts';
import { untold } from '../outbox/telling.ts';
import { unsettledAttempts } from '../payments/attempts.ts';
import { nextToSend } from '../shop/rows.ts';
import { once, whileUnderway } from './step.ts';

/** Sends what can be sent from here, and says what is left to do. */
export async function flushAndCount({ connectors }: Dependencies, scope: CaseScope) {
  const [messages, attempts] = await Promise.all([
    flushOutbox(scope, connectors.transports(scope.tenant)),
    unsettledAttempts(scope.trx, scope.case.id),
  ]);
  const untried = messages.filter(isUntried);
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

/** Stores that the case has handled its events up to `seen`, and what it now waits for, unless there is a later one. */
export async function pause(
  dependencies: Dependencies,
  scope: CaseScope,
  waiting: Waiting,
  seen: number,
): Promise<Paused> {
  const { case: aCase, now } = scope;
  const { waiting_for } = waiting;
  const begins = aCase.last_seq <= seen && !waiting.busy && aCase.waiting_for !== waiting_for;
  // Before the flush, which may find that nobody can be told of the new wait.
  if (begins) unflag(scope, 'staff_untold');
  const { to_deliver, to_operate, first_attempts_due } = await flushAndCount(dependencies, scope);
  if (begins) await beginWait(scope, waiting_for);
  if (aCase.last_seq <= seen) {
    markHandled(scope);
    aCase.status = first_attempts_due || waiting.busy ? 'running' : 'waiting';
    if (aCase.status === 'waiting') aCase.present_until = null;
  }
  const alarm = waiting.alarm ?? overdueAlarm(scope, waiting_for);
  aCase.wake_at = new Date(Math.max(alarm.at_ms, now.getTime()));
  return {
    ...waiting,
    alarm,
    chases_staff: !waiting.alarm,
    handled_seq: seen,
    last_seq: aCase.last_seq,
    ...(begins && waiting_for === 'notification' ? await leaveToCase(scope, to_deliver) : { to_deliver }),
    to_operate,
    ...(aCase.status === 'waiting' && (await tellParent(scope))),
  };
}

/** The relay would otherwise take the message for stranded while a slow provider still has it. */
async function leaveToCase(
  { trx, now }: CaseScope,
  untried: string[],
): Promise<Pick<Paused, 'to_deliver' | 'to_send'>> {
  const [id, another] = untried;
  if (!id || another) return { to_deliver: untried };
  const left = await trx('messages')
    .where({ id, held_for: null })
    .update({ due_at: after(now, '20s') });
  return left > 0 ? { to_deliver: [], to_send: id } : { to_deliver: untried };
}

type Poll<Result> = (scope: CaseScope) => Promise<PollResult<Result>>;

/** If `poll` finds that the case must wait on, the same transaction pauses it. */
export const pausing =
  <Result>(dependencies: Dependencies, poll: Poll<Result>) =>
  async (scope: CaseScope): Promise<Checked<Result>> => {
    const seen = scope.case.last_seq;
    const found = await poll(scope);
    return 'result' in found ? found : pause(dependencies, scope, found, seen);
  };

/** The activity behind a wait. */
export const check = <Result>(
  dependencies: Dependencies,
  case_id: string,
  poll: Poll<Result>,
): Promise<Checked<Result>> => whileUnderway(dependencies.db, case_id, pausing(dependencies, poll));

/** For a wait whose answer the record may not show for ever: once `poll` finds its result, that is stored as a step's. */
export const checkOnce = <Result>(
  dependencies: Dependencies,
  case_id: string,
  name: string,
  schema: z.ZodType<Result>,
  poll: Poll<Result>,
): Promise<Checked<Result>> => once(dependencies.db, case_id, name, schema, pausing(dependencies, poll));

async function beginWait(scope: CaseScope, waiting_for: WaitingFor): Promise<void> {
  if (scope.case.status === 'closed') {
    scope.case.closed_at = null;
    updateCommonState(scope, { closed_at: null });
    await audit(scope, { action: 'case.reopened', summary: `Reopened for ${waiting_for}` });
  }
  Object.assign(scope.case, { waiting_for, waiting_since: scope.now, chases: 0 });
  unflag(scope, 'overdue');
}

export function markHandled(scope: CaseScope): void {
  scope.case.handled_seq = scope.case.last_seq;
  unflag(scope, 'no_workflow', 'stalled', 'parked');
}
