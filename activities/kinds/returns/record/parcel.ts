import { referenceOf } from '../../../../policy/case-protocol.ts';
import type { CaseEventOf } from '../../../../policy/contracts/events.ts';
import type { CountedGoods } from '../../../../policy/contracts/goods.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import type { Ledger } from '../../../../policy/ledger/accounts.ts';
import type { ClaimedLine } from '../../../../policy/ledger/claims.ts';
import { LIMITS } from '../../../../policy/limits.ts';
import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { phrase, type Phrase } from '../../../../policy/messages/render.ts';
import { conflict, forbidden, refuseField, refuseFields } from '../../../../policy/refusal.ts';
import { countInWords, sortOut } from '../../../../policy/returns/arrival.ts';
import { type ReturnMethod, returnRequest } from '../../../../policy/returns/contracts.ts';
import { type Item, itemsOf } from '../../../../policy/returns/items.ts';
import { NO_TERMS } from '../../../../policy/returns/terms.ts';
import { worksAt } from '../../../../policy/staff/permissions.ts';
import { endUnanswered } from '../../../core/approvals/requests.ts';
import { approvalsOfCase, getApproval, updatePendingApproval } from '../../../core/cases/approval-rows.ts';
import { filePdf } from '../../../core/cases/documents.ts';
import { readFiles, requireFiles } from '../../../core/cases/files.ts';
import { audit, type CaseRow, type CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { findSplitUnit } from '../../../core/ledger/pricing.ts';
import { getRemedy, remediesOfCase, updateRemedy } from '../../../core/ledger/remedies.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { assignTask, endTasks } from '../../../core/outbox/tasks.ts';
import { lastDayToSend } from '../../../core/parcels/labels.ts';
import { requireLocation } from '../../../core/retail/locations.ts';
import { releaseHolds } from '../../../core/shop/release-holds.ts';
import { cancelCase } from '../../../core/steps/cancel.ts';
import { priceReturn } from './find-sale.ts';
import { bookReceived, quarantineStrays } from './goods.ts';
import { namedItems } from './named-items.ts';
import { openReturnCase } from './open.ts';
import { requestOf, stateOf, updateState } from './state.ts';
import { announcedAt, liveItems } from './wish.ts';

// What is reported about a return that was announced. Each takes effect as it is recorded.

/** What was announced and has not come. */
export const outstanding = (of: { case: CaseRow }): Item[] =>
  stateOf(of).method === 'in_hand' ? [] : sortOut(itemsOf(requestOf(of)), stateOf(of).received).over;

/** Whether the customer has yet to hand the goods to us or to a carrier. */
export function expectsParcel(of: { case: CaseRow }): boolean {
  const { method, counted, terms } = stateOf(of);
  return method !== 'in_hand' && !counted && !terms?.keep_item && of.case.outcome === null;
}

/** Where the staff member stands, as far as they say or we know. */
export async function receivingLocation(
  scope: CaseScope,
  staff: Staff | undefined,
  named: string | null | undefined,
  usual: string,
): Promise<string> {
  const own = staff?.location_ids;
  const [only, another] = own ?? [];
  if (!named && own && another && !own.includes(usual))
    throw refuseField('location_id', 'say where the parcel was received');
  const location_id = named ?? (only && !own?.includes(usual) ? only : usual);
  await requireLocation(scope.trx, scope.tenant.id, location_id);
  if (staff && !worksAt(staff, location_id)) throw forbidden(`You do not work at ${location_id}`);
  return location_id;
}

export async function receiveParcel(
  scope: CaseScope,
  event: Omit<CaseEventOf<'arrived'>, 'event_id'>,
  staff?: Staff,
): Promise<string> {
  const { trx, tenant, case: aCase } = scope;
  if (aCase.order_id === null) throw conflict('The sale of this return has yet to be found');
  if (event.order_id && event.order_id !== aCase.order_id)
    throw refuseField('order_id', 'this return is for another order');
  const location_id = await receivingLocation(scope, staff, event.location_id, requestOf(scope).location_id);
  const { received, counted, accepted, awaits_goods } = stateOf(scope);
  const expected = outstanding(scope);
  if (!event.items && expected.length === 0) throw conflict('All that was announced has arrived');
  if (!event.items && counted) throw refuseField('items', 'a parcel has come before, so say what is in this one');
  const goods: CountedGoods[] =
    event.items ?? expected.filter(({ sku }) => sku === (event.sku ?? sku)).map(({ sku, qty }) => ({ sku, qty }));
  const ledger = await lockLedger(trx, tenant.id, aCase.order_id);
  const split = await findSplitUnit(trx, tenant.id, ledger, goods);
  if (split) throw refuseFields([split]);
  await addEvidence(scope, event.photo_file_ids ?? []);
  aCase.other_location_ids = [...new Set([...aCase.other_location_ids, location_id])];

  const { among: announced, over: strays } = sortOut(goods, expected);
  const { among: own, over: late } =
    counted || aCase.outcome !== null ? sortOut(announced, await stillCovered(scope)) : { among: announced, over: [] };
  const here = own.map((each) => ({ ...each, location_id, booked: false }));
  const followed = late.length > 0 && (await openForLateParcel(scope, ledger, late, location_id));
  const passed_on = followed ? late.map((each) => ({ ...each, location_id, booked: true })) : [];
  updateState(scope, { received: [...received, ...here, ...passed_on] });

  // A refund shrinks to what is there. An exchange needs all of its goods.
  const exchanged = liveItems(scope).filter(({ resolution }) => resolution === 'exchange');
  const is_enough = here.length > 0 && sortOut(exchanged, stateOf(scope).received).over.length === 0;
  if (is_enough) await endTheWait(scope);
  if (aCase.outcome !== null || (accepted && !awaits_goods)) await bookReceived(scope);

  const uncovered = [...strays, ...(followed ? [] : late)];
  await quarantineStrays(scope, uncovered, location_id);
  if (uncovered.length > 0)
    await assignTask(scope, phrase('parcel_to_quarantine', { goods: countInWords(uncovered) }), { role: 'specialist' });
  else if (!is_enough && !followed)
    await assignTask(scope, phrase('parcel_differs', { goods: countInWords(goods) }), { role: 'specialist' });
  return `A parcel arrived at ${location_id}: ${countInWords(goods)}`;
}

async function addEvidence(scope: CaseScope, file_ids: string[]): Promise<void> {
  await requireFiles(scope.trx, scope.tenant.id, 'photo_file_ids', file_ids, ['image']);
  updateState(scope, { photo_file_ids: [...new Set([...stateOf(scope).photo_file_ids, ...file_ids])] });
}

/** The goods that this return's remedies cover and that have not come. Inspection narrows them to those that have. */
async function stillCovered(scope: CaseScope): Promise<ClaimedLine[]> {
  const { received } = stateOf(scope);
  const remedies = (await remediesOfCase(scope.trx, scope.case.id)).filter(({ status }) => status !== 'released');

  return sortOut(
    remedies.flatMap(({ claim }) => claim.lines),
    received,
  ).over;
}

/** With the goods here, nobody need photograph them or decide whether to do without them. */
async function endTheWait(scope: CaseScope): Promise<void> {
  const { photo_request, parcel_approval_id } = stateOf(scope);
  updateState(scope, {
    counted: true,
    parcel_approval_id: null,
    photo_request: photo_request && { ...photo_request, overdue: true },
  });
  if (parcel_approval_id) await endUnanswered(scope, await getApproval(scope.trx, parcel_approval_id), 'withdrawn');
  // If only a limit stands in the way, we now have goods that policy takes back, so no rejection or silence may release their price.
  for (const { id, status, remedy_id, reasons } of await approvalsOfCase(scope.trx, scope.case.id)) {
    if (status !== 'pending' || remedy_id === null || !reasons.every((code) => code.startsWith('over_'))) continue;
    await updateRemedy(scope.trx, await getRemedy(scope.trx, remedy_id), { owed: true });
    await updatePendingApproval(scope.trx, id, { owed: true });
  }
}

/** Announced goods that come after their return was settled get a return of their own, judged as of the first one's day. */
async function openForLateParcel(
  scope: CaseScope,
  ledger: Ledger,
  goods: CountedGoods[],
  location_id: string,
): Promise<boolean> {
  const { trx, tenant, case: first } = scope;
  const items = sortOut(outstanding(scope), goods).among;
  const { method, gift, contact, fault_description } = requestOf(scope);
  const request = returnRequest.parse({
    return_id: `${first.id} parcel ${first.last_seq}`,
    location_id,
    order_id: first.order_id,
    items,
    method,
    gift,
    contact,
    fault_description,
    photo_file_ids: stateOf(scope).photo_file_ids.slice(-LIMITS.files_per_request),
  });
  if ('problem' in (await priceReturn(trx, tenant, ledger, request))) return false;
  const state = {
    door: 'late_parcel',
    opened_from_id: first.id,
    announced_at: first.outcome === 'cancelled' ? null : announcedAt(scope).toISOString(),
    terms: NO_TERMS,
    counted: true,
    received: goods.map((each) => ({ ...each, location_id, booked: false })),
  } as const;
  const { opened_by, opened_by_agent, order_id, customer_id, location_id: decided_at } = first;
  const opened = await openReturnCase(
    trx,
    tenant,
    { request, state, opened_by, opened_by_agent, location_id: decided_at },
    async (late) => {
      Object.assign(late.case, { order_id, customer_id, contact: first.contact, other_location_ids: [location_id] });
    },
  );
  await audit(scope, {
    action: 'parcel.late',
    summary: `A late parcel has the return ${referenceOf(opened.case.id)}`,
    result: { case_id: opened.case.id },
  });
  return true;
}

function requireExpected(scope: CaseScope): void {
  if (!expectsParcel(scope)) throw conflict('This return expects no parcel');
}

export async function noteSent(scope: CaseScope, tracking_number?: string | null): Promise<string> {
  requireExpected(scope);
  updateState(scope, {
    sent: {
      tracking_number: tracking_number ?? stateOf(scope).label?.tracking_number ?? null,
      at: scope.now.toISOString(),
    },
  });
  return 'The parcel has been sent';
}

export async function changeMethod(scope: CaseScope, method: ReturnMethod): Promise<string> {
  requireExpected(scope);
  if (stateOf(scope).sent) throw conflict('The parcel has already been sent');
  updateState(scope, { method });
  return `The goods now come back by ${method.replace('_', '-')}`;
}

export async function attachLabel(
  scope: CaseScope,
  { file_id, carrier, tracking_number }: CaseEventOf<'label'>,
): Promise<string> {
  const { order_id, outcome } = scope.case;
  const items = outstanding(scope).map(({ sku, qty }) => ({ sku, qty }));
  if (
    order_id === null ||
    items.length === 0 ||
    ['cancelled', 'rejected', 'expired', 'refused'].includes(outcome ?? '')
  )
    throw conflict('This return expects no parcel');
  await requireFiles(scope.trx, scope.tenant.id, 'file_id', [file_id], ['pdf']);
  // A copy that belongs to the case is seen, kept and erased with it.
  const [upload] = await readFiles(scope.trx, scope.tenant.id, [file_id]);
  const own_id = await filePdf(scope, `return-label-${scope.case.last_seq + 1}`, upload?.bytes ?? Buffer.alloc(0));
  const drop_off_by = lastDayToSend(scope);
  updateState(scope, {
    label: { file_id: own_id, order_id, items, carrier, tracking_number, sandbox: false, paid_by: 'shop', drop_off_by },
  });
  await tellHowToReturn(scope, [phrase('write_label', { carrier, tracking_number, date: { date: drop_off_by } })]);
  await endTasks(scope, 'label_needed');
  return 'Attached a return label';
}

/** With the label and the slip. */
export async function tellHowToReturn(scope: CaseScope, more: Phrase[]): Promise<void> {
  const { label, slip_ref, method } = stateOf(scope);
  const file_ids = [method === 'post' && label?.file_id, slip_ref].filter((id) => typeof id === 'string');
  const news = phrase('return_instructions', { goods: goodsInWords(await namedItems(scope)) });
  await tellCustomer(scope, { ...news, more }, { topic: 'label', file_ids, channel: 'email' });
}

/** A withdrawal is owed, but the customer may think better of it while they still have the goods. */
export async function cancelReturn(scope: CaseScope, actor: string): Promise<string> {
  const { method, counted, sent, withdrawal, received } = stateOf(scope);
  if (method !== 'in_hand' && scope.case.outcome === null) {
    if (counted) throw conflict('This return cannot be cancelled, because its goods have arrived');
    if (sent && (withdrawal || actor === 'customer'))
      throw conflict('This return cannot be cancelled, because its parcel has been sent');
    if (received.length === 0) await oweNothing(scope);
  }
  // So may someone who was to have other goods and leaves with their own.
  if (
    method === 'in_hand' &&
    withdrawal &&
    stateOf(scope).resolution_type === 'exchange' &&
    scope.case.outcome === null
  )
    await oweNothing(scope);
  await cancelCase(scope, actor);
  return 'Cancelled the case';
}

export async function oweNothing(scope: CaseScope): Promise<void> {
  for (const remedy of await remediesOfCase(scope.trx, scope.case.id))
    if (remedy.owed && remedy.status === 'reserved') await updateRemedy(scope.trx, remedy, { owed: false });
}

/** A specialist has let it go ahead without its parcel. */
export async function waiveParcel(scope: CaseScope): Promise<string> {
  requireExpected(scope);
  updateState(scope, { awaits_goods: false });
  return 'Goes ahead without its parcel';
}

/** An exchange whose goods we already have is not cancelled: the customer chooses again. */
export async function callOff(scope: CaseScope, actor: string): Promise<string> {
  const { exchange } = stateOf(scope);
  if (!exchange || scope.case.waiting_for !== 'collection') return cancelReturn(scope, actor);
  if (exchange.difference_paid) throw conflict('This is owed to the customer, so it cannot be released');
  await releaseHolds(scope, 'released');
  return 'Released the held goods';
}
