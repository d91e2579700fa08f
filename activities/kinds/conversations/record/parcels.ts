import type { CaseEventOf } from '../../../../policy/contracts/events.ts';
import type { CountedGoods } from '../../../../policy/contracts/goods.ts';
import { takeUnits } from '../../../../policy/ledger/parts.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { formatMoney } from '../../../../policy/money.ts';
import { conflict, refuseField } from '../../../../policy/refusal.ts';
import { countInWords, dispositionFor, sortOut, unitsBySku } from '../../../../policy/returns/arrival.ts';
import type { EventHandler } from '../../../core/cases/kind.ts';
import { casesById } from '../../../core/cases/queries.ts';
import type { CaseRow, CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { returnLocationOf } from '../../../core/parcels/labels.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { bookGoods } from '../../../core/shop/returned-goods.ts';
import {
  outstanding,
  quarantineStrays,
  receiveParcel,
  receivingLocation,
  returnStateOf,
} from '../../returns/commands.ts';
import { openHeldReturns, tellReturn } from './returns.ts';
import { type ConversationScope, stateOf, withConversation } from './state.ts';
import { noteProgress, type WriteRow, writesOf } from './writes.ts';

// What staff report to a conversation about goods. Each takes effect as it is recorded.

export const awaitsDifference = ({ plan, progress }: WriteRow): boolean =>
  !progress.return_case_id && (plan.supplies?.difference_minor ?? 0) > 0 && !progress.difference_paid;

interface Expected {
  own: CaseRow;
  items: CountedGoods[];
  /** Goods of one order that were agreed to in one yes travel together. */
  parcel: string;
  /** Its money waits for them. */
  awaited: boolean;
}

/** What the chat's returns have yet to receive. One that was settled on a short parcel expects nothing more. */
async function expectedOf(scope: ConversationScope, order_id: string | null | undefined): Promise<Expected[]> {
  const returns = await casesById(scope.trx, scope.tenant.id, scope.case.child_ids);
  return (await writesOf(scope)).flatMap((write) => {
    const own = returns.get(write.progress.return_case_id ?? '');
    if (!own || write.status === 'declined' || own.order_id !== (order_id ?? own.order_id)) return [];
    const { counted, awaits_goods } = returnStateOf({ case: own });
    const items = outstanding({ case: own }).map(({ sku, qty }) => ({ sku, qty }));
    const parcel = `${own.order_id} ${write.consent_id ?? write.id}`;
    return items.length === 0 || (counted && awaits_goods) ? [] : [{ own, items, parcel, awaited: awaits_goods }];
  });
}

/** One parcel must never pay for the goods of another that is still to come. */
function refuseIfAmbiguous(expected: Expected[], { items, sku }: CaseEventOf<'arrived'>): void {
  const holding = (wanted?: string | null) =>
    expected.filter((each) => each.items.some((item) => item.sku === (wanted ?? item.sku)));
  if (!items && new Set(holding(sku).map(({ parcel }) => parcel)).size > 1)
    throw refuseField('items', 'several parcels are expected, so say what is in this one');
  for (const [found, units] of unitsBySku(items ?? [])) {
    const announced = unitsBySku(holding(found).flatMap((each) => each.items)).get(found) ?? 0;
    if (units > 0 && units < announced && new Set(holding(found).map(({ own }) => own.order_id)).size > 1)
      throw refuseField('order_id', `${found} is expected for several orders, so say which this parcel is for`);
  }
}

/** Shares the parcel out among the chat's returns. Whatever none of them covers goes into quarantine, for a person. */
export const shareOutParcel: EventHandler<CaseEventOf<'arrived'>> = (aCase, event, actor, staff) =>
  withConversation(async (scope) => {
    await openHeldReturns(scope);
    const all = await expectedOf(scope, event.order_id);
    const awaited = all.filter((each) => each.awaited);
    const expected = awaited.length > 0 ? awaited : all;
    if (
      stateOf(scope).labels.length === 0 &&
      scope.case.child_ids.length === 0 &&
      !(await writesOf(scope)).some(({ progress }) => progress.arrived)
    )
      throw conflict('No parcel is expected for this case');
    refuseIfAmbiguous(awaited, event);

    const ahead = await madeGoodAhead(scope);
    const announced =
      expected.length > 0
        ? expected.flatMap(({ items }) => items)
        : ahead.flatMap(({ plan }) => plan.claim?.lines ?? []);
    const contents: CountedGoods[] =
      event.items ?? announced.flatMap(({ sku, qty }) => (sku === (event.sku ?? sku) ? [{ sku, qty }] : []));
    let rest = contents;
    for (const { own, items } of new Set([...awaited, ...all])) {
      const { among, over } = sortOut(rest, items);
      rest = over;
      if (among.length > 0)
        await tellReturn(scope, own.id, 'arrived', actor, (inner) =>
          receiveParcel(inner, { ...event, items: among }, staff),
        );
    }

    const order =
      scope.case.order_id === null ? undefined : await findOrder(scope.trx, scope.tenant.id, scope.case.order_id);
    const place = async () =>
      receivingLocation(scope, staff, event.location_id, order ? returnLocationOf(scope.tenant, order) : '');
    for (const write of ahead) {
      const { among, over } = sortOut(rest, write.plan.claim?.lines ?? []);
      rest = over;
      if (among.length > 0) await bookMadeGood(scope, write, among, await place());
    }
    if (rest.length > 0) await quarantineStrays(scope, rest, await place());
    if (rest.length > 0 || contents.every(({ qty }) => qty === 0)) {
      const goods = event.items || event.sku ? countInWords(contents) : 'not counted';
      await assignTask(scope, phrase(awaited.length > 0 ? 'parcel_differs' : 'parcel_not_covered', { goods }), {
        role: 'specialist',
      });
    }
    return awaited.length > 0 ? 'A parcel arrived' : 'A parcel arrived, and no refund was waiting for it';
  })(aCase);

/** Goods that the chat itself has replaced or paid for, and that have not come. */
const madeGoodAhead = async (scope: ConversationScope): Promise<WriteRow[]> =>
  (await writesOf(scope, 'done')).filter(
    ({ remedy_id, plan, progress }) =>
      remedy_id !== null && plan.claim && !plan.only_unshipped && !progress.arrived && !progress.return_case_id,
  );

async function bookMadeGood(
  scope: ConversationScope,
  write: WriteRow,
  goods: CountedGoods[],
  location_id: string,
): Promise<void> {
  const { order_id, claim, returning } = write.plan;
  const { taken } = takeUnits(claim?.lines ?? [], goods);
  const returned = goods.flatMap((each, index) => {
    const condition = each.condition ?? returning?.condition ?? 'unworn';
    const disposition = each.disposition ?? dispositionFor(condition, { defect: returning?.defect ?? false });
    return (taken[index] ?? []).map(({ line_id, sku, qty }) => ({
      order_id,
      line_id,
      sku,
      qty,
      location_id,
      condition,
      disposition,
    }));
  });
  await bookGoods(scope, `write-${write.position}`, returned);
  await noteProgress(scope, write, { arrived: true });
}

/** Staff have taken the oldest price difference that is due. */
export async function receiveDifference(scope: CaseScope, { payment }: CaseEventOf<'collected'>): Promise<string> {
  const write = (scope.case.outcome === null ? await writesOf(scope, 'underway') : []).find(
    (each) => awaitsDifference(each) && (!each.plan.awaits_parcel || each.progress.arrived || each.progress.waived_by),
  );
  if (!write?.plan.supplies || write.order_id === null) throw conflict('No price difference is due on this case');
  const { order } = await lockLedger(scope.trx, scope.tenant.id, write.order_id);
  if (write.plan.only_unshipped && order.status !== 'placed')
    throw conflict(`The order is ${order.status}, so its items can no longer change`);
  await noteProgress(scope, write, { difference_paid: payment ?? { method: 'other' } });
  return `Collected ${formatMoney(write.plan.supplies.difference_minor, order.currency)}`;
}

export async function hasCountedParcel(scope: CaseScope): Promise<{ counted: boolean }> {
  const returns = [...(await casesById(scope.trx, scope.tenant.id, scope.case.child_ids)).values()];
  const counted =
    returns.some((own) => returnStateOf({ case: own }).counted) ||
    (await writesOf(scope)).some(({ progress }) => progress.arrived);
  return { counted: counted && scope.case.waiting_for !== 'delivery' };
}
