import { findByName } from '../../../policy/names.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { allLocations, type LocationRow } from '../../core/retail/locations.ts';
import { quoted } from '../../files/table/index.ts';
import type { ImportContext } from './importer.ts';

export const LOCATION_ALIASES = ['location', 'store id', 'store', 'branch', 'warehouse'];

export interface Locations {
  find(text: string): LocationRow | undefined;
  require(text: string): LocationRow;
}

/** Finds a location by its id or name as people type it: `Den Haag` is `den-haag`. */
export async function loadLocations({ db, tenant, options }: ImportContext): Promise<Locations> {
  const all = await allLocations(db, tenant.id);
  const ids = all.map(({ id }) => id);
  const examples = ids.slice(0, 10).join(', ') + (all.length > 10 ? ', …' : '');

  const found = new Map<string, LocationRow>();
  function find(text: string): LocationRow | undefined {
    const location = found.get(text) ?? findByName(all, text);
    if (location) found.set(text, location);
    return location;
  }
  function require(text: string): LocationRow {
    const location = find(text);
    if (!location)
      throw refuseField('location_id', `${quoted(text)} is not one of the tenant's locations (${examples})`);
    return location;
  }
  if (options.defaults?.location_id !== undefined) require(options.defaults.location_id);
  return { find, require };
}
