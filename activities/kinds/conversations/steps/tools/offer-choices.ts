import { z } from 'zod';
import { text } from '../../../../../policy/contracts/common.ts';
import { MOST_CHOICES } from '../../../../../policy/conversations/choices.ts';
import { faultInReply } from '../../../../../policy/conversations/reply-check.ts';
import { evidenceOf } from '../../record/evidence.ts';
import { currentTurn } from '../../record/state.ts';
import { withdrawProposal } from '../../record/writes.ts';
import { controlTool, ToolError } from '../tool.ts';

export const offerChoices = controlTool({
  name: 'offer_choices',
  description:
    'Adds choices to your reply, as buttons and as numbers, for when an order, item, quantity, reason or address is not certain. ' +
    'Write each as the customer would say it; detail may follow after " — ". Never for a yes to a proposal.',
  input: z.object({ choices: z.array(text(300).trim().min(1)).min(2).max(MOST_CHOICES) }),
  async run(scope, { choices }) {
    const fault = faultInReply(choices.join('\n'), await evidenceOf(scope));
    if (fault && fault.code !== 'policy_not_retrieved') throw new ToolError(fault.code, fault.why);
    // A yes must have only one question to answer.
    if (currentTurn(scope).consent === 'yes')
      throw new ToolError('agreed_first', 'Let the customer hear the outcome first.');
    const withdrawn = await withdrawProposal(scope);
    scope.memory.unsent.choices = choices.map((choice) => choice.replaceAll(/\s+/g, ' '));
    return { status: 'They follow your question, so do not list them.', proposal_withdrawn: withdrawn };
  },
});
