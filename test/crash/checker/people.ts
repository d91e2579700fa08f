import { indexed } from './rows.ts';

/** The staff for whom an open case waits. They must have the role, and Slack must be showing them its buttons. */
export function awaitedBy(theirs, ours) {
  const approvalsOf = indexed(ours.approvals, 'case_id');
  const cards = new Set(theirs.cards);
  // A chat waits for the approval of the return that it opened.
  return ({ id, child_ids = [] }) =>
    [id, ...child_ids]
      .flatMap(approvalsOf)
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

  const [sentFrom, takenFrom] = [indexed(theirs.written, 'sender'), indexed(ours.inbox, 'sender')];
  for (const sender of new Set<string>(theirs.written.map((message) => message.sender))) {
    const [sent, taken] = [sentFrom(sender).length, takenFrom(sender).filter(({ status }) => status !== 'new').length];
    if (taken !== sent) yield `${sender} sent ${sent} messages, and ${taken} were taken up`;
  }
  for (const { case_id, file_id } of theirs.photos)
    if (!caseOf(case_id)[0]?.photo_file_ids.includes(file_id))
      yield `The photo ${file_id} was acknowledged, and is not on ${case_id}`;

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
