import { z } from 'zod';
import { refuseField } from '../../policy/refusal.ts';
import { builtinShop } from '../core/shop/builtin/index.ts';
import type { Db } from '../db/database.ts';
import type { SalesSystem } from './capabilities/sales.ts';
import type { StockSystem } from './capabilities/stock.ts';
import type { StoreSystem } from './capabilities/store.ts';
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

/** What a connector offers a tenant, or nothing if the tenant's settings do not set it up. It makes no call yet. */
export type ShopConnector = (tenant_id: string) => Partial<Shop> | undefined;

/** Each capability goes to the system that the settings name, or else to the first of `connectors` that offers it. */
export function chooseShop(
  db: Db,
  settings: { ofTenant(tenant_id: string): ShopVariables },
  connectors: ShopConnector[],
): (tenant: { id: string }) => ChosenShop {
  const builtin = builtinShop(db);
  const chosen = new Map<string, ChosenShop>();

  function choose(tenant_id: string): ChosenShop {
    const offers = [...connectors.map((connect) => connect(tenant_id)), builtin];
    function systemFor<Capability extends keyof Shop>(
      capability: Capability,
      variable: `${Uppercase<Capability>}_SYSTEM`,
    ) {
      const named = settings.ofTenant(tenant_id)[variable];
      const systems = offers.map((offer) => offer?.[capability]).filter((offered) => offered !== undefined);
      const found = systems.find(({ name }) => name === (named ?? name));
      if (found) return found;
      const names = systems.map(({ name }) => name).join(', ');
      throw refuseField(variable, `must name a system that is set up for ${tenant_id}: ${names}`);
    }
    return {
      sales: systemFor('sales', 'SALES_SYSTEM'),
      stock: systemFor('stock', 'STOCK_SYSTEM'),
      store: systemFor('store', 'STORE_SYSTEM'),
      first_pause_ms: settings.ofTenant(tenant_id).SHOP_RETRY_PAUSE,
    };
  }

  return ({ id }) => {
    const shop = chosen.get(id) ?? choose(id);
    chosen.set(id, shop);
    return shop;
  };
}
