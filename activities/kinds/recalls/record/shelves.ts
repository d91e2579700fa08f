import type { CaseEventOf } from '../../../../policy/contracts/events.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { extendedPrice } from '../../../../policy/money.ts';
import { conflict, forbidden, refuseField } from '../../../../policy/refusal.ts';
import { worksAt } from '../../../../policy/staff/permissions.ts';
import { defer, type DeferredWork } from '../../../core/cases/deferred.ts';
import { applyEvent, type Recorded } from '../../../core/cases/events.ts';
import { kindOf } from '../../../core/cases/kind.ts';
import { audit, type CaseScope, enterCase } from '../../../core/cases/scope.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { findLocation } from '../../../core/retail/locations.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { resumeSale, stockOf, stopSale, takeOutOfStock } from '../../../core/retail/stock.ts';
import { tellShop } from '../../../core/shop/queue.ts';
import { endHolds, isLive, liveHolds, takeHold } from '../../../core/shop/stock-holds.ts';
import { takerOf } from '../../../core/shop/systems.ts';
import { type Db, rowsOf } from '../../../db/database.ts';
import { addToSupplierClaim } from '../../claims/commands.ts';
import { goodsInRecall, stateOf, updateState } from './state.ts';

export const shelvesOf = (db: Db, case_id: string) => db('recall_stock').where({ case_id }).orderBy('location_id');

/** Stock is not kept by lot, so all of the product stays off sale at a location until its floor has sorted it. */
export async function takeOffSale(scope: CaseScope): Promise<void> {
  const {
    trx,
    tenant,
    now,
    case: { id: case_id },
  } = scope;
  const { sku } = stateOf(scope);
  const holds = (await trx('holds').where({ tenant_id: tenant.id, sku })).filter(isLive);
  for (const { id: subject_id } of holds)
    await defer(trx, { tenant_id: tenant.id, type: 'end_recalled_hold', subject_id });
  const sold_at = await rowsOf<{ id: string }>(
    trx,
    "select distinct fields ->> 'location_id' as id from case_entries where case_id = :case_id",
    { case_id },
  );
  const levels = await stockOf(trx, tenant.id, sku);

  for (const { location_id, on_hand } of levels) {
    // A connected system has no stop, so there the goods are held.
    if (on_hand > 0 && takerOf(scope, 'place_hold'))
      await takeHold(scope, { sku, qty: on_hand, source_id: location_id, status: 'ready', confirmed: true });
  }
  await stopSale(trx, tenant.id, sku, now);
  const floors = [
    ...new Set([
      ...levels.flatMap(({ location_id, on_hand }) => (on_hand > 0 ? location_id : [])),
      ...sold_at.map(({ id }) => id),
    ]),
  ];
  for (const location_id of floors) {
    const on_hand = levels.find((level) => level.location_id === location_id)?.on_hand ?? 0;
    await trx('recall_stock').insert({ tenant_id: tenant.id, case_id, location_id, sku, on_hand });
    const location = (await findLocation(trx, tenant.id, location_id))?.name ?? location_id;
    const list = phrase('recall_pull', { location, goods: goodsInRecall(scope), sku, on_hand });
    await assignTask(scope, list, { role: 'floor', location_id, done_on_case: true, urgent: true });
  }
  await tellShop(
    scope,
    floors.map((location_id) => ({ kind: 'flag_out_of_stock', location_id, sku })),
  );
  updateState(scope, { stopped_at: now.toISOString() });
  await audit(scope, { action: 'recall.stopped', summary: `Took ${sku} off sale; floors told: ${floors.length}` });
}

export async function countPulled(
  scope: CaseScope,
  { location_id, qty }: CaseEventOf<'pulled'>,
  _actor: string,
  staff?: Staff,
): Promise<string> {
  const {
    trx,
    tenant,
    now,
    case: { id: case_id },
  } = scope;
  if (staff && !worksAt(staff, location_id)) throw forbidden(`You do not work at ${location_id}`);
  const shelf = await shelvesOf(trx, case_id).where({ location_id }).first();
  if (!shelf) throw refuseField('location_id', 'has no pull list from this recall');
  if (shelf.pulled_qty !== null) throw conflict(`${shelf.pulled_by} has already counted ${shelf.pulled_qty} here`);
  const { sku, batch_id, supplier_claim_id } = stateOf(scope);
  const { cost_minor = null } = (await productsBySku(trx, tenant.id, [sku])).get(sku) ?? {};
  await trx('recall_stock')
    .where({ case_id, location_id })
    .update({ pulled_qty: qty, pulled_by: staff?.id, pulled_at: now, cost_minor });
  await trx('tasks')
    .where({ case_id, location_id, subject: 'recall_pull', done_at: null })
    .update({ done_at: now, done_by: staff?.id });

  await endHolds(
    scope,
    (await liveHolds(trx, case_id)).filter((hold) => hold.location_id === location_id),
    'released',
  );
  await takeOutOfStock(trx, { tenant_id: tenant.id, location_id }, [{ sku, removed_qty: qty }]);
  if (qty > 0) await tellShop(scope, [{ kind: 'write_off', sku, qty, location_id, batch_id: batch_id ?? '' }]);
  await resumeSale(trx, tenant.id, sku).where({ location_id });
  if (supplier_claim_id && qty > 0) await addToSupplierClaim(scope, supplier_claim_id, await costOfPulled(scope, qty));
  return `Pulled ${qty} × ${sku} at ${location_id}`;
}

/** Without a cost on record, the price less its tax. */
export async function costOfPulled(scope: CaseScope, qty: number): Promise<number> {
  const { sku } = stateOf(scope);
  const {
    cost_minor,
    price_minor = 0,
    tax_rate_pct,
  } = (await productsBySku(scope.trx, scope.tenant.id, [sku])).get(sku) ?? {};
  return extendedPrice(cost_minor ?? Math.round(price_minor / (1 + (tax_rate_pct ?? 0) / 100)), qty);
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
