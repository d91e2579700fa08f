import type { CaseFilter } from '../../../policy/contracts/cases.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { notFound } from '../../../policy/refusal.ts';
import { type Db, readPage, rowsOf } from '../../db/database.ts';
import { caseIdFor } from './open.ts';
import type { CaseRow } from './scope.ts';
import { quotedBy } from './search.ts';
import { casesSeenBy } from './visibility.ts';

export async function findCase(db: Db, id: string): Promise<CaseRow | undefined> {
  return db('cases').where({ id }).first();
}

export async function requireCase(db: Db, tenant_id: string, id: string): Promise<CaseRow> {
  const found = await db('cases').where({ tenant_id, id }).first();
  if (!found) throw notFound('case');
  return found;
}

export async function casesById(db: Db, tenant_id: string, ids: string[]): Promise<Map<string, CaseRow>> {
  const rows = await db('cases').where({ tenant_id }).whereIn('id', ids);
  return new Map(rows.map((row) => [row.id, row]));
}

export async function listCases(db: Db, staff: Staff, filter: CaseFilter): Promise<Page<CaseRow>> {
  const { limit, cursor, needs_attention, return_id, reference, search, involves, ...columns } = filter;
  const query = casesSeenBy(db, staff).where(columns);
  if (filter.waiting_for) void query.where({ status: 'waiting' });
  if (involves) void query.whereRaw('? = any(other_location_ids || location_id)', [involves]);
  if (reference) void query.whereRaw('upper(right(id, 8)) = upper(?)', [reference]);
  if (return_id) void query.where({ id: caseIdFor(staff.tenant_id, 'return', return_id) });
  if (search) {
    const { sql, bindings } = await quotedBy(db, staff.tenant_id, search);
    void query.whereRaw(sql, bindings);
  }
  if (needs_attention !== undefined) void query.whereRaw(needs_attention ? "attention <> '{}'" : "attention = '{}'");
  return readPage(query, { limit, cursor }, 'desc');
}

/** Which of these cases have handled everything recorded, and are waiting or closed. */
export function casesAtRest(db: Db, ids: string[]): Promise<string[]> {
  return db('cases').whereRaw("id = any(?) and status <> 'running' and handled_seq = last_seq", [ids]).pluck('id');
}

/** Takes cases with an unhandled event, and leaves each alone for longer the older that event is, up to a minute. */
export const leaseCasesToRelay = (db: Db, limit: number): Promise<CaseRow[]> =>
  rowsOf(
    db,
    `update cases set relay_at = now() + least(greatest((now() - last_event_at) / 4, interval '2s'), interval '1min')
      where id in (select id from cases where handled_seq < last_seq and relay_at <= now()
                    order by relay_at limit :limit for no key update skip locked)
     returning *`,
    { limit },
  );

/** Takes the open cases that the watchdog has left alone the longest. */
export const leaseCasesToWatch = (db: Db, unwatched_since: Date, limit: number): Promise<CaseRow[]> =>
  rowsOf(
    db,
    `update cases set watched_at = now()
      where id in (select id from cases where status <> 'closed' and not dormant and watched_at <= :unwatched_since
                    order by watched_at limit :limit for no key update skip locked)
     returning *`,
    { unwatched_since, limit },
  );

export const hasCases = async (db: Db, tenant_id: string): Promise<boolean> =>
  (await db('cases').where({ tenant_id }).first('id')) !== undefined;
