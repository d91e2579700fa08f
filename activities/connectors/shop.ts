import { z } from 'zod';
import type { SalesOperations, SalesSystem } from './capabilities/sales.ts';
import type { StockOperations, StockSystem } from './capabilities/stock.ts';
import type { StoreOperations, StoreSystem } from './capabilities/store.ts';
import { timeoutUpTo } from './settings.ts';

/** The systems that serve one tenant. */
export interface Shop {
  sales: SalesSystem;
  stock: StockSystem;
  store: StoreSystem;
}

export interface ChosenShop extends Shop {
  /** After an operation's first failure. It doubles with each further one. */
  first_pause_ms: number;
}

/** A connector's name, or `builtin`. */
const system = z.string().trim().toLowerCase().optional();

/** To be spread into the schema of a tenant's settings. */
export const shopVariables = {
  SALES_SYSTEM: system,
  STOCK_SYSTEM: system,
  STORE_SYSTEM: system,
  SHOP_RETRY_PAUSE: timeoutUpTo('60s').prefault('1s'),
};
export type ShopVariables = z.output<z.ZodObject<typeof shopVariables>>;

type Operations = SalesOperations & StockOperations & StoreOperations;

export type OperationKind = keyof Operations;

export type Operation = { [Kind in OperationKind]: { kind: Kind } & Operations[Kind] }[OperationKind];
