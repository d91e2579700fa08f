import { cashStep, shortOfDue } from './due.ts';
import { indexed, sum } from './rows.ts';

const left = ({ status }) => status !== 'failed';
const atProvider = ({ paid_by }) => !['books', 'person', 'door'].includes(paid_by);

/** Each remedy with `paid_minor`: what its customer really got, by the providers' books, the tills and the balances. */
export function asPaid(theirs, ours) {
  const attemptsOf = indexed(ours.attempts, 'remedy_id');
  const refundsUnder = indexed(theirs.refunds.filter(left), 'key');
  const creditsUnder = indexed(ours.credits, 'key');
  const cashFor = indexed(theirs.cash, 'remedy_id');
  return ours.remedies.map((remedy) => {
    const attempts = attemptsOf(remedy.id);
    const parts = [
      ...attempts.flatMap(({ id }) => [...refundsUnder(id), ...creditsUnder(id)]),
      ...cashFor(remedy.id),
      // Cash on delivery that was never asked for. `lost` holds it against the order.
      ...attempts.filter(({ paid_by, status }) => paid_by === 'door' && status === 'settled'),
    ];
    return { ...remedy, parts, paid_minor: sum(parts) };
  });
}

export function* doubled(theirs, ours) {
  const attemptOf = indexed(ours.attempts, 'id');
  for (const { id, key, amount_minor, payment_ref } of theirs.refunds.filter(left)) {
    const [attempt] = attemptOf(key);
    if (!attempt) yield `${id} refunded ${amount_minor} of ${payment_ref}, and is no attempt of ours`;
    else if (attempt.status === 'failed') yield `${id} was paid, and we take ${key} for failed and still owed`;
  }
  for (const { key, amount_minor } of ours.credits)
    if (amount_minor > 0 && attemptOf(key).length === 0) yield `A credit of ${amount_minor} is no attempt of ours`;
  for (const { id, amount_minor, paid_minor } of asPaid(theirs, ours))
    if (paid_minor > amount_minor) yield `${id} is for ${amount_minor}, and ${paid_minor} was paid`;
}

export function* lost(theirs, ours) {
  const refundsUnder = indexed(theirs.refunds, 'key');
  for (const { id, status, amount_minor, payment_ref } of ours.attempts.filter(atProvider)) {
    const arrived = (refund) =>
      refund.status === 'succeeded' && refund.amount_minor === amount_minor && refund.payment_ref === payment_ref;
    if (status === 'settled' && !refundsUnder(id).some(arrived))
      yield `${id} is settled, and its provider has not paid it`;
    if (status !== 'settled' && status !== 'failed') yield `${id} is still ${status}`;
  }

  const caseOf = indexed(ours.cases, 'id');
  const remedies = asPaid(theirs, ours);
  for (const { id, case_id, status, owed, amount_minor, paid_minor, approval_id } of remedies) {
    const over = status === 'settled' || (caseOf(case_id)[0].status === 'closed' && status !== 'released');
    if (over && paid_minor < amount_minor) yield `${id} is over, with ${paid_minor} of ${amount_minor} paid`;
    if (status === 'released' && owed && approval_id !== null) yield `${id} was owed and approved, and was released`;
  }

  const [remediesOn, amendmentsOf] = [indexed(remedies, 'order_id'), indexed(ours.amendments, 'order_id')];
  for (const { id } of theirs.orders) {
    const at_door = sum(remediesOn(id).flatMap(({ parts }) => parts.filter(({ paid_by }) => paid_by === 'door')));
    const waived = sum(amendmentsOf(id), 'waived_minor');
    if (at_door !== waived) yield `${id} was refunded ${at_door} at the door, and its rider asks for ${waived} less`;
  }
  yield* shortOfDue(theirs, ours, remedies);
}

