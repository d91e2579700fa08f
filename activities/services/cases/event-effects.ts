import type { CaseEvent } from '../../../policy/contracts/events.ts';
import { formatMoney } from '../../../policy/money.ts';
import { conflict } from '../../../policy/refusal.ts';
import { type EventHandler, type EventHandlers, kindOf } from '../../core/cases/kind.ts';
import { replaceLink } from '../../core/outbox/customer-links.ts';
import { markCustomerPresent } from '../../core/outbox/queue.ts';
import { retell, toldInPerson } from '../../core/outbox/telling.ts';
import { payAnotherWay } from '../../core/payments/another-way.ts';
import { confirmPaidOut } from '../../core/payments/paid-out.ts';
import { receiveReply } from '../../core/questions/replies.ts';
import { settleByHand } from '../../core/shop/outcomes.ts';
import { cancelCase } from '../../core/steps/cancel.ts';

const ON_ANY_CASE: EventHandlers = {
  async paid_out(scope, event, _actor, staff) {
    const amount_minor = await confirmPaidOut(scope, event, staff);
    if (event.told_in_person) markCustomerPresent(scope);
    return `Paid out ${formatMoney(amount_minor, scope.tenant.policy.currency)}`;
  },
  pay_another_way: (scope, choice) => payAnotherWay(scope, choice),
  told_in_person: toldInPerson,
  async contact(scope, { contact }) {
    scope.case.contact = contact;
    replaceLink(scope);
    await retell(scope);
    return 'Added a way to reach the customer';
  },
  reply: (scope, { text }) => receiveReply(scope, { text, channel: 'api' }),
  async cancel(scope, _event, actor) {
    await cancelCase(scope, actor);
    return 'Cancelled the case';
  },
  shop: settleByHand,
  resume: async () => 'Resumed the case',
};

export const takeEffect: EventHandler<CaseEvent> = (scope, event, actor, staff) => {
  const { kind } = scope.case;
  const effect = (kindOf(scope.case).events[event.type] ?? ON_ANY_CASE[event.type]) as
    | EventHandler<CaseEvent>
    | undefined;
  if (!effect) throw conflict(`The event ${event.type} means nothing on a case of the kind ${kind}`);
  return effect(scope, event, actor, staff);
};
