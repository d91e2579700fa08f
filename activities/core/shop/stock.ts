import type { StockView } from '../../../policy/contracts/retail.ts';
import type { ClaimedLine } from '../../../policy/ledger/claims.ts';
import type { StockLevel } from '../../../policy/stock/sources.ts';
import type { LineUnits } from '../../connectors/capabilities/sales.ts';
import type { StockSystem } from '../../connectors/capabilities/stock.ts';
import { rethrowIfOurs } from '../../connectors/own-faults.ts';
import type { Db } from '../../db/database.ts';
import { stockOf } from '../retail/stock.ts';
import { connected } from './systems.ts';

/** Our stock table follows each answer of a connected system, because holds are taken against it. */
export const mirrored = (db: Db, system: StockSystem): StockSystem =>
  system.name === 'builtin'
    ? system
    : {
        ...system,
        async available(tenant_id, skus) {
          const levels = await system.available(tenant_id, skus);
          await copyLevels(db, tenant_id, skus, levels);
          const stopped = await db('stock').where({ tenant_id }).whereIn('sku', skus).where('stops', '>', 0);
          return levels.filter(
            (level) => !stopped.some(({ sku, location_id }) => sku === level.sku && location_id === level.location_id),
          );
        },
      };

/** For work that reads our stock table inside a transaction. If the system does not answer, its last figures stand. */
export async function refreshStock(db: Db, tenant: { id: string }, skus: string[]): Promise<void> {
  const system = connected({ trx: db, tenant }, 'stock');
  if (!system || skus.length === 0) return;
  const levels = await system.available(tenant.id, skus).catch(rethrowIfOurs);
  if (levels) await copyLevels(db, tenant.id, skus, levels);
}

/** For a person who asks. Not every connected system tells us when a level changes. */
export async function currentStock(db: Db, tenant_id: string, sku: string): Promise<StockView> {
  await refreshStock(db, { id: tenant_id }, [sku]);
  return { sku, locations: await stockOf(db, tenant_id, sku) };
}

/**
 * Sets these SKUs' stock everywhere, to nothing where there is no level. Our holds have already left the system's
 * `available`, so they are added back. Rows are locked in the order in which cases lock them.
 */
export async function copyLevels(db: Db, tenant_id: string, skus: string[], levels: StockLevel[]): Promise<void> {
  await db.raw(
    `insert into stock (tenant_id, sku, location_id, on_hand)
     select :tenant_id, sku, location_id, greatest(sum(available), 0)
       from (select * from jsonb_to_recordset(:levels) as (sku text, location_id text, available numeric)
             union all select sku, location_id, 0 from stock where tenant_id = :tenant_id and sku = any(:skus)) levels
      where sku = any(:skus) and location_id in (select id from locations where tenant_id = :tenant_id)
      group by sku, location_id order by sku, location_id
     on conflict (tenant_id, sku, location_id) do update set on_hand = excluded.on_hand + stock.held`,
    { tenant_id, skus, levels: JSON.stringify(levels) },
  );
}

export const unitsOf = (lines: ClaimedLine[]): LineUnits[] =>
  lines.map(({ line_id, sku, qty }) => ({ line_id, sku, qty }));
