import { readCode } from '../../../../policy/conversations/digits.ts';
import { isAngry, readConsent } from '../../../../policy/conversations/language/index.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { after } from '../../../../policy/time.ts';
import { audit } from '../../../core/cases/scope.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { announce, noteHandled, questionOf } from '../record/answers.ts';
import { handOff } from '../record/handoff.ts';
import { takeRating } from '../record/incoming.ts';
import { type Said, stateOf, type Talk, tentatively, type Turn, updateState, withSpecialist } from '../record/state.ts';
import { codesOf, holderOfCode, markVerified } from '../record/verification.ts';
import { withdrawProposal, writesOf } from '../record/writes.ts';
import { confirmProposal } from './gate.ts';
import { appendToolResults } from './tool-calls.ts';
import { ToolError } from './tool.ts';
import { writeToolNamed } from './tools/index.ts';

export const idleAt = ({ memory, tenant }: Talk): Date =>
  after(new Date(memory.last_activity_at), tenant.policy.conversations.idle_after);

/** Takes up a customer's message. It becomes a turn for the agent, unless code can answer it alone. */
export async function beginTurn(talk: Talk, message: Said): Promise<void> {
  const { memory, now } = talk;
  const is_late = !stateOf(talk).draft && message.created_at > idleAt(talk);
  Object.assign(memory, { heard_position: message.position, over: false, last_activity_at: now.toISOString() });
  const angry = isAngry(message.text);
  if (withSpecialist(talk)) return passToSpecialist(talk, angry);
  if (await takeRating(talk, message.text)) {
    memory.over = true;
    if (stateOf(talk).mode === 'agent') announce(talk, phrase('rating_thanks', {}));
    return;
  }
  const code = await checkCode(talk, message);
  if (code === 'wrong') return;

  // A proposal lapses by the clock, even if no worker was there to run the timer.
  const consent = await consentIn(talk, message);
  if (is_late && (await withdrawProposal(talk)) && consent === 'yes')
    return announce(talk, phrase('proposal_expired', {}));

  const number = stateOf(talk).turns + 1;
  updateState(talk, { turns: number });
  const escalating = angry && consent !== 'yes' && talk.tenant.policy.conversations.hand_off_when_angry;
  Object.assign(memory.unsent, { apology: angry, text: null, citations: [] });
  memory.turn = {
    number,
    message_id: message.id,
    began_at: now.toISOString(),
    consent,
    // A yes or a code belongs to the request before it.
    routed: consent === 'yes' || code === 'right',
    briefed: false,
    answered: false,
    must_hand_off: escalating ? { reason: 'angry' } : null,
  };
  if (consent === 'no') await withdrawProposal(talk);
}

async function passToSpecialist(talk: Talk, angry: boolean): Promise<void> {
  const { claimed_by, mode } = stateOf(talk);
  talk.memory.unanswered_from ??= talk.memory.heard_position;
  if (claimed_by !== null) {
    await tellStaff(talk, phrase('customer_wrote', {}), { role: 'specialist', staff_ids: [claimed_by] });
  } else if (mode === 'agent') {
    talk.memory.unsent.apology = angry;
    announce(talk, phrase('noted_for_specialist', {}));
  }
}

/** Null if the message holds no code that we are waiting for. */
async function checkCode(talk: Talk, { text, created_at }: Said): Promise<'right' | 'wrong' | null> {
  const code = talk.case.customer_id === null ? readCode(text) : null;
  const sent = code === null ? undefined : (await codesOf(talk)).at(-1);
  if (code === null || !sent) return null;

  const { code_attempts } = talk.tenant.policy.conversations;
  const customer_id = talk.memory.wrong_codes < code_attempts ? holderOfCode(talk, sent, code, created_at) : null;
  if (customer_id !== null) {
    await markVerified(talk, customer_id, 'a one-time code');
    return 'right';
  }
  const left = Math.max(0, code_attempts - ++talk.memory.wrong_codes);
  await audit(talk, { action: 'customer.not_verified', summary: `A wrong code; attempts left: ${left}` });
  announce(talk, phrase('code_wrong', { left }));
  if (left === 0) await handOff(talk, { reason: 'not_verified' });
  return 'wrong';
}

async function consentIn(talk: Talk, { text, position }: Said): Promise<Turn['consent']> {
  const proposal = await writesOf(talk, 'proposed');
  if (proposal.length === 0) return null;
  for (const write of proposal) {
    const question = await questionOf(talk, write);
    // A message that was queued before the question went out cannot be its answer.
    if (!question || question.position > position) return 'unclear';
  }
  return readConsent(
    text,
    proposal.flatMap(({ tool }) => writeToolNamed(tool)?.actions ?? []),
  );
}

/** A yes stands whatever the model made of it, and a turn that has no answer goes to a person. */
export async function endTurn(talk: Talk, number: number): Promise<void> {
  const { memory } = talk;
  const { turn } = memory;
  if (turn?.number !== number) return;
  await appendToolResults(talk);

  const agreed = (await writesOf(talk, 'proposed')).some(({ proposed_turn }) => proposed_turn < number);
  if (turn.consent === 'yes' && agreed) await honourYes(talk, turn);
  const confirmed = (await writesOf(talk)).some(({ confirmed_turn }) => confirmed_turn === number);
  const cause = turn.must_hand_off ?? (turn.answered || confirmed ? null : { reason: 'model_outage' as const });
  if (cause && !withSpecialist(talk)) await handOff(talk, cause);

  if ((await writesOf(talk, 'proposed')).length > 0 && memory.unsent.citations.length === 0) citeRetrieved(talk);
  memory.turn = null;
  noteHandled(talk);
}

export function citeRetrieved({ memory }: Talk): void {
  memory.unsent.citations = [...new Set(memory.shown.passages.map(({ citation }) => citation))].slice(-3);
}

async function honourYes(talk: Talk, turn: Turn): Promise<void> {
  try {
    await tentatively(talk, confirmProposal);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    await withdrawProposal(talk);
    talk.memory.unsent.text = null;
    announce(talk, phrase('proposal_lapsed', {}));
    turn.must_hand_off ??= error.hand_off ?? { reason: 'cannot_help', lines: [error.message] };
  }
}
