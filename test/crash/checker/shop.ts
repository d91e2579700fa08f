import { indexed, sum } from './rows.ts';

const ENDS_HOLD = ['take_hold', 'release_hold'];

/** Holds the connected shop's own journal against our operations, and against what happened at its tills. */
export function* outOfStep(theirs, ours) {
  // Its refunds are among the providers'. A person's new try after a refusal has a suffix to its key.
  const done = theirs.shop_journal
    .filter(({ tool }) => tool !== 'post_refund')
    .map((entry) => ({ ...entry, operation_id: entry.idempotency_key.replace(/-try-\d+$/, '') }));
  const [doneFor, operationOf] = [indexed(done, 'operation_id'), indexed(ours.operations, 'id')];
  for (const { tool, idempotency_key, operation_id } of done)
    if (operationOf(operation_id).length === 0)
      yield `The shop did ${tool} under ${idempotency_key}, which is no operation of ours`;
  for (const { id, status } of ours.operations) {
    const times = doneFor(id).length;
    if (status !== 'applied' && status !== 'declined') yield `${id} is still ${status}`;
    else if (times !== Number(status === 'applied')) yield `${id} is ${status}, and the shop did it ${times} times`;
  }

  const [doneOn, remediesOn] = [indexed(done, 'order_id'), indexed(ours.remedies, 'order_id')];
  for (const { id, tenant_id, lines, worn } of theirs.orders) {
    if (!theirs.tenants[tenant_id].connected) continue;
    const restocked = indexed(
      doneOn(id).flatMap((entry) => (entry.tool === 'restock' ? entry.lines : [])),
      'sku',
    );
    const taken_back = indexed(
      remediesOn(id).flatMap((remedy) => (remedy.status === 'settled' && !worn ? remedy.lines : [])),
      'sku',
    );
    for (const { sku } of lines) {
      const [there, due] = [sum(restocked(sku), 'qty'), sum(taken_back(sku), 'qty')];
      if (there !== due) yield `${due} × ${sku} of ${id} came back fit to sell, and the shop restocked ${there}`;
    }
  }

  const [doneTo, holdsOn] = [indexed(done, 'sku'), indexed(ours.holds, 'sku')];
  const collectedOf = indexed(theirs.collected, 'sku');
  for (const { sku, received, available } of theirs.shop_stock) {
    const count = (...tools) => doneTo(sku).filter(({ tool }) => tools.includes(tool)).length;
    const [collected, open] = [collectedOf(sku).length, count('place_hold') - count(...ENDS_HOLD)];
    const live = holdsOn(sku).filter(({ status }) => status === 'in_transit' || status === 'ready').length;
    if (count('take_hold') !== collected)
      yield `${collected} × ${sku} were collected, and the shop gave out ${count('take_hold')}`;
    if (open !== live) yield `The shop holds ${open} × ${sku}, and we hold ${live}`;
    if (available !== received - collected - live)
      yield `The shop should have ${received - collected - live} × ${sku} for sale, and has ${available}`;
  }
}
