import { faultInReply, statesEligibility } from '../../../../policy/conversations/reply-check.ts';
import { audit } from '../../../core/cases/scope.ts';
import { toBlock } from '../../../model/request.ts';
import type { ContentPart } from '../../../model/task.ts';
import { evidenceOf } from '../record/evidence.ts';
import { type ConversationScope, type Turn, withSpecialist } from '../record/state.ts';
import { appendEntry } from '../record/transcript.ts';
import { writesOf } from '../record/writes.ts';
import { countFailure, requireHandoff } from './tool-calls.ts';
import { citeRetrieved } from './turns.ts';

// What the agent writes is sent only if the record bears it out.

/** Its text stays beside the agent's later words. Nobody waits for it, so one that fails the check is just left out. */
export async function keepAside(scope: ConversationScope, text: string): Promise<void> {
  if (text && !faultInReply(text, await evidenceOf(scope))) addToReply(scope, text);
}

function addToReply(scope: ConversationScope, text: string): void {
  const { unsent } = scope.memory;
  if (!unsent.text?.includes(text)) unsent.text = [unsent.text, text].filter(Boolean).join('\n');
  if (unsent.citations.length === 0 && statesEligibility(text)) citeRetrieved(scope);
}

const tellAgent = (scope: ConversationScope, ...parts: ContentPart[]) =>
  appendEntry(scope, { role: 'user', content: parts.map(toBlock) });

/** False if the agent must try again. It is told which words failed. */
export async function acceptReply(scope: ConversationScope, turn: Turn, text: string): Promise<boolean> {
  const fault = faultInReply(text, await evidenceOf(scope));
  if (!fault) {
    addToReply(scope, text);
    return (turn.answered = true);
  }
  await audit(scope, {
    action: 'reply.withheld',
    summary: `Withheld a reply. ${fault.why}`,
    result: { code: fault.code },
  });
  countFailure(scope);
  await tellAgent(
    scope,
    { type: 'instruction', text: `Your reply was not sent. ${fault.why} Write it again.` },
    ...(fault.clause ? [{ type: 'data' as const, name: 'clause_that_failed', text: fault.clause }] : []),
  );
  return false;
}

/** A model often ends with no words after its tools. That will do if code has something to say. False after a nudge. */
export async function acceptSilence(scope: ConversationScope, turn: Turn): Promise<boolean> {
  const { news, asks_rating, choices = [] } = scope.memory.unsent;
  const writes = await writesOf(scope);
  const has_moved = writes.some(
    ({ status, confirmed_turn }) => status === 'proposed' || confirmed_turn === turn.number,
  );
  const has_words = turn.nudged && scope.memory.unsent.text !== null;
  turn.answered =
    has_moved || has_words || asks_rating || news.length > 0 || choices.length > 0 || withSpecialist(scope);
  if (turn.answered) return true;
  if (turn.nudged) {
    requireHandoff(scope, { reason: 'repeated_failure' });
    return true;
  }
  turn.nudged = true;
  await tellAgent(scope, { type: 'instruction', text: 'The customer has had no answer yet. Write your reply now.' });
  return false;
}
