import {
  APPLIED,
  type Handler,
  type Keyed,
  type OperationResult,
  refused,
} from '../../connectors/capabilities/operations.ts';
import type { Held, StockSystem } from '../../connectors/capabilities/stock.ts';
import { findWrite, noteApplied } from '../../connectors/stored/writes.ts';
import { availableOf } from '../mirror/catalogue.ts';
import { type Medusa, MEDUSA, SaidNo } from './client.ts';
import { receiveReturn } from './returns.ts';
import { moveLevel, reserve, type Shelf, shelvesOf, Uncertain, unreserve, variantsCalled } from './shelves.ts';
import { theirOrderId, variantsOf } from './sync.ts';
import { asRefusal, inTurn, type Turn } from './turns.ts';

type Work<Details> = (turn: Turn, shelf: Shelf, operation: Keyed & Details) => Promise<void>;

const UNCERTAIN = refused(
  'uncertain',
  'A call to Medusa got no answer, and the stock has moved since. Check its level there',
);

/** A hold is a reservation in Medusa: on hand, and for sale nowhere. */
export function medusaStock(medusa: Medusa): StockSystem {
  const { db, tenant_id, mirror } = medusa;

  function once<Details>(work: (operation: Keyed & Details) => Promise<OperationResult>): Handler<Details> {
    async function find({ key }: Keyed): Promise<OperationResult | null> {
      const write = await findWrite(db, { tenant_id, key });
      return write?.applied ? { status: 'applied', ref: write.ref } : null;
    }
    return {
      find,
      async send(operation) {
        const result =
          (await find(operation)) ??
          (await work(operation).catch((error: unknown) =>
            error instanceof Uncertain ? UNCERTAIN : asRefusal(error),
          ));
        if (result.status === 'applied') await noteApplied(db, { tenant_id, key: operation.key }, result.ref);
        return result;
      },
    };
  }

  async function onShelves<Details extends Pick<Held, 'sku' | 'qty' | 'location_id'>>(
    operation: Keyed & Details,
    work: Work<Details>,
  ): Promise<OperationResult> {
    const shelves = await shelvesOf(medusa, operation);
    if ('status' in shelves) return shelves;
    for (const shelf of shelves)
      await inTurn(medusa, shelf.item_id, operation.key, (turn) => work(turn, shelf, operation));
    return APPLIED;
  }
  const handler = <Details extends Pick<Held, 'sku' | 'qty' | 'location_id'>>(work: Work<Details>) =>
    once<Details>((operation) => onShelves(operation, work));

  const free: Work<Held> = (turn, shelf, { hold_id }) => unreserve(medusa, turn, hold_id, shelf);
  const takeOut: Work<Held> = async (turn, shelf, hold) => {
    // In this order, the units are never for sale in between.
    await moveLevel(medusa, turn, hold.key, shelf, () => -shelf.qty);
    await free(turn, shelf, hold);
  };

  return {
    name: MEDUSA,
    available: async (_, skus) => availableOf(mirror, await variantsOf(medusa, await variantsCalled(medusa, skus))),
    operations: {
      place_hold: once(async (hold) => {
        const place: Work<typeof hold> = async (turn, shelf) => {
          if (hold.seen)
            await moveLevel(medusa, turn, hold.key, shelf, (available) => Math.max(0, shelf.qty - available));
          await reserve(medusa, turn, hold.hold_id, shelf);
        };
        return onShelves(hold, place).catch(async (error: unknown) => {
          // A kit may have got some of its parts.
          if (error instanceof SaidNo) await onShelves(hold, free);
          throw error;
        });
      }),
      move_hold: once(async (hold) => {
        const arrived = await onShelves({ ...hold, location_id: hold.to_location_id }, async (turn, shelf) => {
          await moveLevel(medusa, turn, hold.key, shelf, (available) => shelf.qty + Math.max(0, -available));
          await reserve(medusa, turn, hold.hold_id, shelf);
        });
        return arrived.status === 'applied' ? onShelves(hold, takeOut) : arrived;
      }),
      release_hold: handler((turn, shelf, hold) => (hold.missing ? takeOut : free)(turn, shelf, hold)),
      take_hold: handler((turn, shelf, hold) => (hold.on_order ? free : takeOut)(turn, shelf, hold)),
      write_off: handler((turn, shelf, { key }) =>
        moveLevel(medusa, turn, key, shelf, (available) => -Math.min(shelf.qty, Math.max(0, available))),
      ),
      restock: once(async (goods) => {
        const order_id = await theirOrderId(medusa, goods.order_id);
        const received =
          order_id === undefined ? { ref: null, rest: goods.lines } : await receiveReturn(medusa, order_id, goods);
        if ('status' in received) return received;
        const { ref, rest } = received;
        for (const { line_id, sku, qty } of rest) {
          const units = { ...goods, sku, qty };
          const added = await onShelves(units, (turn, shelf) =>
            moveLevel(medusa, turn, `${goods.key} ${line_id}`, shelf, () => shelf.qty),
          );
          if (added.status === 'refused') return added;
        }
        return { status: 'applied', ref };
      }),
    },
  };
}
