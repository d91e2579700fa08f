import type { CaseEventOf } from '../../../../policy/contracts/events.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { fromThousandths, toThousandths } from '../../../../policy/money.ts';
import { conflict, forbidden, refuseField } from '../../../../policy/refusal.ts';
import { worksAt } from '../../../../policy/staff/permissions.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { locationName } from '../../../core/retail/locations.ts';
import { findProduct } from '../../../core/retail/products.ts';
import { resumeSale } from '../../../core/retail/stock.ts';
import { tellShop } from '../../../core/shop/queue.ts';
import { endHolds, liveHolds } from '../../../core/shop/stock-holds.ts';
import { takerOf } from '../../../core/shop/systems.ts';
import { claimFromSupplier } from './claim.ts';
import { awaitsLift, holdInShop, shelvesOf } from './shelves.ts';
import { stateOf } from './state.ts';

const less = (a: number, b: number): number => fromThousandths(toThousandths(a) - toThousandths(b));

export async function countPulled(
  scope: CaseScope,
  { location_id, qty, confirmed, recount }: CaseEventOf<'pulled'>,
  _actor: string,
  staff?: Staff,
): Promise<string> {
  const { trx, tenant, now, case: aCase } = scope;
  const case_id = aCase.id;
  const location = await locationName(trx, tenant.id, location_id);
  if (staff && !worksAt(staff, location_id)) throw forbidden(`You do not work at ${location}`);
  const shelf = await shelvesOf(trx, case_id).where({ location_id }).first();
  if (!shelf) throw refuseField('location_id', 'has no pull list from this recall');
  const earlier = shelf.pulled_qty;
  if (earlier !== null && !recount)
    throw conflict(`${shelf.pulled_by} has already counted ${earlier} here. If that is wrong, send a recount`);

  const { sku, batch_id, supplier_claim_id } = stateOf(scope);
  const level = () => trx('stock').where({ tenant_id: tenant.id, sku, location_id });
  const uncounted = less((await level().forNoKeyUpdate().first())?.on_hand ?? 0, -shelf.removed_qty);
  const on_record = Math.max(shelf.on_hand, uncounted);
  if (qty > on_record && !confirmed)
    throw refuseField('qty', `is more than the ${on_record} on record. If it is right, confirm it`);

  const removed_qty = Math.min(qty, uncounted);
  const on_hand = less(uncounted, removed_qty);
  const { cost_minor = null } = (await findProduct(trx, tenant.id, sku)) ?? {};
  await trx('recall_stock')
    .where({ case_id, location_id })
    .update({
      pulled_qty: qty,
      removed_qty,
      pulled_by: staff?.id,
      ...(earlier === null && { pulled_at: now, cost_minor }),
    });
  await trx('tasks')
    .where({ case_id, location_id, subject: 'recall_pull', done_at: null })
    .update({ done_at: now, done_by: staff?.id });

  const holds = (await liveHolds(trx, case_id)).filter((hold) => hold.location_id === location_id);
  await endHolds(scope, holds, 'released');
  await level().update({ on_hand });
  const more = less(qty, earlier ?? 0);
  if (more > 0) await tellShop(scope, [{ kind: 'write_off', sku, qty: more, location_id, batch_id: batch_id ?? '' }]);
  if (more < 0 && takerOf(scope, 'write_off'))
    await assignTask(scope, phrase('recall_recounted', { location, sku, qty: -more }), {
      role: 'supervisor',
      location_id,
    });

  if (awaitsLift(scope)) await holdInShop(scope, { location_id, on_hand });
  else if (earlier === null) await resumeSale(trx, tenant.id, sku).where({ location_id });
  // While there is a workflow, it opens the claim, with the refunds in it. The relay starts one that opens here.
  if (supplier_claim_id || aCase.outcome !== null) await claimFromSupplier(scope);
  return `Pulled ${qty} × ${sku} at ${location}${earlier === null ? '' : `, and not ${earlier}`}`;
}
