import { readCode, withoutCode } from '../../../../policy/conversations/digits.ts';
import { isFarewell } from '../../../../policy/conversations/language/farewell.ts';
import { isAngry, readConsent } from '../../../../policy/conversations/language/index.ts';
import { readIntent } from '../../../../policy/conversations/language/intent.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { after } from '../../../../policy/time.ts';
import { audit } from '../../../core/cases/scope.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { accountOfCase, reportIfHarm, screenForHarm } from '../../safety/commands.ts';
import { announce, noteHandled, questionOf } from '../record/answers.ts';
import { handOff } from '../record/handoff.ts';
import { takeRating } from '../record/incoming.ts';
import { passOnPhotos } from '../record/returns.ts';
import {
  type ConversationScope,
  type Said,
  stateOf,
  tentatively,
  type Turn,
  updateState,
  withSpecialist,
} from '../record/state.ts';
import { codesOf, holderOfCode, markVerified } from '../record/verification.ts';
import { withdrawProposal, writesOf } from '../record/writes.ts';
import { confirmProposal } from './gate.ts';
import { appendToolResults } from './tool-calls.ts';
import { ToolError } from './tool.ts';
import { writeToolNamed } from './tools/index.ts';

export const idleAt = ({ memory, tenant }: ConversationScope): Date =>
  after(
    new Date(memory.last_activity_at),
    tenant.policy.conversations[memory.by_email ? 'email_idle_after' : 'idle_after'],
  );

/** Takes up a customer's message. It becomes a turn for the agent, unless code can answer it alone. */
export async function beginTurn(scope: ConversationScope, message: Said): Promise<void> {
  const { memory, now } = scope;
  const is_late = !stateOf(scope).draft && message.created_at > idleAt(scope);
  Object.assign(memory, { heard_position: message.position, over: false, last_activity_at: now.toISOString() });
  Object.assign(memory, { failures: 0, by_email: message.channel === 'email' });
  const angry = isAngry(message.text);
  // The agent's own model looks for harm, but reads nothing that is for a specialist.
  const account = { ...accountOfCase(scope.case, message.text), message_id: message.id };
  const harmed = await (withSpecialist(scope) ? screenForHarm : reportIfHarm)(scope, account, { answered: true });
  const photos_taken = await passOnPhotos(scope, message);
  if (harmed && withSpecialist(scope) && stateOf(scope).handoff?.reason !== 'safety')
    announce(scope, phrase('safety_received', {}));
  if (withSpecialist(scope)) return passToSpecialist(scope, angry, await checkCode(scope, message));
  if (harmed) return handOff(scope, { reason: 'safety' });
  if (message.file_ids.length > 0 && (!message.text.trim() || (photos_taken && !readIntent(message.text).confident)))
    return announce(scope, phrase('photos_received', {}));
  if (await takeRating(scope, message.text)) {
    memory.over = true;
    if (stateOf(scope).mode === 'agent') announce(scope, phrase('rating_thanks', {}));
    return;
  }
  const code = await checkCode(scope, message);
  if (code === 'wrong') return;

  // A proposal lapses by the clock, even if no worker was there to run the timer.
  const consent = await consentIn(scope, message);
  if (is_late && (await withdrawProposal(scope)) && consent === 'yes')
    return announce(scope, phrase('proposal_expired', {}));

  const number = stateOf(scope).turns + 1;
  updateState(scope, { turns: number });
  const escalating = angry && consent !== 'yes' && scope.tenant.policy.conversations.hand_off_when_angry;
  Object.assign(memory.unsent, { apology: angry, text: null, citations: [], choices: undefined });
  memory.turn = {
    number,
    message_id: message.id,
    began_at: now.toISOString(),
    consent,
    // A yes or a code belongs to the request before it.
    routed: consent === 'yes' || code === 'right',
    takes_leave: isFarewell(message.text),
    briefed: false,
    answered: false,
    must_hand_off: escalating ? { reason: 'angry' } : null,
  };
  if (consent === 'no') await withdrawProposal(scope);
}

