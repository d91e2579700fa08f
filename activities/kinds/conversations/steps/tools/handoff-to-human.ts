import { z } from 'zod';
import { text } from '../../../../../policy/contracts/common.ts';
import { handOff } from '../../record/handoff.ts';
import { currentTurn } from '../../record/state.ts';
import { controlTool, ToolError } from '../tool.ts';

const line = text(1000).trim();
const missing = (part: string) => new ToolError(`missing_${part}`, `A hand-off needs its ${part.replace('_', ' ')}.`);

export const handoffToHuman = controlTool({
  name: 'handoff_to_human',
  description: 'Hands the conversation to a specialist. All four fields are needed.',
  // The fields are optional here, so that each missing one has an error of its own.
  input: z.object({
    transcript: text().trim().nullish().describe('The conversation in brief; its every word is attached for you'),
    facts: z.array(line).max(30).nullish().describe('What your tools have established'),
    policy_citations: z.array(line).max(10).nullish().describe('Exactly as search_policy gave them'),
    recommendation: line.nullish().describe('What the specialist should do'),
  }),
  async run(scope, { transcript, facts, policy_citations, recommendation }) {
    const agent_facts = facts?.filter(Boolean) ?? [];
    if (!transcript) throw missing('transcript');
    if (agent_facts.length === 0) throw missing('facts');
    if (!policy_citations?.length) throw missing('policy_citations');
    if (!recommendation) throw missing('recommendation');
    if (!policy_citations.every((cited) => scope.memory.shown.passages.some(({ citation }) => citation === cited)))
      throw new ToolError('unknown_citation', 'Cite only what search_policy has returned.');

    const turn = currentTurn(scope);
    const cause = turn.must_hand_off ?? { reason: 'cannot_help' };
    await handOff(scope, cause, { summary: transcript, agent_facts, policy_citations, recommendation });
    return { status: 'handed_off', note: 'The customer is told so after your reply.' };
  },
});
