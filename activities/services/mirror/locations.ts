import { locationInput } from '../../../policy/contracts/retail.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { claimReading, recordsOfKind, updateRecord } from '../../connectors/stored/records.ts';
import { bindStore } from '../../connectors/stored/stores.ts';
import { allLocations, type LocationRow, saveLocation } from '../../core/retail/locations.ts';
import { type Db, lockName } from '../../db/database.ts';
import type { Mirror, TheirLocation } from './platform.ts';

export interface Places {
  /** Our location's id by the platform's. */
  ours: Map<string, string>;
  /** Where an order belongs that was not sold in a store. */
  online: string;
}

export const theirLocation = ({ ours }: Places, location_id: string): string | undefined =>
  [...ours].find(([, our_id]) => our_id === location_id)?.[0];

export const variableOf = ({ name }: Mirror, suffix: string): string => `${name.toUpperCase()}_${suffix}`;

const slugOf = (name: string) =>
  name
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replaceAll(/^-|-$/g, '')
    .slice(0, 100);

/** The pairs that were found earlier, under those that the settings name. It refuses a location that we do not have. */
export async function knownPlaces(mirror: Mirror) {
  const { db, tenant_id } = mirror;
  const locations = await allLocations(db, tenant_id);
  function existing(variable: string, id: string): string {
    if (locations.some((location) => location.id === id)) return id;
    throw refuseField(variable, `${tenant_id} has no location ${id}`);
  }
  const named = new Map(
    mirror.locations.map(([ours, theirs]) => [theirs, existing(variableOf(mirror, 'LOCATIONS'), ours)]),
  );
  const found = (await recordsOfKind(db, tenant_id, 'location')).flatMap(({ their_id, our_id }) =>
    our_id && ![...named.values()].includes(our_id) ? [[their_id, our_id] as const] : [],
  );
  const online = mirror.online_location
    ? existing(variableOf(mirror, 'ONLINE_LOCATION'), mirror.online_location)
    : locations.find(({ kind }) => kind === 'online')?.id;
  return { ours: new Map([...found, ...named]), online, locations };
}

export const namesake = (locations: LocationRow[], taken: Map<string, string>, { name }: TheirLocation) =>
  locations.find(
    (ours) => ![...taken.values()].includes(ours.id) && [ours.id, ours.name ?? ''].map(slugOf).includes(slugOf(name)),
  );

async function addLocation(trx: Db, tenant_id: string, wanted_id: string, spare_id: string, fields: object) {
  const is_taken = (await allLocations(trx, tenant_id)).some(({ id }) => id === wanted_id);
  const id = is_taken || !wanted_id ? spare_id : wanted_id;
  await saveLocation(trx, tenant_id, id, locationInput.parse(fields));
  return id;
}

/** Pairs each of the platform's locations with ours of the same name, or with a new one. A pair outlasts a renaming. */
export async function pairLocations(mirror: Mirror): Promise<Places> {
  const { db, tenant_id, domain } = mirror;
  await bindStore(db, tenant_id, domain);
  const theirs = await mirror.readLocations();
  return db.transaction(async (trx) => {
    await lockName(trx, 'platform locations', tenant_id);
    const { ours, online, locations } = await knownPlaces({ ...mirror, db: trx });
    for (const location of theirs) {
      const { id: their_id, name, sends_orders } = location;
      const fields = { name, kind: sends_orders ? 'warehouse' : 'store' };
      const our_id =
        ours.get(their_id) ??
        namesake(locations, ours, location)?.id ??
        (await addLocation(trx, tenant_id, slugOf(name), `${mirror.name}-${their_id}`, fields));
      const key = { tenant_id, kind: 'location' as const, their_id };
      await claimReading(trx, key, new Date());
      await updateRecord(trx, key, { our_id });
      ours.set(their_id, our_id);
    }
    const fields = { name: 'Online store', kind: 'online' };
    return { ours, online: online ?? (await addLocation(trx, tenant_id, 'online', `${mirror.name}-online`, fields)) };
  });
}

/** Asks the platform only at first, and when one of `needed` is new to us. */
export async function placesOf(mirror: Mirror, needed: string[] = []): Promise<Places> {
  await bindStore(mirror.db, mirror.tenant_id, mirror.domain);
  const { ours, online } = await knownPlaces(mirror);
  return online && ours.size > 0 && needed.every((id) => ours.has(id)) ? { ours, online } : pairLocations(mirror);
}

/** The online store has no shelves in the platform, so what comes back to it goes to the warehouse, if there is just one. */
export async function shelfFor(mirror: Mirror, location_id: string): Promise<string> {
  const { ours, online } = await placesOf(mirror);
  const paired = new Set(ours.values());
  if (location_id !== online || paired.has(online)) return location_id;
  const places = (await allLocations(mirror.db, mirror.tenant_id)).filter(({ id }) => paired.has(id));
  const [only, another] = places.length === 1 ? places : places.filter(({ kind }) => kind === 'warehouse');
  return only && !another ? only.id : location_id;
}
