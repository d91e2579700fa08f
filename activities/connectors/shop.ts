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

export const shopVariables = {
  SALES_SYSTEM: system.describe(
    'Who has the sales: `shopify`, `medusa`, `mcp` or `builtin`; if unset, the first of these that is set up',
  ),
  STOCK_SYSTEM: system.describe('The same, for stock'),
  STORE_SYSTEM: system.describe('Who instructs pickers and marks prices down: `mcp` or `builtin`'),
  SHOP_RETRY_PAUSE: timeoutUpTo('60s')
    .prefault('1s')
    .describe("After an operation's first failure. It doubles with each further one, up to five minutes"),
};
export type ShopVariables = z.output<z.ZodObject<typeof shopVariables>>;

type Operations = SalesOperations & StockOperations & StoreOperations;

export type OperationKind = keyof Operations;

export type Operation = { [Kind in OperationKind]: { kind: Kind } & Operations[Kind] }[OperationKind];
