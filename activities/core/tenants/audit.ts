import { type Db, rowsOf, writeBehind } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

/** Nothing personal goes in here: the trail is append-only, so it could never be erased. */
export interface AuditEntry {
  action: string;
  summary: string;
  /** `staff:<id>`, `policy`, `cli` or `system`. */
  actor?: string;
  facts?: object;
  result?: object;
}

declare module '../../db/rows.ts' {
  interface Holds {
    audit_log: Required<AuditEntry>;
  }
}

export type AuditRow = Row<'audit_log'>;

export const staffActor = (staff: { id: string }): string => `staff:${staff.id}`;

interface About {
  tenant_id: string;
  case_id?: string;
  policy_version?: number;
  /** A step's entries share its time with its messages, so that the timeline keeps them in order. */
  at?: Date;
}

const insertEntry = (db: Db, about: About, entry: AuditEntry) =>
  db('audit_log').insert({ ...about, actor: 'system', facts: {}, result: {}, ...entry });

export const appendAudit = (db: Db, about: About, entry: AuditEntry): Promise<void> =>
  writeBehind(insertEntry(db, about, entry));

/** Returns the entry's position, by which a remedy names the decision that authorised it. */
export async function appendDecision(db: Db, about: About, entry: AuditEntry): Promise<number> {
  const [row] = await insertEntry(db, about, entry).returning('position');
  if (!row) throw new Error('The audit entry was not stored');
  return row.position;
}

/** Oldest first, and only the `latest` so many if that is given. */
export const auditOfCase = (db: Db, case_id: string, latest: number | null = null): Promise<AuditRow[]> =>
  rowsOf(
    db,
    `select * from (select * from audit_log where case_id = :case_id order by position desc limit :latest) steps
      order by position`,
    { case_id, latest },
  );

export async function* auditOfTenant(db: Db, tenant_id: string, since = new Date(0)): AsyncGenerator<AuditRow> {
  for (let after = 0; ;) {
    const rows = await db('audit_log')
      .where({ tenant_id })
      .where('position', '>', after)
      .where('at', '>=', since)
      .orderBy('position')
      .limit(1000);
    yield* rows;
    const last = rows.at(-1);
    if (!last) return;
    after = last.position;
  }
}
