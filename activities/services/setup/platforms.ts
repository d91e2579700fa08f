import type { ShopVariables } from '../../connectors/shop.ts';
import type { Db } from '../../db/database.ts';
import { medusa } from '../medusa/index.ts';
import type { Platform, PlatformConnector } from '../mirror/platform.ts';
import { shopify } from '../shopify/index.ts';

/** A new platform is a folder, and its name here. The first that a tenant's settings name serves it. */
export const PLATFORMS: PlatformConnector[] = [shopify, medusa];

/** To be spread into the schema of a tenant's settings. */
export const platformVariables: object = Object.assign({}, ...PLATFORMS.map(({ variables }) => variables)) as object;

/** By a tenant's settings, so that all its capabilities share one token and one view of the rate limit. */
const connected = new WeakMap<ShopVariables, Platform & { title: string }>();

export function platformOf(
  db: Db,
  tenant_id: string,
  given: ShopVariables,
): (Platform & { title: string }) | undefined {
  const known = connected.get(given);
  if (known?.mirror.db === db && known.mirror.tenant_id === tenant_id) return known;
  for (const connector of PLATFORMS) {
    const platform = connector.connect(db, tenant_id, given);
    if (platform) return connected.set(given, { ...platform, title: connector.title }).get(given);
  }
  return undefined;
}