export function* unauthorised(theirs, ours) {
  const [caseOf, approvalOf] = [indexed(ours.cases, 'id'), indexed(ours.approvals, 'id')];
  const decisionsOn = indexed(theirs.decisions, 'approval_id');
  const paid = asPaid(theirs, ours).filter(({ paid_minor }) => paid_minor > 0);

  for (const { id, case_id, approval_id } of paid) {
    const [{ kind, chat_id }] = caseOf(case_id);
    if ((kind === 'conversation' || chat_id) && !theirs.agreed.includes(chat_id ?? case_id))
      yield `${id} was paid without the customer's yes`;
    if (approval_id === null && kind !== 'return' && kind !== 'conversation') yield `${id} was paid without a person`;
  }

  const paidUnder = indexed(paid, 'approval_id');
  for (const approval_id of new Set<string>(paid.flatMap((remedy) => remedy.approval_id ?? []))) {
    const [{ decided_by, remedy_id, entry_remedy_ids }] = approvalOf(approval_id);
    const decisions = decisionsOn(approval_id);
    const given = decisions.find(({ by, decision }) => by === decided_by && decision === 'approve');
    const total = sum(paidUnder(approval_id));
    if (!given || decisions.some(({ decision, acknowledged }) => decision === 'reject' && acknowledged))
      yield `${total} was paid under ${approval_id}, which nobody approved`;
    else if (total > given.amount_minor)
      yield `${total} was paid under ${approval_id}, which allowed ${given.amount_minor}`;
    for (const { id } of paidUnder(approval_id))
      if (id !== remedy_id && !entry_remedy_ids.includes(id)) yield `${id} is not what ${approval_id} was about`;
  }

  for (const { id, status, decided_by } of ours.approvals)
    if (
      status === 'approved' &&
      !decisionsOn(id).some(({ by, decision }) => by === decided_by && decision === 'approve')
    )
      yield `${id} stands as approved by ${decided_by}, who never said so`;
  for (const { order_id, absorbed_minor, approval_id } of ours.amendments)
    if (absorbed_minor && approvalOf(approval_id)[0]?.status !== 'approved')
      yield `${absorbed_minor} was absorbed on ${order_id} without an approval`;

  const byPolicyOn = indexed(paidUnder(null), 'order_id');
  // A person who confirms a defect leaves its amount to the cap.
  const confirmed = ours.approvals.filter(({ subject, status }) => subject === 'defect' && status === 'approved');
  for (const { id, tenant_id, needs_person } of theirs.orders) {
    const is_unseen =
      needs_person && !byPolicyOn(id).every((remedy) => confirmed.some(({ remedy_id }) => remedy_id === remedy.id));
    const [total, limit] = [sum(byPolicyOn(id)), is_unseen ? 0 : theirs.tenants[tenant_id].cap_minor];
    if (total > limit) yield `${total} was paid on ${id} without a person, where policy allows ${limit}`;
  }
}

export function* overpaid(theirs, ours) {
  const remediesOn = indexed(asPaid(theirs, ours), 'order_id');
  const attemptOf = indexed(ours.attempts, 'id');
  const strays = theirs.refunds.filter((refund) => left(refund) && attemptOf(refund.key).length === 0);
  const straysOf = indexed(strays, 'payment_ref');

  for (const { id, tenant_id, lines, payments, claimed } of theirs.orders) {
    const remedies = remediesOn(id).filter(({ kind }) => kind !== 'goodwill');
    const paid = sum(remedies, 'paid_minor') + sum(payments.flatMap(({ provider_ref }) => straysOf(provider_ref)));
    const most = (price) => price + Math.floor(cashStep(theirs, { tenant_id, payments }) / 2);
    const due = lines.reduce(
      (total, { sku, unit_price_minor }) => total + (claimed[sku] ?? 0) * most(unit_price_minor),
      0,
    );
    if (paid > due) yield `${id} got ${paid} back, and all the goods that anyone asked about cost ${due}`;

    const goodwill = sum(remediesOn(id), 'paid_minor') - sum(remedies, 'paid_minor');
    if (goodwill > theirs.tenants[tenant_id].goodwill_limit_minor) yield `${id} got ${goodwill} in goodwill`;

    const madeGood = indexed(
      remedies.filter(({ status }) => status !== 'released').flatMap((remedy) => remedy.lines),
      'line_id',
    );
    for (const { line_id, sku, qty } of lines) {
      const units = sum(madeGood(line_id), 'qty');
      if (units > qty) yield `${id} had ${qty} × ${sku}, and ${units} were made good`;
    }
  }
}
