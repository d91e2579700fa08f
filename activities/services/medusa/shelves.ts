import { z } from 'zod';
import { chunksOf } from '../../../policy/chunks.ts';
import { type Refused, refused } from '../../connectors/capabilities/operations.ts';
import type { Held } from '../../connectors/capabilities/stock.ts';
import { dropWrite, findWrite, insertWrite, noteApplied } from '../../connectors/stored/writes.ts';
import { placesOf, shelfFor, theirLocation } from '../mirror/locations.ts';
import { call, hasEnded, type Medusa, post, readAll } from './client.ts';
import { levelsOfItem, type MedusaVariant, RESERVATIONS, VARIANTS } from './records.ts';
import type { Turn } from './turns.ts';

// Each change of stock is made of steps that are safe to repeat.

/** Units of one inventory item in one of Medusa's locations. A kit has several. */
export interface Shelf {
  item_id: string;
  location_id: string;
  qty: number;
}

const SKUS_PER_QUERY = 50;

export async function variantsCalled(medusa: Medusa, skus: string[]): Promise<MedusaVariant[]> {
  const variants: MedusaVariant[] = [];
  for (const some of chunksOf([...new Set(skus)], SKUS_PER_QUERY)) {
    const [id, sku] = [
      some.filter((one) => one.startsWith('variant_')),
      some.filter((one) => !one.startsWith('variant_')),
    ];
    if (sku.length > 0) variants.push(...(await readAll(medusa, VARIANTS, { sku })));
    if (id.length > 0) variants.push(...(await readAll(medusa, VARIANTS, { id })));
  }
  return variants;
}

/** None for goods whose stock Medusa does not count. */
export async function shelvesOf(
  medusa: Medusa,
  { sku, qty, location_id: ours }: Pick<Held, 'sku' | 'qty' | 'location_id'>,
): Promise<Shelf[] | Refused> {
  const [variant] = await variantsCalled(medusa, [sku]);
  const location_id = theirLocation(await placesOf(medusa.mirror), await shelfFor(medusa.mirror, ours));
  if (!variant) return refused('unknown_sku', `No variant in Medusa has the SKU ${sku}`);
  if (!location_id) return refused('unknown_location', `MEDUSA_LOCATIONS pairs no location in Medusa with ${ours}`);
  const parts = variant.manage_inventory ? variant.inventory_items : [];
  return parts.map(({ inventory_item_id: item_id, required_quantity }) => ({
    item_id,
    location_id,
    qty: qty * required_quantity,
  }));
}

const levelsPath = ({ item_id }: Shelf) => `inventory-items/${item_id}/location-levels`;

/** Medusa takes no goods into a location that has no level for them, so one is made. */
export async function levelOf(medusa: Medusa, { send }: Turn, shelf: Shelf) {
  const { location_id } = shelf;
  const [level] = await call(medusa, 'GET', levelsPath(shelf), levelsOfItem, { query: { location_id: [location_id] } });
  if (!level) await send(() => post(medusa, levelsPath(shelf), { location_id, stocked_quantity: 0 }));
  return level ?? { stocked_quantity: 0, available_quantity: 0 };
}

export class Uncertain extends Error {}

/**
 * A level can only be set, and takes no tag. So the figures before and after are stored first, and a repeat goes by which
 * of them it finds. `by` gets what is available.
 */
export async function moveLevel(
  medusa: Medusa,
  turn: Turn,
  step: string,
  shelf: Shelf,
  by: (available: number) => number,
): Promise<void> {
  const { db, tenant_id } = medusa;
  const write = { tenant_id, key: `${step} ${shelf.item_id} ${shelf.location_id}` };
  const earlier = await findWrite(db, write);
  if (earlier?.applied) return;
  const { stocked_quantity: now, available_quantity } = await levelOf(medusa, turn, shelf);
  const { from = now, to = Math.max(0, now + by(available_quantity)) } = (earlier?.input ?? {}) as {
    from?: number;
    to?: number;
  };
  if (now !== from && now !== to) throw new Uncertain();
  if (now !== to) {
    const stored = earlier ?? (await insertWrite(db, { ...write, input: { from, to } }));
    await turn
      .send(() => post(medusa, `${levelsPath(shelf)}/${shelf.location_id}`, { stocked_quantity: to }))
      .catch(async (error: unknown) => {
        if (stored && hasEnded(error) && !earlier) await dropWrite(db, stored);
        throw error;
      });
  }
  await noteApplied(db, write);
}

const reservationsOf = (medusa: Medusa, hold_id: string, { item_id, location_id }: Shelf) =>
  readAll(medusa, RESERVATIONS, { description: describe(hold_id), inventory_item_id: item_id, location_id });
const describe = (hold_id: string) => `Makegood hold ${hold_id}`;

export async function reserve(medusa: Medusa, { send }: Turn, hold_id: string, shelf: Shelf): Promise<void> {
  const { item_id: inventory_item_id, location_id, qty: quantity } = shelf;
  if ((await reservationsOf(medusa, hold_id, shelf)).length === 0)
    await send(() =>
      post(medusa, 'reservations', { inventory_item_id, location_id, quantity, description: describe(hold_id) }),
    );
}

export async function unreserve(medusa: Medusa, { send }: Turn, hold_id: string, shelf: Shelf): Promise<void> {
  for (const { id } of await reservationsOf(medusa, hold_id, shelf))
    await send(() => call(medusa, 'DELETE', `reservations/${id}`, z.object({})));
}
