import type { Staff } from '../../../../policy/contracts/staff.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { recallsAll } from '../../../../policy/recalls/affected.ts';
import type { RecallEntry } from '../../../../policy/recalls/contracts.ts';
import { conflict } from '../../../../policy/refusal.ts';
import { requirePermission } from '../../../../policy/staff/permissions.ts';
import { defer, type DeferredWork } from '../../../core/cases/deferred.ts';
import { applyEvent, type Recorded } from '../../../core/cases/events.ts';
import { kindOf } from '../../../core/cases/kind.ts';
import { audit, type CaseScope, enterCase } from '../../../core/cases/scope.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { locationName } from '../../../core/retail/locations.ts';
import { resumeSale, stockOf, stopSale } from '../../../core/retail/stock.ts';
import { tellShop } from '../../../core/shop/queue.ts';
import { endHolds, isLive, liveHolds, takeHold } from '../../../core/shop/stock-holds.ts';
import { takerOf } from '../../../core/shop/systems.ts';
import { type Db, rowsOf } from '../../../db/database.ts';
import { goodsInRecall, requestOf, stateOf, updateState } from './state.ts';

export const shelvesOf = (db: Db, case_id: string) => db('recall_stock').where({ case_id }).orderBy('location_id');

export const uncounted = ({ trx, case: { id } }: CaseScope) => shelvesOf(trx, id).whereNull('pulled_qty');

export function awaitsLift(of: Pick<CaseScope, 'case'>): boolean {
  const { stopped_at, lifted_at } = stateOf(of);
  return stopped_at !== null && lifted_at === null && recallsAll(requestOf(of));
}

/** A connected system has no stop, so there the goods are held. */
export async function holdInShop(scope: CaseScope, { location_id, on_hand }: { location_id: string; on_hand: number }) {
  const { sku } = stateOf(scope);
  if (on_hand > 0 && takerOf(scope, 'place_hold'))
    await takeHold(scope, {
      sku,
      qty: on_hand,
      source_id: location_id,
      status: 'ready',
      confirmed: true,
      despite_stop: true,
    });
}

async function stop(scope: CaseScope, location_id?: string): Promise<void> {
  const [{ trx, tenant }, { sku }] = [scope, stateOf(scope)];
  const holds = await trx('holds').where({ tenant_id: tenant.id, sku, ...(location_id && { location_id }) });
  for (const { id: subject_id } of holds.filter(isLive))
    await defer(trx, { tenant_id: tenant.id, type: 'end_recalled_hold', subject_id });
  await stopSale(trx, tenant.id, sku, location_id);
}

/** Stock is not kept by lot, so all of the product stays off sale at a location until its floor has sorted it. */
export async function takeOffSale(scope: CaseScope): Promise<void> {
  const { sku } = stateOf(scope);
  await stop(scope);
  const floors = await givePullLists(scope);
  updateState(scope, { stopped_at: scope.now.toISOString(), round_due: true });
  await audit(scope, { action: 'recall.stopped', summary: `Took ${sku} off sale; floors told: ${floors}` });
}

/** To each location that has the product or has sold it, and has no list yet. Returns how many those were. */
export async function givePullLists(scope: CaseScope): Promise<number> {
  const { trx, tenant, case: aCase } = scope;
  const case_id = aCase.id;
  const { sku, concluded_at, lifted_at } = stateOf(scope);
  const is_back_on_sale = (recallsAll(requestOf(scope)) ? lifted_at : concluded_at) !== null;
  const sold_at = await rowsOf<{ id: string }>(
    trx,
    "select distinct fields ->> 'location_id' as id from case_entries where case_id = :case_id",
    { case_id },
  );
  const levels = await stockOf(trx, tenant.id, sku);
  const stocked = is_back_on_sale ? [] : levels.filter(({ on_hand }) => on_hand > 0);
  const listed = new Set(await shelvesOf(trx, case_id).pluck('location_id'));
  const floors = [
    ...new Set([...stocked.map(({ location_id }) => location_id), ...sold_at.map(({ id }) => id)]),
  ].filter((id) => !listed.has(id));
  for (const location_id of floors) {
    const on_hand = levels.find((level) => level.location_id === location_id)?.on_hand ?? 0;
    if (is_back_on_sale) await stop(scope, location_id);
    await holdInShop(scope, { location_id, on_hand });
    await trx('recall_stock').insert({ tenant_id: tenant.id, case_id, location_id, sku, on_hand });
    const location = await locationName(trx, tenant.id, location_id);
    const list = phrase('recall_pull', { location, goods: goodsInRecall(scope), sku, on_hand });
    await assignTask(scope, list, { role: 'floor', location_id, done_on_case: true, urgent: true });
  }
  await tellShop(
    scope,
    floors.map((location_id) => ({ kind: 'flag_out_of_stock', location_id, sku })),
  );
  return floors.length;
}

/** A floor that has sold the goods since its count has missed some. */
export async function askToLookAgain(scope: CaseScope, found: { fields: RecallEntry }[]): Promise<void> {
  const { trx, tenant } = scope;
  for (const { location_id, pulled_at } of await shelvesOf(trx, scope.case.id).whereNotNull('pulled_at')) {
    const order_ids = found.flatMap(({ fields }) => (fields.location_id === location_id ? fields.order_id : []));
    const sold_since = trx('orders')
      .where({ tenant_id: tenant.id })
      .whereRaw('id = any(?) and placed_at > ?', [order_ids, pulled_at]);
    if (!(await sold_since.first('id'))) continue;
    const work = phrase('recall_sold_since', {
      location: await locationName(trx, tenant.id, location_id),
      goods: goodsInRecall(scope),
    });
    await assignTask(scope, work, { role: 'floor', location_id, urgent: true });
  }
}

export async function liftStop(scope: CaseScope, _event: object, _actor: string, staff?: Staff): Promise<string> {
  if (staff) requirePermission(staff, 'start_recalls');
  if (!awaitsLift(scope)) throw conflict('This recall has no stop that waits to be lifted');
  if (await uncounted(scope).first()) throw conflict('The stop stays until every floor has counted what it pulled');
  const { sku, name } = stateOf(scope);
  await endHolds(scope, await liveHolds(scope.trx, scope.case.id), 'released');
  await resumeSale(scope.trx, scope.tenant.id, sku);
  updateState(scope, { lifted_at: scope.now.toISOString() });
  return `Put ${name} back on sale`;
}

/** Deferred, because a recall may not wait for another case's lock. */
export async function endRecalledHold(trx: Db, { subject_id: id }: DeferredWork): Promise<Recorded | null> {
  const case_id = (await trx('holds').where({ id }).first())?.case_id;
  if (!case_id) return null;
  return enterCase(trx, case_id, async (scope) => {
    const hold = (await liveHolds(trx, case_id)).find((each) => each.id === id);
    if (!hold || scope.case.kind === 'recall') return null;
    return applyEvent(scope, { key: `recalled ${id}`, type: 'recalled' }, async () => {
      await endHolds(scope, [hold], 'released');
      await kindOf(scope.case).onHoldLost?.(scope);
      const goods = `${hold.qty} × ${hold.sku}`;
      await assignTask(scope, phrase('recall_hold_ended', { goods }), {
        role: 'supervisor',
        location_id: hold.location_id,
        urgent: true,
      });
      return `${goods} can no longer be had, because it is recalled`;
    });
  });
}
