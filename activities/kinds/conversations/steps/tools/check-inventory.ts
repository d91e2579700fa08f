import { z } from 'zod';
import { id } from '../../../../../policy/contracts/common.ts';
import { fromThousandths, sum, toThousandths } from '../../../../../policy/money.ts';
import { allLocations } from '../../../../core/retail/locations.ts';
import { readTool } from '../tool.ts';

export interface StockShown {
  sku: string;
  online: number;
  in_store: number;
  /** Those that have any. */
  stores: { name: string; available: number }[];
}

const total = (levels: { available: number }[]) =>
  fromThousandths(sum(levels.map(({ available }) => toThousandths(available))));

export const checkInventory = readTool({
  name: 'check_inventory',
  description: 'How many of each SKU are available online and in stores. Find SKUs with find_products.',
  input: z.object({ skus: z.array(id).min(1).max(50) }),
  async read({ db, tenant, stock }, { skus }): Promise<{ stock: StockShown[] }> {
    const levels = await stock(tenant).available(tenant.id, skus);
    const stores = (await allLocations(db, tenant.id)).filter(({ kind }) => kind === 'store');
    const names = new Map(stores.map((store) => [store.id, store.name ?? store.id]));
    return {
      stock: skus.map((sku) => {
        const own = levels.filter((level) => level.sku === sku);
        const in_stores = own.flatMap(({ location_id, available }) => {
          const name = names.get(location_id);
          return name === undefined ? [] : [{ name, available }];
        });
        const online = own.filter(({ location_id }) => !names.has(location_id));
        return { sku, online: total(online), in_store: total(in_stores), stores: in_stores };
      }),
    };
  },
});
