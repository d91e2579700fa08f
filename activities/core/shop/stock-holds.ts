import type { Held } from '../../connectors/capabilities/stock.ts';
import type { Operation } from '../../connectors/shop.ts';
import type { Db } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { publish } from '../cases/publish.ts';
import { audit, type CaseScope, nextId } from '../cases/scope.ts';
import { freeUnits, holdUnits, moveHeldUnits } from '../retail/stock.ts';
import { isConfirmed, isOnOrder } from './holds.ts';
import { askShop, tellShop } from './queue.ts';

/** `not_found`: its source could not find the goods. `taken`: they have left our stock. `refused`: by the stock system. */
type Ended = 'taken' | 'released' | 'expired' | 'not_found' | 'refused';

declare module '../../db/rows.ts' {
  interface Holds {
    holds: { status: 'in_transit' | 'ready' | Ended };
  }
}

export type HoldRow = Row<'holds'>;

export const isLive = ({ status }: HoldRow): boolean => status === 'in_transit' || status === 'ready';

export async function holdsOfCase(db: Db, case_id: string): Promise<HoldRow[]> {
  return db('holds').where({ case_id }).orderBy('position');
}

export const liveHolds = async (db: Db, case_id: string): Promise<HoldRow[]> =>
  (await holdsOfCase(db, case_id)).filter(isLive);

/** Cases that touch several stock rows lock them in one order first, so that two cannot deadlock. */
export async function lockStock({ trx, tenant }: CaseScope, skus: string[]): Promise<void> {
  await trx('stock')
    .where({ tenant_id: tenant.id })
    .whereIn('sku', skus)
    .orderBy(['sku', 'location_id'])
    .forNoKeyUpdate()
    .select('sku');
}

interface Wanted extends Pick<HoldRow, 'sku' | 'qty' | 'source_id'> {
  status: 'in_transit' | 'ready';
  /** A person has seen the goods, whatever our figures say. */
  confirmed?: boolean;
  /** The hold is itself what keeps recalled goods from being sold. */
  despite_stop?: boolean;
  /** Under which the case reads a connected stock system's answer. */
  request?: string;
}

/** Null if there are too few. A connected stock system has the last word, so promise nothing until it has answered. */
export async function takeHold(
  scope: CaseScope,
  { confirmed = false, despite_stop = false, request, ...wanted }: Wanted,
): Promise<HoldRow | null> {
  const { trx, tenant } = scope;
  const { sku, qty, source_id: location_id } = wanted;
  const place = { tenant_id: tenant.id, sku, location_id };
  if (!(await holdUnits(trx, { ...place, qty }, { seen: confirmed, despite_stop }))) return null;

  const id = await nextId(scope, 'holds', 'hold');
  const [hold] = await trx('holds')
    .insert({ ...wanted, ...place, id, case_id: scope.case.id })
    .returning('*');
  await audit(scope, {
    action: 'hold.taken',
    summary: `Held ${qty} × ${sku} at ${location_id}`,
    result: { hold_id: id, sku, qty, location_id },
  });
  if (!hold) return null;
  const is_asked = await askShop(scope, request ?? id, { kind: 'place_hold', ...heldIn(hold), seen: confirmed });
  if (!is_asked) await publishHold(scope, 'placed', hold);
  return hold;
}

/** Goods in transit have reached `location_id`. They leave the sender's stock and stay held. */
export async function receiveHold(scope: CaseScope, hold: HoldRow, location_id: string): Promise<void> {
  const { trx } = scope;
  const { id } = hold;
  await moveHeldUnits(trx, hold, location_id);
  await tellShop(scope, [{ kind: 'move_hold', ...heldIn(hold), to_location_id: location_id }]);
  await trx('holds').where({ id }).update({ status: 'ready', location_id });
  await publishHold(scope, 'arrived', { ...hold, status: 'ready', location_id });
}

/** Safe to repeat: only a live hold gives its units back. */
export async function endHolds(scope: CaseScope, holds: HoldRow[], status: Ended): Promise<void> {
  if (holds.length > 1)
    await lockStock(
      scope,
      holds.map(({ sku }) => sku),
    );
  for (const { id } of holds) {
    const [hold] = await scope
      .trx('holds')
      .where({ id })
      .whereIn('status', ['in_transit', 'ready'])
      .update({ status })
      .returning('*');
    if (!hold) continue;
    // Goods that cannot be found are not on hand either, or the next customer would be promised them.
    await freeUnits(scope.trx, hold, { leaving: status === 'taken' || status === 'not_found' });
    if (status !== 'refused') await tellShop(scope, [await endingOf(scope, hold, status)]);
    const summary = `${hold.qty} × ${hold.sku} at ${hold.location_id}: ${status === 'taken' ? 'handed over' : status.replace('_', ' ')}`;
    await audit(scope, { action: 'hold.ended', summary, result: { hold_id: id, status } });
    await publishHold(scope, 'ended', hold);
  }
}

/** Webhooks tell nothing of a hold that a connected system has refused, or has yet to confirm. */
async function publishHold(scope: CaseScope, what: 'placed' | 'arrived' | 'ended', { status, ...hold }: HoldRow) {
  if (!scope.has_webhooks || status === 'refused' || !(await isConfirmed(scope, hold.id))) return;
  await publish(scope, `hold.${what}`, { ...hold, status, hold_id: hold.id, held_at: hold.location_id });
}

const heldIn = ({ id, sku, qty, location_id }: HoldRow): Held => ({ hold_id: id, sku, qty, location_id });

async function endingOf(scope: CaseScope, hold: HoldRow, status: Ended): Promise<Operation> {
  if (status !== 'taken') return { kind: 'release_hold', ...heldIn(hold), missing: status === 'not_found' };
  return { kind: 'take_hold', ...heldIn(hold), on_order: await isOnOrder(scope, hold.sku) };
}

/** The connected system's answer to a hold, which may have ended while it was awaited. */
export async function hearAnswerToHold(scope: CaseScope, id: string, placed: boolean): Promise<void> {
  const holds = (await scope.trx('holds').where({ id })).filter(isLive);
  if (!placed) return endHolds(scope, holds, 'refused');
  for (const hold of holds) await publishHold(scope, 'placed', hold);
}
