import { comesTo } from './due.ts';
import { asPaid } from './money.ts';
import { indexed, sum } from './rows.ts';
import { addressesOf, heardBy } from './told.ts';

const isWarning = (text) => text.includes('we are recalling');

/** Who bought the lot is in the diary. `overpaid` finds a buyer whom both the recall and a till have paid. */
export function* unwarned(theirs, ours) {
  const [caseOf, approvalsOf] = [indexed(ours.cases, 'id'), indexed(ours.approvals, 'case_id')];
  const [remediesOn, receivedBy] = [indexed(asPaid(theirs, ours), 'order_id'), indexed(theirs.received, 'to')];
  const [textsHeard, decisionsOn] = [heardBy(theirs, ours), indexed(theirs.decisions, 'approval_id')];

  for (const { case_id, sku, order_ids } of theirs.recalls) {
    const approvals = approvalsOf(case_id);
    const approved = approvals.some(({ subject, status }) => subject === 'recall' && status === 'approved');
    const refused = approvals
      .filter(
        ({ id, status }) => status === 'rejected' && decisionsOn(id).some(({ decision }) => decision === 'reject'),
      )
      .flatMap(({ entry_remedy_ids }) => entry_remedy_ids);

    for (const order of theirs.orders.filter(({ lines }) => lines[0].sku === sku)) {
      const [affected, warned] = [approved && order_ids.includes(order.id), textsHeard(order).some(isWarning)];
      if (affected && !warned) yield `The buyer of ${order.id} was never warned of ${case_id}`;
      if (warned && !affected) yield `The buyer of ${order.id} was warned, though no approved recall concerns them`;
      // A message whose fate is unknown goes on by the next channel, but never again by the same.
      for (const to of addressesOf(order))
        if (receivedBy(to).filter(({ text }) => isWarning(text)).length > 1) yield `${to} was warned more than once`;

      const [remedies, price] = [remediesOn(order.id), order.lines[0].unit_price_minor];
      const is_due =
        affected && caseOf(case_id)[0].status === 'closed' && !remedies.some(({ id }) => refused.includes(id));
      if (is_due && !comesTo(theirs, order, remedies, price))
        yield `${case_id} closed, and ${order.id} got ${sum(remedies, 'paid_minor')} for recalled goods that cost ${price}`;
    }
  }
}
