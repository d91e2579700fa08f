import { type Alarm, type PollResult, soonest, type Waiting } from '../../../../policy/case-protocol.ts';
import type { WaitingFor } from '../../../../policy/contracts/cases.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { chaseOverdue, overdueAlarm } from '../../../core/outbox/attention.ts';
import { stopWaitingForProgram } from '../../../core/outbox/chat.ts';
import { concludeCase } from '../../../core/outbox/conclude.ts';
import { announce, answer, askRating } from '../record/answers.ts';
import { handOverSupplied } from '../record/changed-goods.ts';
import { refreshPacket } from '../record/handoff.ts';
import { type ConversationScope, saidSince, stateOf, withSpecialist } from '../record/state.ts';
import { withdrawProposal, type WriteRow, writesOf } from '../record/writes.ts';
import { followThrough, type WorkflowAction } from './follow-through.ts';
import { beginTurn, idleAt } from './turns.ts';

export type Next =
  | WorkflowAction
  | { step: 'answer'; turn: number; needs_routing: boolean }
  | { step: 'send_code'; message_id: string }
  | { step: 'end' };

/** When several things are awaited, the case shows the first of these. */
const MOST_PRESSING: WaitingFor[] = [
  'approval',
  'settlement',
  'shop',
  'collection',
  'photos',
  'delivery',
  'transfer',
  'notification',
  'customer',
];

/**
 * Does all that needs only the database, and says what is due next. What was confirmed is seen through first, so that
 * the answer can tell how it ended. Messages come before the idle timer, which therefore never beats one.
 */
export async function nextInConversation(scope: ConversationScope): Promise<PollResult<Next>> {
  const { memory } = scope;
  if (memory.turn) return { result: { step: 'answer', turn: memory.turn.number, needs_routing: !memory.turn.routed } };
  // If this answer is lost, the relay sends the message.
  const message_id = memory.to_deliver.shift();
  if (message_id) return { result: { step: 'send_code', message_id } };

  const waits: Waiting[] = [];
  // Labels go last, because they go by what has become of their goods.
  const isLabel = ({ tool }: WriteRow) => Number(tool === 'create_return_label');
  for (const write of (await writesOf(scope, 'underway')).toSorted((a, b) => isLabel(a) - isLabel(b))) {
    const due = await followThrough(scope, write);
    if (due && 'step' in due) return { result: due };
    if (due) waits.push(due);
  }
  const busy = waits.find((each) => each.busy);
  if (busy) return busy;

  const automatic = stateOf(scope).mode === 'agent';
  if (memory.over && automatic && waits.length === 0) askRating(scope);
  await answer(scope);

  const message = (await saidSince(scope, memory.heard_position)).find(({ direction }) => direction === 'in');
  if (message) {
    await beginTurn(scope, message);
    return nextInConversation(scope);
  }
  await refreshPacket(scope);

  const alarms = waits.flatMap(({ alarm }) => alarm ?? []);
  if (withSpecialist(scope) || stateOf(scope).draft) return waitingForStaff(scope, 'specialist', alarms);
  const proposing = (await writesOf(scope, 'proposed')).length > 0;
  if (!memory.over || proposing) {
    const idle_at = idleAt(scope);
    if (idle_at <= scope.now) {
      memory.over = true;
      if (await withdrawProposal(scope)) memory.helped = false;
      if (automatic && (proposing || (waits.length === 0 && !memory.rating_asked)))
        announce(scope, phrase('conversation_idle', {}));
      return nextInConversation(scope);
    }
    alarms.push({ at_ms: idle_at.getTime(), number: 0, summary: 'End the conversation if it stays idle' });
  }
  const pressing = MOST_PRESSING.find((what) => waits.some(({ waiting_for }) => waiting_for === what));
  if (pressing && !proposing)
    return pressing === 'settlement' || pressing === 'collection'
      ? waitingForStaff(scope, pressing, alarms)
      : waiting(pressing, alarms);
  return memory.over && !proposing ? conclude(scope) : waiting('customer', alarms);
}

const waiting = (waiting_for: WaitingFor, alarms: Alarm[]): Waiting => ({
  waiting_for,
  alarm: soonest(...alarms),
});

/** These waits have no timer of their own. Another's, such as a parcel's in two weeks, must not hide that they are overdue. */
async function waitingForStaff(scope: ConversationScope, waiting_for: WaitingFor, alarms: Alarm[]): Promise<Waiting> {
  if (alarms.length === 0) return { waiting_for };
  if (overdueAlarm(scope, waiting_for).at_ms <= scope.now.getTime()) await chaseOverdue(scope);
  return waiting(waiting_for, [...alarms, overdueAlarm(scope, waiting_for)]);
}

async function conclude(scope: ConversationScope): Promise<PollResult<Next>> {
  const { handoff, mode, writes } = stateOf(scope);
  const helped = scope.memory.helped || writes.some(({ status }) => status === 'done');
  await handOverSupplied(scope);
  await stopWaitingForProgram(scope);
  await concludeCase(
    scope,
    helped ? (handoff || mode === 'copilot' ? 'resolved_by_specialist' : 'resolved') : 'abandoned',
    null,
  );
  return { result: { step: 'end' } };
}
