import { openConversation } from '../../activities/kinds/conversations/commands.ts';
import { reportIssue } from '../../activities/kinds/issues/commands.ts';
import { openReturn } from '../../activities/kinds/returns/commands.ts';
import { reportPickFail } from '../../activities/kinds/substitutions/commands.ts';
import { conversationRequest } from '../../policy/conversations/contracts.ts';
import { issueRequest, issueView } from '../../policy/issues/contracts.ts';
import { returnRequest } from '../../policy/returns/contracts.ts';
import { pickFail } from '../../policy/substitutions/contracts.ts';
import { agentsCaseView, caseAfter, tool, wait } from './tool.ts';

// An agent may open a case and no more. Whatever follows is the word of a person or of a shop's own system: a customer's
// yes, a scan, "told in person", "paid out". Inputs are strict, so a field that is withheld here is refused by name.

export const OPENING_TOOLS = [
  tool({
    name: 'open_return',
    description:
      'Opens a return, in hand or by post. A person approves any refund, credit or exchange. ' +
      'Repeating a return_id gives the same case.',
    permission: 'open_returns',
    opens: true,
    input: returnRequest.omit({ told_in_person: true }).extend({ wait }),
    output: agentsCaseView,
    run: async (services, staff, { wait: seconds, ...request }) =>
      caseAfter(services, staff, await openReturn(services, staff, { ...request, told_in_person: false }), seconds),
  }),
  tool({
    name: 'open_conversation',
    description:
      "Passes on a customer's first message; the answer is in state.reply. No tool replies for the customer, " +
      'and a person approves any money. Repeating a conversation_id gives the same case.',
    permission: 'open_conversations',
    opens: true,
    input: conversationRequest.omit({ mode: true }).extend({ wait }),
    output: agentsCaseView,
    run: async (services, staff, { wait: seconds, ...request }) =>
      caseAfter(services, staff, await openConversation(services, staff, request), seconds),
  }),
  tool({
    name: 'report_pick_fail',
    description:
      'Reports goods that a picker cannot find, so that the customer is offered a substitute. ' +
      'A person approves any money. An order and SKU have one case.',
    permission: 'report_pick_fails',
    opens: true,
    input: pickFail.extend({ wait }),
    output: agentsCaseView,
    run: async (services, staff, { wait: seconds, ...request }) =>
      caseAfter(services, staff, await reportPickFail(services, staff, request), seconds),
  }),
  tool({
    name: 'report_issue',
    description:
      "Stores a customer's complaint for the next daily batch, where a person approves any money. " +
      'Repeating an issue_id gives the same issue.',
    permission: 'report_issues',
    opens: true,
    input: issueRequest,
    output: issueView,
    run: reportIssue,
  }),
];
