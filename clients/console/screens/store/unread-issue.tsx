import type { ApprovalView } from '../../../../policy/contracts/cases.ts';
import type { IssueEntry, IssueView } from '../../../../policy/issues/contracts.ts';
import type { Page } from '../../../../policy/contracts/common.ts';
import { path } from '../../lib/api.ts';
import { useGet } from '../../lib/queries.ts';
import { Loaded } from '../../ui/states.tsx';
import { SingleIssue } from './single-issue.tsx';

/** For the queue, which has only the approval. */
export function UnreadIssue({ approval }: { approval: ApprovalView }) {
  const entries = useGet<Page<IssueEntry>>(path`/v1/cases/${approval.case_id}/entries`, { approval_id: approval.id });
  const issue_id = entries.data?.items[0]?.issue_id;
  const issue = useGet<IssueView>(issue_id === undefined ? null : path`/v1/issues/${issue_id}`);
  return (
    <Loaded query={entries}>
      {({ items: [entry] }) => entry && <SingleIssue entry={entry} approval={approval} issue={issue.data} />}
    </Loaded>
  );
}
