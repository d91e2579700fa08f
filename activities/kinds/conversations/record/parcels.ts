import type { CaseEventOf } from '../../../../policy/contracts/events.ts';
import { arrivedPart, type Parcel, parcelOf } from '../../../../policy/conversations/arrival.ts';
import { everyItem, namedLines } from '../../../../policy/conversations/wording.ts';
import type { ClaimedLine, WantedItem } from '../../../../policy/ledger/claims.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { formatMoney, fromThousandths } from '../../../../policy/money.ts';
import { conflict, refuseField, refuseFields } from '../../../../policy/refusal.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import { approvalsOfCase, reasonsOf } from '../../../core/cases/approval-rows.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { findSplitUnit } from '../../../core/ledger/pricing.ts';
import { getRemedy, narrowRemedy, updateRemedy } from '../../../core/ledger/remedies.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { restock } from '../../../core/shop/stock.ts';
import { takerOf } from '../../../core/shop/systems.ts';
import { announce } from './answers.ts';
import { type ConversationScope, stateOf, withConversation } from './state.ts';
import { noteProgress, type WriteRow, writesOf } from './writes.ts';

// What staff report about a conversation's returns. Each takes effect as it is recorded.

type Contents = Pick<CaseEventOf<'arrived'>, 'items' | 'sku'>;

export const awaitsParcel = ({ plan, progress }: WriteRow): boolean =>
  Boolean(plan.awaits_parcel && !progress.arrived && !progress.waived_by);
export const awaitsDifference = ({ plan, progress }: WriteRow): boolean =>
  (plan.supplies?.difference_minor ?? 0) > 0 && !progress.difference_paid;

export const receiveParcel = (scope: CaseScope, { items, sku, order_id }: CaseEventOf<'arrived'>): Promise<string> =>
  withConversation(async (scope) => {
    const underway = scope.case.outcome === null ? await writesOf(scope, 'underway') : [];
    const expected: [WriteRow, RemedyRow][] = [];
    for (const write of underway.filter(awaitsParcel)) {
      const remedy = write.remedy_id === null ? null : await getRemedy(scope.trx, write.remedy_id);
      if (remedy?.status === 'reserved' && (order_id ?? remedy.order_id) === remedy.order_id)
        expected.push([write, remedy]);
    }
    if (expected.length === 0) return receiveUnawaited(scope, { items, sku });
    refuseIfAmbiguous(expected, { items, sku });
    for (const [, remedy] of expected) await refuseSplitUnits(scope, remedy, items ?? []);

    const announced = expected.flatMap(([, remedy]) => remedy.claim.lines);
    let parcel = parcelOf(items ?? announced.filter((line) => !sku || line.sku === sku));
    const [was_empty, goods] = [isEmpty(parcel), inWords(parcel)];
    for (const [write, remedy] of expected) parcel = await unpack(scope, write, remedy, parcel);
    const incomplete = expected.some(([{ progress }]) => progress.received && !progress.arrived);
    if (was_empty || incomplete || !isEmpty(parcel))
      await assignTask(scope, phrase('parcel_differs', { goods }), { role: 'specialist' });
    return 'A parcel arrived';
  })(scope);

async function refuseSplitUnits({ trx, tenant }: CaseScope, { order_id }: RemedyRow, items: readonly WantedItem[]) {
  const problem = await findSplitUnit(trx, tenant.id, await lockLedger(trx, tenant.id, order_id), items);
  if (problem) throw refuseFields([problem]);
}

/** One parcel must never pay for the goods of another that is still to come. */
function refuseIfAmbiguous(expected: [WriteRow, RemedyRow][], { items, sku }: Contents): void {
  const holding = (wanted?: string | null) =>
    expected.filter(([, { claim }]) => !wanted || claim.lines.some((line) => line.sku === wanted));
  // Goods of one order that were agreed to in one yes travel together.
  const parcels = new Set(holding(sku).map(([write]) => `${write.order_id} ${write.consent_id ?? write.id}`));
  if (!items && parcels.size > 1)
    throw refuseField('items', 'several parcels are expected, so say what is in this one');
  for (const [found, units] of parcelOf(items ?? [])) {
    const remedies = holding(found).map(([, remedy]) => remedy);
    const announced = parcelOf(remedies.flatMap(({ claim }) => claim.lines)).get(found) ?? 0;
    if (units > 0 && units < announced && new Set(remedies.map(({ order_id }) => order_id)).size > 1)
      throw refuseField('order_id', `${found} is expected for several orders, so say which this parcel is for`);
  }
}

