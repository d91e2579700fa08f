import type { Page } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type { IssueFilter, IssueReportFilter, IssueReportView, IssueView } from '../../../policy/issues/contracts.ts';
import { hoursBetween } from '../../../policy/issues/entries.ts';
import { notFound } from '../../../policy/refusal.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { listIssues, type ToldIssue } from './record/listing.ts';
import { listReports } from './record/reports.ts';

export async function readIssue({ db }: CommandContext, staff: Staff, id: string): Promise<IssueView> {
  const [issue] = (await listIssues(db, staff, { id, limit: 1 })).items;
  if (!issue) throw notFound('issue');
  return viewIssue(issue);
}

export async function viewIssues({ db }: CommandContext, staff: Staff, filter: IssueFilter): Promise<Page<IssueView>> {
  const { items, next_cursor } = await listIssues(db, staff, filter);
  return { items: items.map(viewIssue), next_cursor };
}

const viewIssue = (issue: ToldIssue): IssueView => ({
  ...issue,
  issue_id: issue.id,
  received_at: issue.received_at.toISOString(),
  age_hours: hoursBetween(issue.received_at, new Date()),
});

export async function viewReports(
  { db }: CommandContext,
  staff: Staff,
  filter: IssueReportFilter,
): Promise<Page<IssueReportView>> {
  const { items, next_cursor } = await listReports(db, staff, filter);
  return {
    items: items.map(({ report, case_id, location_id, created_at }) => ({
      ...report,
      case_id,
      location_id,
      created_at: created_at.toISOString(),
    })),
    next_cursor,
  };
}
