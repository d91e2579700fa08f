import type { EntryStatus, PageRange, Selection } from '../../../policy/batches/protocol.ts';
import { chunksOf } from '../../../policy/chunks.ts';
import type { EntryFilter } from '../../../policy/contracts/batches.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import { type Db, readPage, ROWS_PER_INSERT, rowsOf, writeBehind } from '../../db/database.ts';
import type { CaseScope } from '../cases/scope.ts';

/** A line of a sweep, or an issue of a batch. */
export interface Entry<Fields = object> {
  entry_id: string;
  position: number;
  status: EntryStatus;
  /** The approval that it was last put to. */
  approval_id: string | null;
  /** Its kind's own. The API shows them all. */
  fields: Fields;
}

export type NewEntry<Fields = object> = Pick<Entry<Fields>, 'entry_id' | 'status' | 'fields'>;

/** `fields` are merged into those that the entry has. */
export interface EntryChange<Fields = object> {
  entry_id: string;
  status?: EntryStatus;
  fields?: Partial<Fields>;
}

/** As `EntryChange`, where it is plain which entry is meant. */
export type ChangeOf<Fields> = Omit<EntryChange<Fields>, 'entry_id'>;

/** Appends the entries in the order given. */
export async function addEntries({ trx, case: { id: case_id } }: CaseScope, entries: NewEntry[]): Promise<void> {
  const [last] = await trx('case_entries').where({ case_id }).max<{ max: number | null }[]>('position');
  const rows = entries.map((entry, index) => ({ ...entry, position: (last?.max ?? 0) + index + 1 }));
  for (const some of chunksOf(rows, ROWS_PER_INSERT)) {
    await trx.raw(
      `insert into case_entries (case_id, entry_id, position, status, fields)
       select :case_id, * from jsonb_to_recordset(:rows) as (entry_id text, position integer, status text, fields jsonb)`,
      { case_id, rows: JSON.stringify(some) },
    );
  }
  // Until it hears how the table has grown, the planner reads the whole batch for each page.
  if (rows.length > ROWS_PER_INSERT) await trx.raw('analyze (skip_locked) case_entries (case_id, entry_id, position)');
}

export async function changeEntries({ trx, case: { id: case_id } }: CaseScope, changes: EntryChange[]): Promise<void> {
  if (changes.length === 0) return;
  await writeBehind(
    trx.raw(
      `update case_entries e set status = coalesce(c.status, e.status), fields = e.fields || coalesce(c.fields, '{}')
       from jsonb_to_recordset(:changes) as c (entry_id text, status text, fields jsonb)
      where e.case_id = :case_id and e.entry_id = any(:entry_ids) and e.entry_id = c.entry_id`,
      { case_id, entry_ids: changes.map(({ entry_id }) => entry_id), changes: JSON.stringify(changes) },
    ),
  );
}

export function selectEntries(db: Db, case_id: string, { statuses, approval_id, field }: Selection = {}) {
  const query = db('case_entries').where({ case_id, ...(approval_id && { approval_id }) });
  if (field) void query.whereRaw('fields ->> ? = any(?)', [field.name, field.values]);
  return statuses ? query.whereIn('status', statuses) : query;
}

export async function readEntries<Fields>(
  db: Db,
  case_id: string,
  selection: Selection = {},
  range?: PageRange,
): Promise<Entry<Fields>[]> {
  const query = selectEntries(db, case_id, selection).orderBy('position');
  if (range) void query.whereBetween('position', [range[0], range[1]]);
  return query.select<Entry<Fields>[]>('entry_id', 'position', 'status', 'approval_id', 'fields');
}

export const listCaseEntries = (db: Db, case_id: string, filter: EntryFilter): Promise<Page<Entry>> =>
  readPage(
    selectEntries(db, case_id, {
      statuses: filter.status === undefined ? undefined : [filter.status as EntryStatus],
      approval_id: filter.approval_id,
    }),
    filter,
    'asc',
  );

export async function countByStatus(db: Db, case_id: string): Promise<Record<string, number>> {
  const rows = await rowsOf<{ status: string; count: number }>(
    db,
    'select status, count(*) from case_entries where case_id = :case_id group by status',
    { case_id },
  );
  return Object.fromEntries(rows.map(({ status, count }) => [status, count]));
}
