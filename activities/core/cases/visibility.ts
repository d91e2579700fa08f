import type { Staff } from '../../../policy/contracts/staff.ts';
import { notFound } from '../../../policy/refusal.ts';
import type { Db } from '../../db/database.ts';
import type { CaseRow } from './scope.ts';

/**
 * Staff who are tied to locations see the cases of those locations and of none, the cases on which they stand in, and
 * whatever else was done for the order of a case of theirs.
 */
export function casesSeenBy(db: Db, { tenant_id, id, location_ids }: Staff) {
  const cases = db('cases').where({ tenant_id });
  if (!location_ids) return cases;
  return cases.whereRaw(
    `(cases.location_id is null
      or exists (select from approvals a where a.case_id = cases.id and :id = any(a.deputy_ids))
      or (cases.other_location_ids || cases.location_id) && :location_ids::text[]
      or exists (select from cases own where (own.tenant_id, own.order_id) = (cases.tenant_id, cases.order_id)
                    and (own.other_location_ids || own.location_id) && :location_ids::text[]))`,
    { id, location_ids },
  );
}

/** A case that is not theirs to see looks like one that does not exist. */
export async function requireSeenCase(db: Db, staff: Staff, id: string): Promise<CaseRow> {
  const found = await casesSeenBy(db, staff).where({ id }).first<CaseRow | undefined>();
  if (!found) throw notFound('case');
  return found;
}

/** The rows of a table with a `location_id` that are where this person works. */
export function rowsSeenBy(
  db: Db,
  table: string,
  { tenant_id, location_ids }: Pick<Staff, 'tenant_id' | 'location_ids'>,
) {
  const rows = db(table).where({ tenant_id });
  return location_ids ? rows.whereIn('location_id', location_ids) : rows;
}
