import { z } from 'zod';
import { askRating } from '../../record/answers.ts';
import { currentTurn } from '../../record/state.ts';
import { withdrawProposal } from '../../record/writes.ts';
import { controlTool, ToolError } from '../tool.ts';

export const endConversation = controlTool({
  name: 'end_conversation',
  description: 'For when the customer has nothing more to ask. It drops an open proposal and asks for a rating.',
  input: z.object({}),
  async run(scope) {
    if (currentTurn(scope).consent === 'yes')
      throw new ToolError('agreed_first', 'Let the customer hear the outcome first.');
    await withdrawProposal(scope);
    // Whoever was asked for a rating, and takes leave instead, is not waited for. A model alone cuts nobody off.
    if (scope.memory.rating_asked && currentTurn(scope).takes_leave) scope.memory.over = true;
    askRating(scope);
    return { status: 'ending' };
  },
});
