import { locationInput } from '../../../../policy/contracts/retail.ts';
import { refuseField } from '../../../../policy/refusal.ts';
import type { ShopifyLocation } from '../../../connectors/shopify/graphql/catalogue.ts';
import { readLocations } from '../../../connectors/shopify/reading.ts';
import type { Store } from '../../../connectors/shopify/store.ts';
import { claimReading, recordsOfKind, updateRecord } from '../../../connectors/shopify/stored/records.ts';
import { bindStore } from '../../../connectors/shopify/stored/stores.ts';
import { allLocations, type LocationRow, saveLocation } from '../../../core/retail/locations.ts';
import { type Db, lockName } from '../../../db/database.ts';

export interface Places {
  /** Our location's id by Shopify's. */
  ours: Map<string, string>;
  /** Where an order belongs that was not sold in a store. */
  online: string;
}

export const theirLocation = ({ ours }: Places, location_id: string): string | undefined =>
  [...ours].find(([, our_id]) => our_id === location_id)?.[0];

const slugOf = (name: string) =>
  name
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replaceAll(/^-|-$/g, '')
    .slice(0, 100);

/** The pairs that were found earlier, under those that the settings name. It refuses a location that we do not have. */
export async function knownPlaces({ db, tenant_id, settings }: Pick<Store, 'db' | 'tenant_id' | 'settings'>) {
  const locations = await allLocations(db, tenant_id);
  function existing(variable: string, id: string): string {
    if (locations.some((location) => location.id === id)) return id;
    throw refuseField(variable, `${tenant_id} has no location ${id}`);
  }
  const named = new Map(settings.locations.map(([ours, theirs]) => [theirs, existing('SHOPIFY_LOCATIONS', ours)]));
  const found = (await recordsOfKind(db, tenant_id, 'location')).flatMap(({ shopify_id, our_id }) =>
    our_id && ![...named.values()].includes(our_id) ? [[shopify_id, our_id] as const] : [],
  );
  const online = settings.online_location
    ? existing('SHOPIFY_ONLINE_LOCATION', settings.online_location)
    : locations.find(({ kind }) => kind === 'online')?.id;
  return { ours: new Map([...found, ...named]), online, locations };
}

export const namesake = (locations: LocationRow[], taken: Map<string, string>, { name }: ShopifyLocation) =>
  locations.find(
    (ours) => ![...taken.values()].includes(ours.id) && [ours.id, ours.name ?? ''].map(slugOf).includes(slugOf(name)),
  );

async function addLocation(trx: Db, tenant_id: string, wanted_id: string, spare_id: string, fields: object) {
  const is_taken = (await allLocations(trx, tenant_id)).some(({ id }) => id === wanted_id);
  const id = is_taken || !wanted_id ? spare_id : wanted_id;
  await saveLocation(trx, tenant_id, id, locationInput.parse(fields));
  return id;
}

/** Pairs each of Shopify's locations with ours of the same name, or with a new one. A pair outlasts a renaming. */
export async function pairLocations(store: Store): Promise<Places> {
  const { db, tenant_id, settings, run } = store;
  await bindStore(db, tenant_id, settings.domain);
  const theirs = await readLocations(run);
  return db.transaction(async (trx) => {
    await lockName(trx, 'shopify locations', tenant_id);
    const { ours, online, locations } = await knownPlaces({ ...store, db: trx });
    for (const location of theirs) {
      const { id: shopify_id, name, fulfillsOnlineOrders } = location;
      const fields = { name, kind: fulfillsOnlineOrders ? 'warehouse' : 'store' };
      const our_id =
        ours.get(shopify_id) ??
        namesake(locations, ours, location)?.id ??
        (await addLocation(trx, tenant_id, slugOf(name), `shopify-${shopify_id}`, fields));
      const key = { tenant_id, kind: 'location' as const, shopify_id };
      await claimReading(trx, key, new Date());
      await updateRecord(trx, key, { our_id });
      ours.set(shopify_id, our_id);
    }
    const fields = { name: 'Online store', kind: 'online' };
    return { ours, online: online ?? (await addLocation(trx, tenant_id, 'online', 'shopify-online', fields)) };
  });
}

/** Asks Shopify only at first, and when one of `needed` is new to us. */
export async function placesOf(store: Store, needed: string[] = []): Promise<Places> {
  await bindStore(store.db, store.tenant_id, store.settings.domain);
  const { ours, online } = await knownPlaces(store);
  return online && ours.size > 0 && needed.every((id) => ours.has(id)) ? { ours, online } : pairLocations(store);
}

/** The online store has no shelves in Shopify, so what comes back to it goes to the warehouse, if there is just one. */
export async function shelfFor(store: Store, location_id: string): Promise<string> {
  const { ours, online } = await placesOf(store);
  const paired = new Set(ours.values());
  if (location_id !== online || paired.has(online)) return location_id;
  const places = (await allLocations(store.db, store.tenant_id)).filter(({ id }) => paired.has(id));
  const [only, another] = places.length === 1 ? places : places.filter(({ kind }) => kind === 'warehouse');
  return only && !another ? only.id : location_id;
}