async function passToSpecialist(
  scope: ConversationScope,
  angry: boolean,
  code: 'right' | 'wrong' | null,
): Promise<void> {
  const { claimed_by, mode } = stateOf(scope);
  scope.memory.unanswered_from ??= scope.memory.heard_position;
  if (code === 'right') announce(scope, phrase('code_right', {}));
  if (claimed_by !== null) {
    await tellStaff(scope, phrase('customer_wrote', {}), { role: 'specialist', staff_ids: [claimed_by] });
  } else if (mode === 'agent' && code === null) {
    scope.memory.unsent.apology = angry;
    announce(scope, phrase('noted_for_specialist', {}));
  }
}

/** Null if the message holds no code that we are waiting for. */
async function checkCode(scope: ConversationScope, { id, text, created_at }: Said): Promise<'right' | 'wrong' | null> {
  const code = scope.case.customer_id === null ? readCode(text) : null;
  const sent = code === null ? undefined : (await codesOf(scope)).at(-1);
  if (code === null || !sent) return null;

  await scope
    .trx('messages')
    .where({ id })
    .update({ text: withoutCode(text) });
  const { code_attempts } = scope.tenant.policy.conversations;
  const customer_id = scope.memory.wrong_codes < code_attempts ? holderOfCode(scope, sent, code, created_at) : null;
  if (customer_id !== null) {
    await markVerified(scope, customer_id, 'a one-time code');
    return 'right';
  }
  const left = Math.max(0, code_attempts - ++scope.memory.wrong_codes);
  await audit(scope, { action: 'customer.not_verified', summary: `A wrong code; attempts left: ${left}` });
  announce(scope, phrase('code_wrong', { left }));
  if (left === 0 && !withSpecialist(scope)) await handOff(scope, { reason: 'not_verified' });
  return 'wrong';
}

async function consentIn(
  scope: ConversationScope,
  { text, position, answers_position }: Said,
): Promise<Turn['consent']> {
  const proposal = await writesOf(scope, 'proposed');
  if (proposal.length === 0) return null;
  for (const write of proposal) {
    const question = await questionOf(scope, write);
    // A message that was queued before the question went out, or that answers an earlier one, cannot be its answer.
    if (!question || question.position > (answers_position ?? position)) return 'unclear';
  }
  return readConsent(
    text,
    proposal.flatMap(({ tool }) => writeToolNamed(tool)?.actions ?? []),
  );
}

/** A yes stands whatever the model made of it, and a turn that has no answer goes to a person. */
export async function endTurn(scope: ConversationScope, number: number): Promise<void> {
  const { memory } = scope;
  const { turn } = memory;
  if (turn?.number !== number) return;
  await appendToolResults(scope);

  const agreed = (await writesOf(scope, 'proposed')).some(({ proposed_turn }) => proposed_turn < number);
  if (turn.consent === 'yes' && agreed) await honourYes(scope, turn);
  const confirmed = (await writesOf(scope)).some(({ confirmed_turn }) => confirmed_turn === number);
  const cause = turn.must_hand_off ?? (turn.answered || confirmed ? null : { reason: 'model_outage' as const });
  if (cause && !withSpecialist(scope)) await handOff(scope, cause);

  if ((await writesOf(scope, 'proposed')).length > 0 && memory.unsent.citations.length === 0) citeRetrieved(scope);
  memory.turn = null;
  noteHandled(scope);
}

export function citeRetrieved({ memory }: ConversationScope): void {
  memory.unsent.citations = [
    ...new Set(memory.shown.passages.filter(({ is_help }) => !is_help).map(({ citation }) => citation)),
  ].slice(-3);
}

async function honourYes(scope: ConversationScope, turn: Turn): Promise<void> {
  try {
    await tentatively(scope, confirmProposal);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    await withdrawProposal(scope);
    scope.memory.unsent.text = null;
    announce(scope, phrase('proposal_lapsed', {}));
    turn.must_hand_off ??= error.hand_off ?? { reason: 'cannot_help', lines: [error.message] };
  }
}
