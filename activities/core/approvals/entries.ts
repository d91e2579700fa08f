import { chunksOf } from '../../../policy/chunks.ts';
import type { DecisionInput } from '../../../policy/contracts/approvals.ts';
import type { Page, PageQuery } from '../../../policy/contracts/common.ts';
import { sum } from '../../../policy/money.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { type Db, readPage, ROWS_PER_INSERT } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

/** One line of a bulk approval. One that names a remedy is that remedy's authority once it is approved. */
export interface ApprovalEntry {
  entry_id: string;
  label: string;
  amount_minor: number | null;
  remedy_id: string | null;
}

declare module '../../db/rows.ts' {
  interface Holds {
    approval_entries: ApprovalEntry;
  }
}

export type ApprovalEntryRow = Row<'approval_entries'>;

/** Null if no entry is about money. */
export function totalOf(entries: Pick<ApprovalEntry, 'amount_minor'>[]): number | null {
  const amounts = entries.flatMap(({ amount_minor }) => amount_minor ?? []);
  return amounts.length === 0 ? null : sum(amounts);
}

export async function insertEntries(trx: Db, approval_id: string, entries: ApprovalEntry[]): Promise<void> {
  const rows = entries.map((entry, index) => ({ ...entry, approval_id, position: index + 1 }));
  for (const some of chunksOf(rows, ROWS_PER_INSERT)) await trx('approval_entries').insert(some);
}

export const listEntries = (db: Db, approval_id: string, page: PageQuery): Promise<Page<ApprovalEntryRow>> =>
  readPage(db('approval_entries').where({ approval_id }), page, 'asc');

type Choice = Pick<DecisionInput, 'entry_ids' | 'undecided_entry_ids'>;

/** The entries that a decision covers, and those that it leaves undecided. Any others are left out. */
export async function splitEntries(db: Db, approval_id: string, choice: Choice) {
  const entries = await db('approval_entries')
    .where({ approval_id })
    .orderBy('position')
    .select('entry_id', 'label', 'amount_minor', 'remedy_id');
  const known = new Set(entries.map(({ entry_id }) => entry_id));
  for (const field of ['entry_ids', 'undecided_entry_ids'] as const) {
    const stranger = choice[field]?.findIndex((entry_id) => !known.has(entry_id)) ?? -1;
    if (stranger >= 0) throw refuseField(`${field}.${stranger}`, 'is not an entry of this approval');
  }

  const [named, kept] = [choice.entry_ids && new Set(choice.entry_ids), new Set(choice.undecided_entry_ids)];
  const both = choice.entry_ids?.findIndex((entry_id) => kept.has(entry_id)) ?? -1;
  if (both >= 0) throw refuseField(`entry_ids.${both}`, 'is also in undecided_entry_ids');
  const decided = entries.filter(({ entry_id }) => named?.has(entry_id) ?? !kept.has(entry_id));
  if (decided.length === 0) throw refuseField('undecided_entry_ids', 'leaves nothing to decide');
  return { decided, undecided: entries.filter(({ entry_id }) => kept.has(entry_id)) };
}

/** Approves the entries that the decision covers, and returns what they add up to. */
export async function approveEntries(trx: Db, approval_id: string, choice: Choice): Promise<number | null> {
  const { decided } = await splitEntries(trx, approval_id, choice);
  await trx('approval_entries')
    .where({ approval_id })
    .whereRaw('entry_id = any(?)', [decided.map(({ entry_id }) => entry_id)])
    .update({ approved: true });
  return totalOf(decided);
}
