import {
  APPLIED,
  type Handler,
  type Keyed,
  type OperationResult,
  type Refused,
  refused,
} from '../../connectors/capabilities/operations.ts';
import type { Held, StockSystem } from '../../connectors/capabilities/stock.ts';
import { ShopifyError } from '../../connectors/shopify/errors.ts';
import { ADJUST_STOCK, MOVE_STOCK } from '../../connectors/shopify/graphql/mutations.ts';
import { gid } from '../../connectors/shopify/graphql/operation.ts';
import { isCustom } from '../../connectors/shopify/mapping/order.ts';
import { SHOPIFY, type Store } from '../../connectors/shopify/store.ts';
import { noSuchSku, variantsBySku } from '../../connectors/shopify/variants.ts';
import { keyHasExpired, NOTHING_TO_DO, writeOnce } from '../../connectors/shopify/writing.ts';
import { findWrite } from '../../connectors/stored/writes.ts';
import { derivedId } from '../../files/hashes.ts';
import { availableOf, placesFor } from '../mirror/catalogue.ts';
import { shelfFor, theirLocation } from '../mirror/locations.ts';
import { mirrorOf, toVariant } from './sync.ts';

type Units = Pick<Held, 'sku' | 'qty' | 'location_id'>;

/** Some units as Shopify names them, with what is available there now. */
interface Shelf {
  inventoryItemId: string;
  locationId: string;
  qty: number;
  available: number;
}

type Planned = { input: object } | Refused;

/** Shopify wants a document of ours behind every reserved unit. */
const documentOf = (kind: string, id: string) => `gid://makegood/${kind}/${derivedId(id)}`;

/** A hold is stock in Shopify's `reserved` state: on hand, and for sale nowhere. */
export function shopifyStock(store: Store): StockSystem {
  const { db, tenant_id } = store;
  const mirror = mirrorOf(store);

  /** Leaves out goods whose stock Shopify does not count. */
  async function shelvesOf(wanted: Units[]): Promise<Shelf[] | Refused> {
    const variants = await variantsBySku(store, [...new Set(wanted.map(({ sku }) => sku))]);
    const places = await placesFor(mirror, [...variants.values()].map(toVariant));
    const shelves: Shelf[] = [];
    for (const { sku, qty, location_id } of wanted) {
      const [item, theirs] = [variants.get(sku)?.inventoryItem, theirLocation(places, location_id)];
      if (!item) return refused('unknown_sku', noSuchSku(sku));
      if (!theirs)
        return refused('unknown_location', `SHOPIFY_LOCATIONS pairs no location in Shopify with ${location_id}`);
      if (!Number.isInteger(qty)) return refused('not_whole_units', 'Shopify counts only whole units');
      const { available = 0 } = item.inventoryLevels.nodes.find((level) => level.location_id === theirs) ?? {};
      const ids = { inventoryItemId: gid('InventoryItem', item.id), locationId: gid('Location', theirs) };
      if (item.tracked) shelves.push({ ...ids, qty, available });
    }
    return shelves;
  }

  /** Shopify cannot be asked about a change of stock. The key makes a repeat safe, and after it has expired nothing does. */
  async function find({ key }: Keyed): Promise<OperationResult | null> {
    const write = await findWrite(db, { tenant_id, key });
    if (write?.applied) return APPLIED;
    if (write && keyHasExpired(write)) throw new ShopifyError('KEY_EXPIRED');
    return null;
  }

  async function write(
    operation: Keyed,
    mutation: typeof MOVE_STOCK,
    units: Units[],
    plan: (first: Shelf, all: Shelf[]) => Planned,
  ): Promise<OperationResult> {
    const earlier = await find(operation);
    if (earlier) return earlier;
    const written = await writeOnce(store, operation.key, mutation, async () => {
      const shelves = await shelvesOf(units);
      if ('status' in shelves) return shelves;
      return shelves[0] ? plan(shelves[0], shelves) : NOTHING_TO_DO;
    });
    return written.status === 'applied' || written === NOTHING_TO_DO ? APPLIED : written;
  }

  const handler = <Details>(send: Handler<Details>['send']): Handler<Details> => ({ send, find });

  const unreserve = (hold: Keyed & Held) =>
    write(hold, MOVE_STOCK, [hold], (shelf) =>
      moved(hold, shelf, 'reservation_deleted', { from: 'reserved', to: 'available' }),
    );

  const takeReserved = (hold: Keyed & Held, reason: string) =>
    write(hold, ADJUST_STOCK, [hold], (shelf) =>
      adjusted(hold, reason, [[shelf, -shelf.qty]], { hold_id: hold.hold_id }),
    );

  return {
    name: SHOPIFY,
    async available(_, skus) {
      const variants = await variantsBySku(store, [...new Set(skus)]);
      return availableOf(mirror, [...variants.values()].map(toVariant));
    },
    operations: {
      place_hold: handler((hold) =>
        write(hold, MOVE_STOCK, [hold], (shelf) =>
          shelf.available < shelf.qty && !hold.seen
            ? refused('too_few', `Shopify has ${Math.max(shelf.available, 0)} available`)
            : moved(hold, shelf, 'reservation_created', {
                from: 'available',
                to: 'reserved',
                expected: shelf.available,
              }),
        ),
      ),
      move_hold: handler((hold) =>
        write(hold, ADJUST_STOCK, [hold, { ...hold, location_id: hold.to_location_id }], (from, all) =>
          adjusted(
            hold,
            'movement_received',
            all.map((shelf) => [shelf, shelf === from ? -shelf.qty : shelf.qty]),
            { hold_id: hold.hold_id },
          ),
        ),
      ),
      release_hold: handler((hold) => (hold.missing ? takeReserved(hold, 'shrinkage') : unreserve(hold))),
      take_hold: handler((hold) => (hold.on_order ? unreserve(hold) : takeReserved(hold, 'other'))),
      restock: handler(async (goods) =>
        write(goods, ADJUST_STOCK, bySku(goods.lines, await shelfFor(mirror, goods.location_id)), (_, all) =>
          adjusted(
            goods,
            'restock',
            all.map((shelf) => [shelf, shelf.qty]),
          ),
        ),
      ),
      write_off: handler((batch) =>
        write(batch, ADJUST_STOCK, [batch], (shelf) => {
          const qty = Math.min(shelf.qty, shelf.available);
          return qty > 0 ? adjusted(batch, 'damaged', [[shelf, -qty]], { expected: shelf.available }) : NOTHING_TO_DO;
        }),
      ),
    },
  };
}

