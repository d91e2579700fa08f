import { locationInput, supplierInput } from '../../../policy/contracts/retail.ts';
import { findByName, idFrom } from '../../../policy/names.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { allLocations, type LocationRow, saveLocation } from '../../core/retail/locations.ts';
import { allSuppliers, saveSupplier } from '../../core/retail/suppliers.ts';
import type { Db } from '../../db/database.ts';
import { quoted } from '../../files/table/index.ts';
import type { ImportContext, Outcomes } from './importer.ts';

// A file names a location or a supplier as people type it: `Den Haag` is `den-haag`.

export const LOCATION_ALIASES = ['location', 'store id', 'store', 'branch', 'warehouse', 'filiaal', 'winkel'];

/** `add` is null where the import may add none. */
function directory<Named extends { id: string; name?: string | null; kind?: string }>(
  kind: 'locations' | 'suppliers',
  stored: Named[],
  add: ((trx: Db, id: string, name: string) => Promise<Named>) | null,
) {
  const found = new Map<string, Named | undefined>();
  const added = new Set<string>();

  function find(text: string): Named | undefined {
    if (!found.has(text)) found.set(text, findByName(stored, text));
    return found.get(text);
  }

  /** It stores an added one each time, because a dry run rolls it back. */
  async function findOrAdd(trx: Db, text: string, outcomes: Outcomes): Promise<Named | undefined> {
    const [known, id] = [find(text), idFrom(text)];
    if (known || !add || stored.some((other) => other.id === id)) return known;
    const named = await add(trx, id, text);
    if (!added.has(id)) outcomes.saved(kind, 'created', { id, name: text, kind: named.kind });
    added.add(id);
    return named;
  }
  return { find, findOrAdd };
}

export type Place = Pick<LocationRow, 'id' | 'name' | 'kind'>;
export type Locations = Awaited<ReturnType<typeof loadLocations>>;

export async function loadLocations({ db, tenant, options }: ImportContext) {
  const all: Place[] = await allLocations(db, tenant.id);
  async function add(trx: Db, id: string, name: string): Promise<Place> {
    const kind = /warehouse|magazijn/i.test(name) ? 'warehouse' : /online|webshop/i.test(name) ? 'online' : 'store';
    await saveLocation(trx, tenant.id, id, locationInput.parse({ name: name.slice(0, 500), kind }));
    return { id, name, kind };
  }
  const { find, findOrAdd } = directory('locations', all, options.add_missing ? add : null);

  function unknown(text: string): never {
    const examples =
      all
        .slice(0, 10)
        .map(({ id }) => id)
        .join(', ') + (all.length > 10 ? ', …' : '');
    throw refuseField(
      'location_id',
      `${quoted(text)} is not one of the tenant's locations (${examples || 'none yet'})`,
    );
  }

  const given = options.defaults?.location_id;
  if (given !== undefined && !find(given)) unknown(given);

  /** The location of a row that names none: the only one, the only one of this kind, or the first of its kind. */
  function implied(kind: Place['kind'] = 'store'): string | undefined {
    const [only, another] = all.length === 1 ? all : all.filter((location) => location.kind === kind);
    if (only) return another ? undefined : only.id;
    if (options.add_missing) return kind === 'online' ? 'Webshop' : 'Store';
  }

  return {
    implied,
    ids: all.map(({ id }) => id),
    find,
    unknown,
    require: async (trx: Db, text: string, outcomes: Outcomes) =>
      (await findOrAdd(trx, text, outcomes)) ?? unknown(text),
  };
}

export async function loadSuppliers({ db, tenant, options }: ImportContext) {
  async function add(trx: Db, id: string, name: string) {
    await saveSupplier(trx, tenant.id, id, supplierInput.parse({ name: name.slice(0, 500) }));
    return { id };
  }
  return directory<{ id: string }>('suppliers', await allSuppliers(db, tenant.id), options.add_missing ? add : null);
}
