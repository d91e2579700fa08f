import type { Contact } from '../../../../policy/contracts/cases.ts';
import type { IssueCorrection, IssueResolution, IssueStatus, IssueType } from '../../../../policy/issues/contracts.ts';
import { type Db, writeBehind } from '../../../db/database.ts';
import type { Row } from '../../../db/rows.ts';

declare module '../../../db/rows.ts' {
  interface Holds {
    issues: {
      contact: Contact;
      status: IssueStatus;
      correction: IssueCorrection;
      type: IssueType;
      affected_qty: Record<string, number>;
      resolution: IssueResolution;
    };
  }
}

export type IssueRow = Row<'issues'>;

type Key = { tenant_id: string; id: string } | { entry_id: string; case_id?: string } | { remedy_id: string };

export async function findIssue(db: Db, key: Key): Promise<IssueRow | undefined> {
  return db('issues').where(key).first();
}

export async function getIssue(db: Db, entry_id: string): Promise<IssueRow> {
  const issue = await findIssue(db, { entry_id });
  if (!issue) throw new Error(`The issue of entry ${entry_id} is missing`);
  return issue;
}

/** Changes `issue` too, so that the caller's copy stays true. */
export async function updateIssue(trx: Db, issue: IssueRow, changes: Partial<IssueRow>): Promise<void> {
  await writeBehind(trx('issues').where({ entry_id: issue.entry_id }).update(changes));
  Object.assign(issue, changes);
}
