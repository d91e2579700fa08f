import { referenceOf } from '../../../../policy/case-protocol.ts';
import type { CaseEventOf } from '../../../../policy/contracts/events.ts';
import type { CountedGoods } from '../../../../policy/contracts/goods.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import type { Ledger } from '../../../../policy/ledger/accounts.ts';
import type { ClaimedLine } from '../../../../policy/ledger/claims.ts';
import { LIMITS } from '../../../../policy/limits.ts';
import { everyItem } from '../../../../policy/messages/goods.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { spellingOf } from '../../../../policy/names.ts';
import { conflict, forbidden, refuseField, refuseFields } from '../../../../policy/refusal.ts';
import { countInWords, sortOut } from '../../../../policy/returns/arrival.ts';
import { returnRequest } from '../../../../policy/returns/contracts.ts';
import { NO_TERMS } from '../../../../policy/returns/terms.ts';
import { worksAt } from '../../../../policy/staff/permissions.ts';
import { endUnanswered } from '../../../core/approvals/requests.ts';
import { approvalsOfCase, getApproval, updatePendingApproval } from '../../../core/cases/approval-rows.ts';
import { requireFiles } from '../../../core/cases/files.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { findSplitUnit } from '../../../core/ledger/pricing.ts';
import { getRemedy, standingRemedies, updateRemedy } from '../../../core/ledger/remedies.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { requireLocation } from '../../../core/retail/locations.ts';
import { priceReturn } from './find-sale.ts';
import { bookReceived, quarantineStrays } from './goods.ts';
import { namedItems } from './named-items.ts';
import { openReturnCase } from './open.ts';
import { expectsParcel, outstanding } from './parcel.ts';
import { requestOf, stateOf, updateState } from './state.ts';
import { announcedAt, onlyExchanges } from './wish.ts';

// A parcel is counted in.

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
  await refuseIfExpectedElsewhere(scope, late);
  const here = own.map((each) => ({ ...each, location_id, booked: false }));
  const followed = late.length > 0 && (await openForLateParcel(scope, ledger, late, location_id));
  const passed_on = followed ? late.map((each) => ({ ...each, location_id, booked: true })) : [];
  updateState(scope, { received: [...received, ...here, ...passed_on] });

  const missing = outstanding(scope);
  const came_instead =
    strays.length > 0 &&
    expectsParcel(scope) &&
    awaits_goods &&
    missing.some(({ reason }) => spellingOf(reason) === spellingOf('wrong_item'));
  if (came_instead) updateState(scope, { came_instead: countInWords(strays) });
  // Money shrinks to what is there. An exchange alone waits a while for the rest of its goods.
  const only_exchanges = onlyExchanges(scope);
  const is_enough = here.length > 0 && !came_instead && (missing.length === 0 || !only_exchanges);
  if (is_enough) await endTheWait(scope);
  else if (expectsParcel(scope) && !came_instead)
    await tellCustomer(scope, phrase('parcel_incomplete', { goods: everyItem(await namedItems(scope, missing)) }), {
      topic: 'short parcel',
    });
  if (aCase.outcome !== null || (accepted && !awaits_goods)) await bookReceived(scope);

  const uncovered = [...strays, ...(followed ? [] : late)];
  await quarantineStrays(scope, uncovered, location_id);
  if (uncovered.length > 0)
    await assignTask(scope, phrase('parcel_to_quarantine', { goods: countInWords(uncovered) }), { role: 'specialist' });
  else if (!is_enough && !followed)
    await assignTask(scope, phrase('parcel_differs', { goods: countInWords(goods) }), { role: 'specialist' });
  return `A parcel arrived at ${location_id}: ${countInWords(goods)}`;
}

/** A shopper who cancelled and began again may well use the first slip. */
async function refuseIfExpectedElsewhere(
  { trx, case: { id, tenant_id, order_id } }: CaseScope,
  goods: CountedGoods[],
): Promise<void> {
  const others =
    goods.length === 0
      ? []
      : await trx('cases').where({ tenant_id, order_id, kind: 'return', outcome: null }).whereNot({ id });
  const open = others.find(
    (row) => expectsParcel({ case: row }) && sortOut(goods, outstanding({ case: row })).among.length > 0,
  );
  if (open) throw conflict(`Return ${referenceOf(open.id)} expects these goods. Receive them under that`);
}

async function addEvidence(scope: CaseScope, file_ids: string[]): Promise<void> {
  await requireFiles(scope.trx, scope.tenant.id, 'photo_file_ids', file_ids, ['image']);
  updateState(scope, { photo_file_ids: [...new Set([...stateOf(scope).photo_file_ids, ...file_ids])] });
}

/** The goods that this return's remedies cover and that have not come. Inspection narrows them to those that have. */
async function stillCovered(scope: CaseScope): Promise<ClaimedLine[]> {
  const { received } = stateOf(scope);
  const remedies = await standingRemedies(scope.trx, scope.case.id);

  return sortOut(
    remedies.flatMap(({ claim }) => claim.lines),
    received,
  ).over;
}

/** With the goods here, nobody need photograph them or decide whether to do without them. */
export async function endTheWait(scope: CaseScope): Promise<void> {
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
  const bore_fee = (await standingRemedies(trx, first.id)).some(({ claim }) => claim.fee_minor);
  const state = {
    door: 'late_parcel',
    opened_from_id: first.id,
    announced_at: first.outcome === 'cancelled' ? null : announcedAt(scope).toISOString(),
    terms: { ...NO_TERMS, fee_minor: bore_fee ? 0 : (stateOf(scope).terms?.fee_minor ?? 0) },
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
