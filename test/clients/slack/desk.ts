import { requestApproval } from '../../../activities/core/approvals/requests.ts';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { relayMessages } from '../../../clients/background/relay.ts';
import { cardOf, cardsOf, hireInSlack } from '../../support/slack-user.ts';

/** A shop whose approvals go to Slack. */
export async function openDesk(slack, stack, options = {}) {
  const shop = await stack.shop('sallie', options);
  const overCap = async ({ line, who, ...fields } = {}) =>
    shop.bringBack(await shop.sell({ lines: [{ unit_price_minor: 18_000, ...line }] }), fields, who);

  /** Does to a case what a workflow's step might, and sends the messages that this queues. */
  async function within(aCase, step) {
    const result = await withCase(stack.db, aCase.id, step);
    await relayMessages(stack.services, '1ms');
    return result;
  }

  return {
    shop,
    overCap,
    within,
    hire: (...person) => hireInSlack({ slack, stack, shop }, ...person),

    /** A return of €180.00 that waits for a supervisor, with its card. */
    async waiting(fields) {
      const aCase = await overCap(fields);
      return { aCase, card: await cardOf(slack, aCase) };
    },

    /** A second approval on such a case, of a sort that returns do not ask for. */
    async ask(request) {
      const aCase = await overCap();
      await cardOf(slack, aCase);
      const reasons = [{ code: 'needs_person', policy_line: 'A person decides this.' }];
      const id = await within(aCase, (scope) => requestApproval(scope, { reasons, ...request }));
      await cardOf(slack, aCase, 1);
      return { aCase, card: cardsOf(slack, aCase)[1], approval: () => stack.db('approvals').where({ id }).first() };
    },
  };
}
