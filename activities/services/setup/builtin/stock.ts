import type { StockSystem } from '../../../connectors/capabilities/stock.ts';
import { AVAILABLE, freeUnits, holdUnits, moveHeldUnits, takeOutOfStock } from '../../../core/retail/stock.ts';
import { type Db, rowsOf } from '../../../db/database.ts';
import { asStep } from './operations.ts';

/** The stock that the retailer has put or imported into Makegood. */
export const builtinStock = (db: Db): StockSystem => ({
  name: 'builtin',
  available: (tenant_id, skus) =>
    rowsOf(
      db,
      `select sku, location_id, ${AVAILABLE} as available from stock
        where tenant_id = :tenant_id and sku = any(:skus) and ${AVAILABLE} > 0`,
      { tenant_id, skus },
    ),
  // It does not restock: the till that takes the goods back sends its own figure.
  operations: {
    place_hold: asStep(db, async ({ trx }, { tenant_id, sku, location_id, qty, seen }) =>
      (await holdUnits(trx, { tenant_id, sku, location_id, qty }, { seen })) ? undefined : { refused: 'out_of_stock' },
    ),
    move_hold: asStep(db, ({ trx }, hold) => moveHeldUnits(trx, hold, hold.to_location_id)),
    release_hold: asStep(db, ({ trx }, hold) => freeUnits(trx, hold, { leaving: hold.missing })),
    take_hold: asStep(db, ({ trx }, hold) => freeUnits(trx, hold, { leaving: true })),
    write_off: asStep(db, ({ trx }, batch) => takeOutOfStock(trx, batch, [{ sku: batch.sku, removed_qty: batch.qty }])),
  },
});
