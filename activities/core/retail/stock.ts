import type { StockView } from '../../../policy/contracts/retail.ts';
import { type Db, rowsOf, type Saved, upsert } from '../../db/database.ts';

/** SQL, of a row of `stock`. */
export const AVAILABLE = '(case when stops > 0 then 0 else greatest(on_hand - held, 0) end)';

/** Leaves `held` alone, so a resync never frees a hold. */
export const saveStock = (
  db: Db,
  tenant_id: string,
  location_id: string,
  sku: string,
  on_hand: number,
): Promise<Saved> => upsert(db, 'stock', { tenant_id, sku, location_id }, { on_hand });

/** One query, for every location. */
export const stockOf = (db: Db, tenant_id: string, sku: string): Promise<StockView['locations']> =>
  rowsOf(
    db,
    `select location_id, on_hand, held, ${AVAILABLE} as available, quarantined
       from stock where tenant_id = :tenant_id and sku = :sku order by location_id`,
    { tenant_id, sku },
  );

interface Units {
  tenant_id: string;
  sku: string;
  location_id: string;
  qty: number;
}

/** One conditional update, so of many who want the last unit exactly one gets it. Goods that were `seen` always count. */
export async function holdUnits(
  trx: Db,
  { qty, ...place }: Units,
  { seen, despite_stop = false }: { seen: boolean; despite_stop?: boolean },
): Promise<boolean> {
  if (seen)
    await trx('stock')
      .insert({ ...place, on_hand: 0 })
      .onConflict()
      .ignore();
  const held = await rowsOf(
    trx,
    `update stock set held = held + :qty
      where tenant_id = :tenant_id and sku = :sku and location_id = :location_id
        and (:despite_stop or stops = 0) and (:seen or on_hand - held >= :qty)
     returning sku`,
    { ...place, qty, seen, despite_stop },
  );
  return held.length > 0;
}

export async function moveHeldUnits(trx: Db, units: Units, location_id: string): Promise<void> {
  const { tenant_id, sku, qty } = units;
  await freeUnits(trx, units, { leaving: true });
  await trx('stock')
    .insert({ tenant_id, sku, location_id, on_hand: qty, held: qty })
    .onConflict(['tenant_id', 'sku', 'location_id'])
    .merge({ on_hand: trx.raw('stock.on_hand + excluded.on_hand'), held: trx.raw('stock.held + excluded.held') });
}

export async function freeUnits(
  trx: Db,
  { tenant_id, sku, location_id, qty }: Units,
  { leaving }: { leaving: boolean },
): Promise<void> {
  // A resync may already have taken the units off hand.
  const on_hand = trx.raw('greatest(on_hand - ?, 0)', [leaving ? qty : 0]);
  await trx('stock')
    .where({ tenant_id, sku, location_id })
    .update({ on_hand, held: trx.raw('held - ?', [qty]) });
}

/** Holds stay as they are, so what is available falls by as much. */
export async function takeOutOfStock(
  trx: Db,
  { tenant_id, location_id }: Pick<Units, 'tenant_id' | 'location_id'>,
  removals: { sku: string; removed_qty: number }[],
): Promise<void> {
  if (removals.length === 0) return;
  await trx.raw(
    `update stock set on_hand = greatest(on_hand - removed.qty, 0)
       from (select sku, sum(removed_qty) as qty from jsonb_to_recordset(:removals) as (sku text, removed_qty numeric)
              group by sku) removed
      where tenant_id = :tenant_id and location_id = :location_id and stock.sku = removed.sku`,
    { tenant_id, location_id, removals: JSON.stringify(removals) },
  );
}

/** None of the product is available anywhere, whatever figure comes in, until `resumeSale`. */
export async function stopSale(trx: Db, tenant_id: string, sku: string, only_at: string | null = null): Promise<void> {
  await trx.raw(
    `insert into stock (tenant_id, sku, location_id, on_hand, stops)
     select tenant_id, :sku, id, 0, 1 from locations where tenant_id = :tenant_id and id = coalesce(:only_at, id) order by id
         on conflict (tenant_id, sku, location_id) do update set stops = stock.stops + 1`,
    { tenant_id, sku, only_at },
  );
}

/** Narrow it to the locations. */
export const resumeSale = (trx: Db, tenant_id: string, sku: string) =>
  trx('stock').where({ tenant_id, sku }).where('stops', '>', 0).decrement('stops', 1);
