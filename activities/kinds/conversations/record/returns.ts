import { z } from 'zod';
import { type CaseStart, type EventNotice, referenceOf, type Waiting } from '../../../../policy/case-protocol.ts';
import type { WaitingFor } from '../../../../policy/contracts/cases.ts';
import { id, qty } from '../../../../policy/contracts/common.ts';
import { stageOf } from '../../../../policy/customer-page/stage.ts';
import { LIMITS } from '../../../../policy/limits.ts';
import { freeText, phrase } from '../../../../policy/messages/render.ts';
import { conflict } from '../../../../policy/refusal.ts';
import { sortOut } from '../../../../policy/returns/arrival.ts';
import { returnRequest, type ReturnState } from '../../../../policy/returns/contracts.ts';
import type { Wish } from '../../../../policy/returns/items.ts';
import { NO_TERMS } from '../../../../policy/returns/terms.ts';
import { after } from '../../../../policy/time.ts';
import { endUnanswered } from '../../../core/approvals/requests.ts';
import { type ApprovalRow, approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import { applyEvent, latestNotice } from '../../../core/cases/events.ts';
import { photosIn } from '../../../core/cases/files.ts';
import { caseStartOf } from '../../../core/cases/open.ts';
import { casesById, requireCase } from '../../../core/cases/queries.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import { audit, type CaseRow, type CaseScope, enterCase } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy, remediesOfCase } from '../../../core/ledger/remedies.ts';
import { returnLocationOf } from '../../../core/parcels/labels.ts';
import { cancelReturn, MOST_PHOTOS, openReturnCase, receivePhotos, returnStateOf } from '../../returns/commands.ts';
import { announce } from './answers.ts';
import { type ConversationScope, remember, type Said, saidSince, stateOf, updateState } from './state.ts';
import { noteProgress, type Plan, updateWrite, type WriteRow, writesOf } from './writes.ts';

// A conversation prepares a return, asks, and takes the yes. The return is then a case of its own, which it reports on.

/** Goods that are sent with nothing coming back first, as for a lost parcel, are a change to the order. */
export const isReturn = (tool: string, { reserves, returning, awaits_parcel }: Plan): boolean =>
  tool === 'exception' ||
  (returning !== undefined && reserves !== undefined && (reserves !== 'exchange' || Boolean(awaits_parcel)));

export function wishIn({
  claim,
  returning,
  reserves = 'refund',
}: Pick<Plan, 'claim' | 'returning' | 'reserves'>): Wish {
  return {
    method: 'post',
    items: claim?.lines.map(({ sku, qty, line_id }) => ({ sku, qty, line_id })) ?? [],
    reason: returning?.defect ? 'defect' : 'changed_mind',
    condition: returning?.condition ?? 'unworn',
    resolution: reserves,
  };
}

/** False for what format 1 had already taken past its parcel. */
export const opensReturn = ({ tool, plan, progress }: WriteRow, { status, kind }: RemedyRow): boolean =>
  isReturn(tool, plan) &&
  status === 'reserved' &&
  !progress.payment_started &&
  !(plan.supplies && (progress.arrived || kind !== 'exchange'));

const swapped = z.object({ items: z.array(z.object({ sku: id, qty, line_id: id.nullish(), new_sku: id.optional() })) });

/** The reserved remedy and any held goods become the return's, under the ids that they have. */
export async function openReturnFor(scope: ConversationScope, write: WriteRow, remedy: RemedyRow): Promise<string> {
  const { trx, tenant, case: chat } = scope;
  const { plan, progress } = write;
  const { order } = await lockLedger(trx, tenant.id, remedy.order_id);
  const location_id = returnLocationOf(tenant, order);
  const wish = wishIn({ ...plan, claim: remedy.claim });
  const items = plan.supplies
    ? swapped.parse(write.input).items.map(({ new_sku, ...item }) => ({ ...item, exchange_sku: new_sku ?? item.sku }))
    : wish.items;
  const request = returnRequest.parse({ ...wish, items, return_id: write.id, location_id, order_id: order.id });
  const label = stateOf(scope).labels.findLast(
    (given) => given.order_id === order.id && sortOut(items, given.items).over.length === 0,
  );
  const received = (progress.arrived ? items : (progress.received ?? [])).map(({ sku, qty }) => ({
    sku,
    qty,
    location_id,
    booked: false,
  }));
  const state: Partial<ReturnState> = {
    door: 'chat',
    opened_from_id: chat.id,
    announced_at: write.proposed_at.toISOString(),
    terms: plan.terms ?? { ...NO_TERMS, keep_item: write.tool === 'exception' && !plan.awaits_parcel },
    agreed: remedy.authorised_at !== null,
    awaits_goods: Boolean(plan.awaits_parcel) && !progress.waived_by,
    label: label ?? null,
    instructed_for: write.waiting_for === 'delivery' ? 'post' : null,
    received,
    counted: Boolean(progress.arrived),
    photo_file_ids: plan.returning?.defect ? await photosSent(scope) : [],
  };
  const { opened_by, opened_by_agent, customer_id, contact } = chat;
  const opening = { request, state, opened_by, opened_by_agent, location_id: chat.location_id };
  const {
    case: { id: case_id },
  } = await openReturnCase(trx, tenant, opening, async (own) => {
    Object.assign(own.case, { parent_id: chat.id, order_id: order.id, customer_id, contact });
  });
  await trx('remedies').where({ id: remedy.id }).update({ case_id });
  await trx('holds')
    .whereIn('id', progress.hold_ids ?? [])
    .update({ case_id });
  chat.child_ids = [...chat.child_ids, case_id];
  updateState(scope, { return_case_ids: chat.child_ids });
  await noteProgress(scope, write, { return_case_id: case_id });
  await audit(scope, {
    action: 'return.opened',
    summary: `Opened the return ${referenceOf(case_id)}`,
    result: { write_id: write.id, case_id },
  });
  return case_id;
}

const photosSent = async (scope: ConversationScope): Promise<string[]> => {
  const file_ids = (await saidSince(scope, 0)).flatMap((said) => (said.direction === 'in' ? said.file_ids : []));
  return (await photosIn(scope.trx, { tenant_id: scope.tenant.id, file_ids: [...new Set(file_ids)] })).slice(
    -LIMITS.files_per_request,
  );
};

/** Gives photos to the chat's return that waits for some. False if none does. */
export async function passOnPhotos(scope: ConversationScope, { file_ids }: Said): Promise<boolean> {
  const photos = await photosIn(scope.trx, { tenant_id: scope.tenant.id, file_ids });
  const returns = photos.length > 0 ? await casesById(scope.trx, scope.tenant.id, scope.case.child_ids) : [];
  const own = [...returns.values()].find(
    ({ waiting_for, outcome }) => outcome === null && (waiting_for === 'photos' || waiting_for === 'approval'),
  );
  const room = own ? MOST_PHOTOS - returnStateOf({ case: own }).photo_file_ids.length : 0;
  if (!own || room <= 0) return false;
  await tellReturn(scope, own.id, 'photos', 'customer', (inner) => receivePhotos(inner, photos.slice(0, room)));
  return true;
}

/** So that its outcome is in the same answer, the chat gives a return this long to come to rest. */
const PATIENCE = '10s';

export interface WakeReturn {
  step: 'wake_return';
  start: CaseStart;
  notice: EventNotice | null;
}

/** Passes on what the return has said, and follows its status. Null once it has closed. */
export async function reportOnReturn(
  scope: ConversationScope,
  write: WriteRow,
  case_id: string,
): Promise<WakeReturn | Waiting | null> {
  const { trx, tenant, now } = scope;
  const own = await requireCase(trx, tenant.id, case_id);
  const is_behind = own.handled_seq < own.last_seq;
  if (is_behind && write.progress.woken_seq !== own.last_seq) {
    await noteProgress(scope, write, { woken_seq: own.last_seq });
    return { step: 'wake_return', start: caseStartOf(own), notice: (await latestNotice(trx, case_id)) ?? null };
  }
  await passOnNews(scope, write, own);

  const until = after(own.last_event_at, PATIENCE);
  const waiting_for = own.waiting_for ?? 'settlement';
  if ((is_behind || own.status === 'running') && now < until)
    return {
      waiting_for,
      busy: true,
      alarm: { at_ms: until.getTime(), number: 0, summary: 'Answer without the outcome of the return' },
    };
  // One that closed and reopened before the chat looked, as when its refund fails, tells the chat nothing more.
  if (own.status === 'closed' || own.parent_id === null) {
    const is_done = stageOf({ ...own, status: 'closed' }) === 'done';
    await updateWrite(scope, write, { status: is_done ? 'done' : 'declined', waiting_for: null });
    return null;
  }
  if (write.waiting_for !== waiting_for) await updateWrite(scope, write, { waiting_for });
  return followingReturn(scope, waiting_for);
}

/** The return has its own timers, and tells the chat when it moves. */
export const followingReturn = ({ now }: CaseScope, waiting_for: WaitingFor): Waiting => ({
  waiting_for,
  alarm: { at_ms: after(now, '1d').getTime(), number: 0, summary: 'Look at the return again' },
});

async function passOnNews(scope: ConversationScope, write: WriteRow, own: CaseRow): Promise<void> {
  const news = await scope
    .trx('messages')
    .where({ case_id: own.id, audience: 'customer', direction: 'out' })
    .where('position', '>', write.progress.told_position ?? 0)
    .orderBy('position');
  const last = news.at(-1);
  if (!last) return;
  for (const { channel, text, language, file_ids } of news) {
    // What the return has left to the chat follows a customer who has gone. The rest it has sent itself.
    announce(scope, channel === 'api' ? phrase('return_news', { words: text }) : freeText(text, language));
    scope.memory.unsent.file_ids.push(...file_ids);
  }
  await noteProgress(scope, write, { told_position: last.position });

  const { label, exchange } = returnStateOf({ case: own });
  const { labels } = stateOf(scope);
  if (label && !labels.some(({ file_id }) => file_id === label.file_id))
    updateState(scope, { labels: [...labels, label] });
  const paid = (await remediesOfCase(scope.trx, own.id)).filter(
    ({ status, kind, amount_minor }) => status === 'settled' && kind !== 'exchange' && amount_minor > 0,
  );
  remember(scope, {
    actions: [
      ...(label ? (['label'] as const) : []),
      ...(paid.length > 0 ? (['refund'] as const) : []),
      ...(exchange?.collected_at ? (['replacement'] as const) : []),
    ],
    refunded_minor: paid.flatMap(({ amount_minor, claim }) => [
      amount_minor,
      ...claim.sources.map((source) => source.amount_minor),
    ]),
  });
}

/** Gives one of the chat's returns an event. The chat's workflow wakes it, or the relay if the chat is done with it. */
export const tellReturn = (
  scope: CaseScope,
  case_id: string,
  type: string,
  actor: string,
  effect: (own: CaseScope) => Promise<string>,
) =>
  enterCase(scope.trx, case_id, async (own) => {
    await applyEvent(own, { key: `${scope.case.id} ${scope.case.last_seq} ${own.case.last_seq}`, type, actor }, () =>
      effect(own),
    );
    if (own.case.parent_id === null) own.case.relay_at = own.now;
  });

/** They go on by themselves only to close, since the chat will tell nobody any more. */
export async function cancelReturns(scope: CaseScope): Promise<void> {
  for (const own of (await casesById(scope.trx, scope.tenant.id, scope.case.child_ids)).values()) {
    if (own.outcome === 'cancelled' || stageOf(own) === 'declined') continue;
    await tellReturn(scope, own.id, 'cancel', 'system', (inner) => cancelReturn(inner, 'system'));
  }
  await scope.trx('cases').whereIn('id', scope.case.child_ids).update({ parent_id: null });
}

/** A chat of format 1 may still hold a return itself. A supervisor who was asked about it is asked by the return instead. */
export async function openHeldReturns(scope: ConversationScope): Promise<void> {
  for (const write of scope.case.outcome === null ? await writesOf(scope, 'underway') : []) {
    if (write.remedy_id === null || write.progress.return_case_id || write.progress.asked_shop) continue;
    const remedy = await getRemedy(scope.trx, write.remedy_id);
    if (!opensReturn(write, remedy)) continue;
    const asked = remedy.authorised_at === null ? await latestApprovalOf(scope, remedy) : undefined;
    if (asked && asked.status !== 'pending') throw conflict('A decision is being applied. Try again');
    if (asked) await endUnanswered(scope, asked, 'superseded');
    await openReturnFor(scope, write, remedy);
  }
}

export const latestApprovalOf = async (
  scope: CaseScope,
  { id: remedy_id }: RemedyRow,
): Promise<ApprovalRow | undefined> =>
  (await approvalsOfCase(scope.trx, scope.case.id)).findLast((approval) => approval.remedy_id === remedy_id);
