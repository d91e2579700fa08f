import { indexed, sum } from './rows.ts';

const isLive = ({ status }) => status === 'in_transit' || status === 'ready';
const isTaken = ({ status }) => status === 'taken';

export function* oversold(theirs, ours) {
  const [holdsOn, holdsOf] = [indexed(ours.holds, 'sku'), indexed(ours.holds, 'case_id')];
  const [countOf, approvalsOf] = [indexed(ours.stock, 'sku'), indexed(ours.approvals, 'case_id')];
  const approved = ({ case_id }) => approvalsOf(case_id).some(({ status }) => status === 'approved');
  const pulledOf = indexed(theirs.pulled.filter(approved), 'sku');

  for (const { sku, worn_in, ...stock } of theirs.stock) {
    const received = stock.received + (approved({ case_id: worn_in }) ? 1 : 0);
    const [taken, held] = [isTaken, isLive].map((is) => sum(holdsOn(sku).filter(is), 'qty'));
    if (taken + held > received) yield `${taken + held} × ${sku} went to customers, and there were ${received}`;
    const [expected, on_hand] = [received - taken - sum(pulledOf(sku), 'qty'), sum(countOf(sku), 'on_hand')];
    if (on_hand !== expected) yield `${sku} should have ${expected} on hand, and has ${on_hand}`;
  }

  for (const { case_id, sku } of theirs.collected)
    if (!holdsOf(case_id).some(isTaken)) yield `${sku} was collected in ${case_id}, and never left the stock`;
  for (const { id, substitute_sku } of ours.cases)
    if (substitute_sku && !holdsOf(id).some(({ sku }) => sku === substitute_sku))
      yield `${id} promised ${substitute_sku} without holding it`;
}

export function* leftHeld(_theirs, ours) {
  const live = ours.holds.filter(isLive);
  const [caseOf, liveOn] = [indexed(ours.cases, 'id'), indexed(live, 'sku')];
  for (const { id, case_id } of live) if (caseOf(case_id)[0].status === 'closed') yield `${id} outlives its case`;
  for (const { sku, held } of ours.stock)
    if (held !== sum(liveOn(sku), 'qty')) yield `${sku} has ${held} held, and holds for ${sum(liveOn(sku), 'qty')}`;
}
