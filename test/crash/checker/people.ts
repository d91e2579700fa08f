import { asPaid } from './money.ts';
import { indexed, sum } from './rows.ts';

/** The staff for whom an open case waits. They must have the role, and Slack must be showing them its buttons. */
export function awaitedBy(theirs, ours) {
  const approvalsOf = indexed(ours.approvals, 'case_id');
  const cards = new Set(theirs.cards);
  return ({ id }) =>
    approvalsOf(id)
      .filter((approval) => approval.status === 'pending' && cards.has(approval.id))
      .flatMap(({ roles }) => Object.keys(theirs.staff).filter((name) => roles.includes(theirs.staff[name].role)));
}

export function* forgotten(theirs, ours) {
  const [caseOf, eventsOf] = [indexed(ours.cases, 'id'), indexed(ours.events, 'case_id')];
  for (const { id } of theirs.cases) if (caseOf(id).length === 0) yield `${id} was acknowledged, and is not on record`;
  for (const { case_id, event_id } of theirs.events)
    if (!eventsOf(case_id).some((event) => event.event_id === event_id))
      yield `The event ${event_id} of ${case_id} was acknowledged, and is not on record`;

  const approvalOf = indexed(ours.approvals, 'id');
  for (const { approval_id, by, decision } of theirs.decisions.filter(({ acknowledged }) => acknowledged)) {
    const [{ status, decided_by } = {}] = approvalOf(approval_id);
    if (decided_by !== by || status !== (decision === 'approve' ? 'approved' : 'rejected'))
      yield `${by}'s decision on ${approval_id} was acknowledged, and it is ${status}`;
  }
  for (const id of theirs.clicked)
    if ((approvalOf(id)[0]?.status ?? 'pending') === 'pending')
      yield `A click on ${id} was acknowledged, and decided nothing`;

  const [sentFrom, takenFrom] = [indexed(theirs.texts, 'phone'), indexed(ours.inbox, 'phone')];
  for (const phone of new Set<string>(theirs.texts.map((text) => text.phone))) {
    const [sent, taken] = [sentFrom(phone).length, takenFrom(phone).filter(({ status }) => status !== 'new').length];
    if (taken !== sent) yield `${phone} sent ${sent} text messages, and ${taken} were taken up`;
  }

  const issueOf = indexed(ours.issues, 'id');
  for (const id of theirs.issues) {
    const [issue] = issueOf(id);
    if (!issue?.case_id) yield `The issue ${id} was acknowledged, and no batch took it`;
    else if (issue.status === 'approved' && caseOf(issue.case_id)[0].status === 'closed')
      yield `The issue ${id} was approved, and its batch closed without making it good`;
  }

  const awaited = awaitedBy(theirs, ours);
  for (const aCase of ours.cases) {
    const { id, status, waiting_for, handled_seq, last_seq } = aCase;
    if (handled_seq < last_seq || status === 'running') yield `${id} stopped at event ${handled_seq} of ${last_seq}`;
    else if (status === 'closed') continue;
    else if (awaited(aCase).length === 0) yield `${id} waits for ${waiting_for}, and nobody has been asked`;
    else if (!ours.running.includes(id)) yield `${id} waits without a workflow`;
  }
}

/** In minor units, however the locale groups digits. */
const amountsIn = (text) =>
  [...text.matchAll(/[€$₹]\s?(\d[\d.,]*\d|\d)/g)].map(
    ([, digits]) => Number(digits.replaceAll(/\D/g, '')) * (/[.,]\d\d$/.test(digits) ? 1 : 100),
  );

export function* untold(theirs, ours) {
  const [messagesOf, receivedBy] = [indexed(ours.messages, 'case_id'), indexed(theirs.received, 'phone')];
  const [orderOf, visitsAbout] = [indexed(theirs.orders, 'id'), indexed(theirs.told_in_person, 'case_id')];
  const [remediesOf, issuesOf] = [indexed(asPaid(theirs, ours), 'case_id'), indexed(ours.issues, 'case_id')];

  for (const { id, kind, order_id, outcome, chat_id } of ours.cases.filter(({ status }) => status === 'closed')) {
    if (kind === 'sweep') continue;
    const punctual = kind === 'late_order' && orderOf(order_id)[0].fate === 'on time';
    if (punctual !== (outcome === 'on_time')) yield `${id} ended as ${outcome}, and its order did not`;
    if (punctual && messagesOf(id).length + remediesOf(id).length > 0)
      yield `${id} made up for an order that was on time`;
    if (punctual) continue;
    const batch = kind === 'issue_batch';
    const at_the_counter = theirs.collected.some(({ case_id }) => case_id === id);
    const order_ids = batch
      ? issuesOf(id)
          .filter(({ status }) => status !== 'open')
          .map((issue) => issue.order_id)
      : [order_id];

    for (const about of new Set<string>(order_ids)) {
      const visited = visitsAbout(id).some((visit) => !batch || visit.order_id === about);
      const arrived = ({ channel, phone, text, passed_on }) =>
        (kind === 'conversation' && channel === 'api') ||
        (channel === 'api' && chat_id && messagesOf(chat_id).some((line) => line.text.includes(text))) ||
        ((visited || at_the_counter) && passed_on) ||
        receivedBy(phone).some((sms) => sms.text.startsWith(text));
      // Without a topic a message is a courtesy, except that every line of a conversation is meant to be read.
      const news = messagesOf(id).filter(
        ({ phone, topic }) => kind === 'conversation' || (topic && phone === orderOf(about)[0].phone),
      );
      if (news.length === 0) yield `${id} closed with no word to the customer of ${about}`;
      for (const message of new Map(news.map((each) => [each.topic, each])).values())
        if (!arrived(message)) yield `${id} closed, and ${message.id} never reached its customer`;

      const named = news.filter(arrived).flatMap(({ text }) => amountsIn(text));
      for (const remedy of remediesOf(id).filter(
        (each) => each.paid_minor > 0 && (!batch || each.order_id === about),
      )) {
        if (
          !named.includes(sum(remedy.parts)) &&
          !remedy.parts.every(({ amount_minor }) => named.includes(amount_minor))
        )
          yield `${id} closed, and no message named the ${remedy.paid_minor} of ${remedy.id}`;
      }
    }
  }
}
