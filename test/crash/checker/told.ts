import { asPaid } from './money.ts';
import { indexed, sum } from './rows.ts';

/** In minor units, however the locale groups digits. */
export const amountsIn = (text) =>
  [...text.matchAll(/[€$₹]\s?(\d[\d.,]*\d|\d)/g)].map(
    ([, digits]) => Number(digits.replaceAll(/\D/g, '')) * (/[.,]\d\d$/.test(digits) ? 1 : 100),
  );

/**
 * Returns the way to find every text that reached an order's customer: on their handset, in their inbox, in their chat,
 * or from staff who went to them. Our tables say only which messages staff had before them on such a visit.
 */
export function heardBy(theirs, ours) {
  const [receivedBy, chatsOn] = [indexed(theirs.received, 'to'), indexed(theirs.chats, 'order_id')];
  const [visitsTo, messagesOf] = [indexed(theirs.told_in_person, 'order_id'), indexed(ours.messages, 'case_id')];
  return (order) => {
    const passed_on = visitsTo(order.id)
      .flatMap(({ case_id }) => messagesOf(case_id))
      .filter((message) => message.passed_on && isFor(order, message));
    return [
      ...[...addressesOf(order).flatMap(receivedBy), ...passed_on].map(({ text }) => text),
      ...chatsOn(order.id).flatMap(({ shown }) => shown),
    ];
  };
}

export const addressesOf = ({ phone, email }) => [phone, email].filter(Boolean);
const isFor = (order, message) => addressesOf(message).some((address) => addressesOf(order).includes(address));

/** The orders whose customers a closed case owes a word. */
function ordersServed(theirs, ours) {
  const issuesOf = indexed(ours.issues, 'case_id');
  const [chatOf, recallOf] = [indexed(theirs.chats, 'case_id'), indexed(theirs.recalls, 'case_id')];
  return ({ id, kind, order_id, outcome }): string[] => {
    if (kind === 'sweep' || kind === 'supplier_claim') return [];
    if (kind === 'recall') return outcome === 'rejected' ? [] : recallOf(id)[0].order_ids;
    if (kind === 'issue_batch') return issuesOf(id).flatMap((issue) => (issue.status === 'open' ? [] : issue.order_id));
    return [chatOf(id)[0]?.order_id ?? order_id];
  };
}

export function* untold(theirs, ours) {
  const [messagesOf, copiesOf] = [indexed(ours.messages, 'case_id'), indexed(ours.messages, 'copy_of')];
  const [orderOf, remediesOf] = [indexed(theirs.orders, 'id'), indexed(asPaid(theirs, ours), 'case_id')];
  const [textsHeard, served] = [heardBy(theirs, ours), ordersServed(theirs, ours)];

  for (const aCase of ours.cases.filter(({ status }) => status === 'closed')) {
    const { id, kind, order_id, outcome } = aCase;
    const punctual = kind === 'late_order' && orderOf(order_id)[0].fate === 'on time';
    if (punctual !== (outcome === 'on_time')) yield `${id} ended as ${outcome}, and its order did not`;
    if (punctual && messagesOf(id).length + remediesOf(id).length > 0)
      yield `${id} made up for an order that was on time`;
    if (punctual) continue;

    for (const about of new Set(served(aCase))) {
      const [order] = orderOf(about);
      if (!order) {
        yield `${id} closed, and is about nobody who got in touch`;
        continue;
      }
      const heard = textsHeard(order);
      const arrived = (message) =>
        [message, ...copiesOf(message.id)].some(({ text }) => heard.some((words) => words.includes(text)));
      // A chat's line has the topic of its copy. Without a topic a message is a courtesy, such as asking for a rating.
      const said = messagesOf(id).filter((message) => !message.copy_of && isFor(order, message));
      const news = said
        .map((message) => ({ ...message, topic: message.topic ?? copiesOf(message.id)[0]?.topic }))
        .filter(({ topic, channel }) => topic || channel === 'api');
      if (news.length === 0 && (kind !== 'conversation' || said.length === 0))
        yield `${id} closed with no word to the customer of ${about}`;
      for (const message of new Map(news.map((each) => [each.topic, each])).values())
        if (!arrived(message)) yield `${id} closed, and ${message.id} never reached its customer`;

      const named = news.filter(arrived).flatMap(({ text }) => amountsIn(text));
      for (const remedy of remediesOf(id).filter((each) => each.paid_minor > 0 && each.order_id === about)) {
        if (
          !named.includes(sum(remedy.parts)) &&
          !remedy.parts.every(({ amount_minor }) => named.includes(amount_minor))
        )
          yield `${id} closed, and no message named the ${remedy.paid_minor} of ${remedy.id}`;
      }
    }
  }
}