/** Leaves out custom items, which have no variant and so no stock. */
function bySku(lines: Omit<Units, 'location_id'>[], location_id: string): Units[] {
  const totals = new Map<string, number>();
  for (const { sku, qty } of lines) if (!isCustom(sku)) totals.set(sku, (totals.get(sku) ?? 0) + qty);
  return [...totals].map(([sku, qty]) => ({ sku, qty, location_id }));
}

/** `expected` makes Shopify refuse the change if the quantity has moved since we read it. Null, which it must be told, does not. */
function moved(
  { case_id, hold_id }: Keyed & Held,
  { inventoryItemId, locationId, qty: quantity }: Shelf,
  reason: string,
  { from, to, expected = null }: { from: string; to: string; expected?: number | null },
): Planned {
  const end = (name: string, changeFromQuantity: number | null) => ({
    locationId,
    name,
    changeFromQuantity,
    ledgerDocumentUri: name === 'reserved' ? documentOf('Hold', hold_id) : null,
  });
  const changes = [{ inventoryItemId, quantity, from: end(from, expected), to: end(to, null) }];
  return { input: { reason, referenceDocumentUri: documentOf('Case', case_id), changes } };
}

/** Of what is reserved under `hold_id`, or without one, of what is available. */
function adjusted(
  { case_id }: Keyed,
  reason: string,
  deltas: [Shelf, number][],
  { hold_id, expected = null }: { hold_id?: string; expected?: number | null } = {},
): Planned {
  const changes = deltas.map(([{ inventoryItemId, locationId }, delta]) => ({
    inventoryItemId,
    locationId,
    delta,
    changeFromQuantity: expected,
    ledgerDocumentUri: hold_id ? documentOf('Hold', hold_id) : null,
  }));
  const name = hold_id ? 'reserved' : 'available';
  return { input: { name, reason, referenceDocumentUri: documentOf('Case', case_id), changes } };
}
