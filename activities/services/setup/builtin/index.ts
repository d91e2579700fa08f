import type { Shop } from '../../../connectors/shop.ts';
import type { Db } from '../../../db/database.ts';
import { builtinSales } from './sales.ts';
import { builtinStock } from './stock.ts';
import { builtinStore } from './store.ts';

/** Makegood's own tables, which serve a tenant with nothing connected. */
export const builtinShop = (db: Db): Shop => ({
  sales: builtinSales(db),
  stock: builtinStock(db),
  store: builtinStore(db),
});