/** Only goods that were made good ahead of their parcel need nobody. The rest of a split return is not among them. */
async function receiveUnawaited(scope: ConversationScope, { items, sku }: Contents) {
  const writes = (await writesOf(scope)).filter(({ status }) => status !== 'proposed' && status !== 'withdrawn');
  if (stateOf(scope).labels.length === 0 && !writes.some(({ progress }) => progress.arrived))
    throw conflict('No parcel is expected for this case');

  const announced: ClaimedLine[] = [];
  const made_good: [WriteRow, RemedyRow][] = [];
  for (const write of writes) {
    const { plan, progress, remedy_id } = write;
    if (remedy_id === null || !plan.claim || plan.only_unshipped) continue;
    announced.push(...plan.claim.lines);
    const remedy = await getRemedy(scope.trx, remedy_id);
    if (!progress.arrived && remedy.status !== 'released') made_good.push([write, remedy]);
  }
  const parcel = parcelOf(items ?? announced.filter((line) => !sku || line.sku === sku));
  let uncovered = parcel;
  for (const [write, remedy] of made_good) {
    const { complete, rest } = arrivedPart(remedy.claim, uncovered);
    if (complete) await restockReturned(scope, write, remedy);
    uncovered = rest;
  }
  if (isEmpty(parcel) || !isEmpty(uncovered))
    await assignTask(scope, phrase('parcel_not_covered', { goods: items || sku ? inWords(parcel) : 'not counted' }), {
      role: 'specialist',
    });
  return 'A parcel arrived, and no refund was waiting for it';
}

/** For goods that have come back. Only unworn, sound ones go on sale again. Safe to repeat. */
export async function restockReturned(scope: CaseScope, { plan: { returning } }: WriteRow, remedy: RemedyRow) {
  if (returning?.condition !== 'unworn' || returning.defect || !takerOf(scope, 'restock')) return;
  const { order } = await lockLedger(scope.trx, scope.tenant.id, remedy.order_id);
  await restock(scope, remedy, scope.tenant.policy.conversations.return_location_id ?? order.location_id);
}

const isEmpty = (parcel: Parcel) => [...parcel.values()].every((units) => units === 0);

const inWords = (parcel: Parcel) =>
  [...parcel].flatMap(([sku, units]) => (units > 0 ? `${fromThousandths(units)} × ${sku}` : [])).join(', ') ||
  'nothing';

/** Takes the write's goods out of the parcel. A refund shrinks to what is there; an exchange waits for the rest. */
async function unpack(scope: ConversationScope, write: WriteRow, remedy: RemedyRow, parcel: Parcel): Promise<Parcel> {
  const { claim, complete, rest } = arrivedPart(remedy.claim, parcel);
  if (claim.lines.length === 0) return rest;
  const { order } = await lockLedger(scope.trx, scope.tenant.id, remedy.order_id);

  if (remedy.kind === 'exchange') {
    const received = [...(write.progress.received ?? []), ...claim.lines.map(({ sku, qty }) => ({ sku, qty }))];
    const arrived = arrivedPart(remedy.claim, parcelOf(received)).complete;
    await noteProgress(scope, write, { received, arrived });
    await updateRemedy(scope.trx, remedy, { owed: true });
    return rest;
  }

  // We have the goods now, so no rejection or silence may release their price.
  const owed = await updateRemedy(scope.trx, complete ? remedy : await narrowRemedy(scope, remedy, claim), {
    owed: true,
  });
  await noteProgress(scope, write, { arrived: true });
  if (!complete) announce(scope, phrase('parcel_short', { goods: everyItem(namedLines(order, claim)) }));

  const approvals = await approvalsOfCase(scope.trx, scope.case.id);
  const pending = approvals.find(({ status, remedy_id }) => status === 'pending' && remedy_id === remedy.id);
  if (pending) {
    const reasons = reasonsOf(pending);
    await requestApproval(scope, {
      subject: 'remedy',
      reasons,
      remedy: owed,
      brief: { items: namedLines(order, claim) },
    });
  }
  return rest;
}

/** Staff have taken the oldest price difference that is due. */
export async function receiveDifference(scope: CaseScope, { payment }: CaseEventOf<'collected'>): Promise<string> {
  const underway = scope.case.outcome === null ? await writesOf(scope, 'underway') : [];
  const write = underway.find((candidate) => awaitsDifference(candidate) && !awaitsParcel(candidate));
  if (!write?.plan.supplies || write.order_id === null) throw conflict('No price difference is due on this case');
  const { order } = await lockLedger(scope.trx, scope.tenant.id, write.order_id);
  if (write.plan.only_unshipped && order.status !== 'placed')
    throw conflict(`The order is ${order.status}, so its items can no longer change`);
  await noteProgress(scope, write, { difference_paid: payment ?? { method: 'other' } });
  return `Collected ${formatMoney(write.plan.supplies.difference_minor, order.currency)}`;
}
