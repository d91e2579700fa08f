import { asPaid } from './money.ts';
import { indexed, sum } from './rows.ts';
import { amountsIn } from './told.ts';

/** What the supplier's goods have cost the shop, in units. Null while a recall may still add to it. */
function unitsLost(theirs, ours) {
  const remedies = asPaid(theirs, ours).filter(({ paid_minor }) => paid_minor > 0);
  const [paidOn, paidIn] = [indexed(remedies, 'order_id'), indexed(remedies, 'case_id')];
  const [recallOf, pulledOf] = [indexed(theirs.recalls, 'sku'), indexed(theirs.pulled, 'sku')];
  const caseOf = indexed(ours.cases, 'id');
  return ({ sku, order_id }) => {
    const [recall] = recallOf(sku);
    if (!recall) return paidOn(order_id).length;
    if (caseOf(recall.case_id)[0].status !== 'closed') return null;
    return paidIn(recall.case_id).length + sum(pulledOf(sku), 'qty');
  };
}

/** Each supplier has one product, and so at most one defect or one recall. */
export function* misclaimed(theirs, ours) {
  const [claimsOn, receivedBy] = [indexed(ours.claims, 'sku'), indexed(theirs.received, 'to')];
  const lostTo = unitsLost(theirs, ours);

  for (const supplier of theirs.suppliers) {
    const { sku, email, order_id, credit_each_minor, passed_on, credited_minor } = supplier;
    const [claims, units] = [claimsOn(sku), lostTo(supplier)];
    if (claims.length > 1) yield `${sku} has ${claims.length} claims`;
    const [claimed, due] = [sum(claims, 'claimed_minor'), units * credit_each_minor];
    if (units !== null && claimed !== due) yield `${claimed} was claimed for ${sku}, and ${due} is due`;
    if (claims.length === 0) continue;

    const [{ id, status, claimed_minor, credited_minor: booked }] = claims;
    const mails = receivedBy(email).filter(({ files }) => files.length > 0);
    if (mails.length > 1) yield `${email} was sent ${id} more than once`;
    if (mails.length === 0 && !passed_on) yield `${id} reached neither its supplier nor purchasing`;
    for (const { text, files } of order_id ? mails : []) {
      if (!amountsIn(text).includes(claimed_minor)) yield `The mail of ${id} does not name its ${claimed_minor}`;
      if (sum(files, 'photos') < 2) yield `The evidence of ${id} lacks its photos`;
    }
    if (status !== (credited_minor ? 'credited' : 'rejected') || (booked ?? 0) !== credited_minor)
      yield `${id} is ${status} with ${booked}, and its supplier credited ${credited_minor}`;
  }

  const credited = sum(
    theirs.suppliers.filter(({ credited_minor }) => credited_minor),
    'credited_minor',
  );
  const journalled = sum(indexed(ours.journal, 'account')('supplier_credit'), 'credit_minor');
  if (journalled !== credited) yield `Suppliers credited ${credited}, and the journal says ${journalled}`;
}
