import { refuseField } from '../../../policy/refusal.ts';
import { createGuards, type Guards } from '../../connectors/guard.ts';
import { mcpShop } from '../../connectors/mcp/shop.ts';
import type { ChosenShop, Shop, ShopVariables } from '../../connectors/shop.ts';
import type { ConnectorSettings } from '../../connectors/variables.ts';
import type { Db } from '../../db/database.ts';
import { builtinShop } from './builtin/index.ts';
import { guardShop } from './guarding.ts';
import { platformOf } from './platforms.ts';

/** What a connector offers a tenant, or nothing if the tenant's settings do not set it up. It makes no call yet. */
export type ShopConnector = (tenant_id: string) => Partial<Shop> | undefined;

/** Each capability goes to the system that the settings name, or else to the first of `connectors` that offers it. */
function chooseShop(
  db: Db,
  settings: { ofTenant(tenant_id: string): ShopVariables },
  connectors: ShopConnector[],
  guards = createGuards(),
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
    const shop = chosen.get(id) ?? guardShop(guards, id, choose(id));
    chosen.set(id, shop);
    return shop;
  };
}

/** Every connector that can serve sales, stock or store operations, in the order in which they are preferred. */
export const connectShop = (db: Db, settings: ConnectorSettings, guards?: Guards) =>
  chooseShop(
    db,
    settings,
    [
      (tenant_id) => platformOf(db, tenant_id, settings.ofTenant(tenant_id)),
      (tenant_id) => mcpShop(settings.ofTenant(tenant_id)),
    ],
    guards,
  );
