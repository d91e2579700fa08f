import type { Page, PageQuery } from '../../../policy/contracts/common.ts';
import type { LocationInput } from '../../../policy/contracts/retail.ts';
import { type RefusalKind, refuseField } from '../../../policy/refusal.ts';
import { type Db, readPage, type Saved, upsert } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    locations: LocationInput;
  }
}

export type LocationRow = Row<'locations'>;

export const saveLocation = (db: Db, tenant_id: string, id: string, location: LocationInput): Promise<Saved> =>
  upsert(db, 'locations', { tenant_id, id }, { name: null, time_zone: null, address: null, ...location });

export async function findLocation(db: Db, tenant_id: string, id: string): Promise<LocationRow | undefined> {
  return db('locations').where({ tenant_id, id }).first();
}

export async function requireLocation(
  db: Db,
  tenant_id: string,
  id: string,
  field = 'location_id',
  kind: RefusalKind = 'invalid',
): Promise<LocationRow> {
  const location = await findLocation(db, tenant_id, id);
  if (!location) throw refuseField(field, `there is no location ${id}`, kind);
  return location;
}

export const listLocations = (db: Db, tenant_id: string, page: PageQuery): Promise<Page<LocationRow>> =>
  readPage(db('locations').where({ tenant_id }), page, 'asc');

export async function allLocations(db: Db, tenant_id: string): Promise<LocationRow[]> {
  return db('locations').where({ tenant_id }).orderBy('position');
}

/** For a message. */
export const locationName = async (db: Db, tenant_id: string, id: string): Promise<string> =>
  (await findLocation(db, tenant_id, id))?.name ?? id;
