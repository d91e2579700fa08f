import type { CaseEventOf } from '../../../../policy/contracts/events.ts';
import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { phrase, type Phrase } from '../../../../policy/messages/render.ts';
import { conflict } from '../../../../policy/refusal.ts';
import { sortOut } from '../../../../policy/returns/arrival.ts';
import type { ReturnMethod } from '../../../../policy/returns/contracts.ts';
import { type Item, itemsOf } from '../../../../policy/returns/items.ts';
import { returnTermsOf } from '../../../../policy/returns/terms.ts';
import { filePdf } from '../../../core/cases/documents.ts';
import { readFiles, requireFiles } from '../../../core/cases/files.ts';
import type { CaseRow, CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { remediesOfCase, updateRemedy } from '../../../core/ledger/remedies.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { endTasks } from '../../../core/outbox/tasks.ts';
import { lastDayToSend } from '../../../core/parcels/labels.ts';
import { releaseHolds } from '../../../core/shop/release-holds.ts';
import { cancelCase } from '../../../core/steps/cancel.ts';
import { announcementOf } from './facts.ts';
import { namedItems } from './named-items.ts';
import { requestOf, stateOf, updateState } from './state.ts';
import { announcedAt, wishOf } from './wish.ts';

// What is reported about a return that was announced. Each takes effect as it is recorded.

/** What was announced and has not come. */
export const outstanding = (of: { case: CaseRow }): Item[] =>
  stateOf(of).method === 'in_hand' ? [] : sortOut(itemsOf(requestOf(of)), stateOf(of).received).over;

/** Whether the customer has yet to hand the goods to us or to a carrier. */
export function expectsParcel(of: { case: CaseRow }): boolean {
  const { method, counted, terms } = stateOf(of);
  return method !== 'in_hand' && !counted && !terms?.keep_item && of.case.outcome === null;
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

/** The rule may ask a fee for one method and not for another. */
async function settleFeeAgain(scope: CaseScope, method: ReturnMethod): Promise<void> {
  const { trx, tenant, time_zone: zone } = scope;
  const { terms, agreed } = stateOf(scope);
  const [remedy] = await remediesOfCase(trx, scope.case.id);
  if (!terms || agreed || !remedy) return;
  const { order } = await lockLedger(trx, tenant.id, remedy.order_id);
  const returning = {
    order,
    claim: remedy.claim,
    wish: { ...wishOf(scope), method },
    announced_at: announcedAt(scope),
    zone,
  };
  const { fee_minor } = returnTermsOf(await announcementOf(trx, tenant, returning), tenant.policy);
  updateState(scope, { terms: { ...terms, fee_minor } });
}

export async function changeMethod(scope: CaseScope, method: ReturnMethod): Promise<string> {
  requireExpected(scope);
  if (stateOf(scope).sent) throw conflict('The parcel has already been sent');
  updateState(scope, { method });
  await settleFeeAgain(scope, method);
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
