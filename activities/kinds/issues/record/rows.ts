import type { Contact } from '../../../../policy/contracts/cases.ts';
import type { IssueCorrection, IssueResolution, IssueStatus, IssueType } from '../../../../policy/issues/contracts.ts';
import type { Db } from '../../../db/database.ts';

export interface IssueRow {
  tenant_id: string;
  id: string;
  position: number;
  /** Stands for the caller's id, which may be personal, wherever the issue is named in a batch. */
  entry_id: string;
  body_hash: string;
  order_id: string;
  location_id: string;
  customer_id: string | null;
  customer_text: string;
  /** A machine translation. */
  english: string | null;
  photo_file_ids: string[];
  channel: string | null;
  language: string | null;
  /** Addresses that come before those on file, such as the number that wrote to us. */
  contact: Contact | null;
  received_at: Date;
  status: IssueStatus;
  /** The batch that last took it, whether that batch still has it in hand, and how many have taken it. */
  case_id: string | null;
  held: boolean;
  batches: number;
  /** The batch whose cross-tabs count it. */
  counted_in: string | null;
  correction: IssueCorrection | null;
  type: IssueType | null;
  affected_skus: string[];
  affected_qty: Record<string, number>;
  resolution: IssueResolution | null;
  linked_to: string | null;
  remedy_id: string | null;
  acknowledgement_id: string | null;
  answer_id: string | null;
  /** The message that said it is taking longer. */
  delay_notice_id: string | null;
}

type Key = { tenant_id: string; id: string } | { entry_id: string; case_id?: string } | { remedy_id: string };

export async function findIssue(db: Db, key: Key): Promise<IssueRow | undefined> {
  return db<IssueRow>('issues').where(key).first();
}

export async function getIssue(db: Db, entry_id: string): Promise<IssueRow> {
  const issue = await findIssue(db, { entry_id });
  if (!issue) throw new Error(`The issue of entry ${entry_id} is missing`);
  return issue;
}

/** Changes `issue` too, so that the caller's copy stays true. */
export async function updateIssue(trx: Db, issue: IssueRow, changes: Partial<IssueRow>): Promise<void> {
  await trx<IssueRow>('issues').where({ entry_id: issue.entry_id }).update(changes);
  Object.assign(issue, changes);
}
