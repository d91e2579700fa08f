import { indexed, sum } from './rows.ts';

const isRefund = ({ kind, status }) => status === 'settled' && kind !== 'goodwill';

/** What the drawer rounds this order's cash to. */
export const cashStep = (theirs, { tenant_id, payments }) =>
  (payments.some(({ method }) => method === 'cash') && theirs.tenants[tenant_id].cash_step_minor) || 1;

/** Whether what was paid is `due`, as it stands or with its cash part rounded. */
export function comesTo(theirs, order, remedies, due) {
  const parts = remedies.flatMap((remedy) => remedy.parts);
  const [paid, cash] = [sum(parts), sum(parts.filter((part) => theirs.cash.includes(part)))];
  const step = order ? cashStep(theirs, order) : 1;
  return paid === due || cash === Math.round((due - (paid - cash)) / step) * step;
}

/** A remedy's amount is our own figure. Here the prices are the till's. `remedies` are as they were paid. */
export function* shortOfDue(theirs, ours, remedies) {
  const [orderOf, productOf] = [indexed(theirs.orders, 'id'), indexed(theirs.stock, 'sku')];
  const [refundsOf, refundsOn] = ['case_id', 'order_id'].map((field) => indexed(remedies.filter(isRefund), field));
  const [decisionsOn, approvalsOf] = [indexed(theirs.decisions, 'approval_id'), indexed(ours.approvals, 'case_id')];
  const casesOn = indexed(ours.cases, 'order_id');

  for (const { id, order_id, status, outcome, substitute_sku, child_ids = [] } of ours.cases) {
    if (status !== 'closed') continue;
    const family = [id, ...child_ids];
    const refunds = family.flatMap(refundsOf);
    const paid = sum(refunds, 'paid_minor');
    const [order] = orderOf(refunds[0]?.order_id ?? order_id);

    const refused = family.flatMap(approvalsOf).some((approval) => ['rejected', 'expired'].includes(approval.status));
    if (['refunded', 'store_credit', 'skipped'].includes(outcome) || (theirs.agreed.includes(id) && !refused)) {
      const price = order?.lines.find(({ sku }) => sku === refunds[0]?.lines[0]?.sku)?.unit_price_minor;
      const lowered = refunds.flatMap(({ approval_id }) => decisionsOn(approval_id));
      const due = [price, ...lowered.map(({ amount_minor }) => amount_minor)];
      if (!due.some((amount) => comesTo(theirs, order, refunds, amount)))
        yield `${id} ended as ${outcome} with ${paid} paid, for goods that cost ${price}`;
    }

    const reviewed = refunds.some(({ approval_id }) => approval_id !== null);
    if (outcome === 'refunded' && !reviewed && order?.quoted_minor !== undefined && paid !== order.quoted_minor)
      yield `${id} paid ${paid}, and the portal showed ${order.quoted_minor}`;

    if (outcome === 'swapped') {
      const saved = Math.max(0, order.short.unit_price_minor - productOf(substitute_sku)[0].price_minor);
      if (paid !== saved) yield `${id} paid ${paid} for a substitute that costs ${saved} less`;
    }
  }

  for (const { id, fate, payments } of theirs.orders) {
    if (fate !== 'stopped' || casesOn(id).some(({ status }) => status !== 'closed')) continue;
    const collected = sum(payments.filter(({ method }) => method !== 'cash_on_delivery'));
    const back = sum(refundsOn(id).flatMap(({ parts }) => parts.filter(({ paid_by }) => paid_by !== 'door')));
    if (back !== collected) yield `${id} was stopped with ${collected} collected, and ${back} went back`;
  }
}
