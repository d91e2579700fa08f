import { Button, Stack } from '@mantine/core';
import { MessageSquareWarning, Play } from 'lucide-react';
import { countOf } from '../../../../policy/words.ts';
import type { CaseView } from '../../../../policy/contracts/cases.ts';
import type { IssueEntry, IssueView } from '../../../../policy/issues/contracts.ts';
import { NextSteps } from '../../case/next-steps.tsx';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useAll } from '../../lib/queries.ts';
import { Section } from '../../ui/page.tsx';
import { Empty } from '../../ui/states.tsx';
import { Batch, type Entry } from './batch.tsx';
import { Clusters } from './clusters.tsx';
import { EntryTable } from './entry-table.tsx';
import { inWords, SingleIssue } from './single-issue.tsx';
import { WaitingIssues } from './waiting-issues.tsx';

export function Issues({ location_id }: { location_id: string }) {
  const format = useFormat();
  return (
    <Stack gap="lg">
      <WaitingIssues location_id={location_id} />
      <Batch<IssueEntry>
        kind="issue_batch"
        location_id={location_id}
        noun="Batch"
        nameOf={({ opened_at }) => format.dateTime(opened_at)}
        empty={
          <Empty title="No batch yet" icon={MessageSquareWarning}>
            A batch takes every complaint that is still undecided.
          </Empty>
        }
        start={(show) => <RunBatch location_id={location_id} onStarted={show} />}
      >
        {(batch, entries) => <Review batch={batch} entries={entries} />}
      </Batch>
    </Stack>
  );
}

function RunBatch({ location_id, onStarted }: { location_id: string; onStarted: (batch: CaseView) => void }) {
  const run = useAction(
    `issue batch ${location_id}`,
    (_: void, batch_id) => api.post<CaseView>('/v1/issue-batches', { batch_id, location_id }),
    { onDone: onStarted },
  );
  return (
    <Button
      ml="auto"
      variant="default"

      leftSection={<Play size={16} />}
      {...run.button()}
    >
      Run a batch now
    </Button>
  );
}

/** What was given, once that is known. The proposal stands beside it only where it differs. */
function amountOf(
  { status, granted, proposed_amount_minor: proposed }: Entry<IssueEntry>,
  money: (minor: number) => string,
): [string, string?] {
  if (proposed === 0) return [''];
  const asked = `${money(proposed)} proposed`;
  if (granted) return [money(granted.amount_minor), granted.amount_minor < proposed ? asked : inWords(granted.kind)];
  return ['queued', 'proposed', 'approved'].includes(status) ? [money(proposed)] : ['Nothing', asked];
}

function Review({ batch, entries }: { batch: CaseView; entries: Entry<IssueEntry>[] }) {
  const format = useFormat();
  const issues = new Map(
    useAll<IssueView>('/v1/issues', { case_id: batch.id }).data?.map((issue) => [issue.entry_id, issue]),
  );
  const pending = new Map(
    batch.approvals.filter(({ status }) => status === 'pending').map((approval) => [approval.id, approval]),
  );
  const singles = entries.flatMap((entry) => {
    const approval = pending.get(entry.approval_id ?? '');
    return approval && entry.review.length > 0 ? [{ entry, approval }] : [];
  });
  const bulk = [...pending.values()].find((approval) => !singles.some((single) => single.approval === approval));
  if (entries.length === 0) return batch.status === 'closed' && <Empty title="There were no undecided issues" />;

  return (
    <>
      <NextSteps of={batch} />
      {singles.length > 0 && (
        <Section
          title="One by one"
          description="Uncertain, valuable or repeated. Approving the rest never includes these."
        >
          {singles.map(({ entry, approval }) => (
            <SingleIssue key={approval.id} entry={entry} approval={approval} issue={issues.get(entry.entry_id)} />
          ))}
        </Section>
      )}
      <Section title="All issues" description={countOf(entries.length, 'issue')}>
        <EntryTable
          key={bulk?.id}
          label="Issues of the batch"
          entries={entries}
          approval={bulk}
          on_rejection="Each of these customers is told that their complaint is declined. To leave some for the next batch, approve only the others."
          nameOf={({ issue_id }) => issue_id}
          columns={[
            {
              label: 'Complaint',
              cell: ({ entry_id, order_id, age_hours }) => [
                issues.get(entry_id)?.customer_text,
                `${order_id} · ${age_hours === 0 ? 'new' : `${age_hours} h old`}`,
              ],
            },
            {
              label: 'Read as',
              width: 140,
              cell: ({ type, affected_skus, evidence }) => [
                inWords(type),
                [...affected_skus, evidence !== 'NONE' && inWords(evidence)].filter(Boolean).join(' · '),
              ],
            },
            {
              label: 'Proposal',
              width: 150,
              cell: ({ proposed_resolution, reason }) => [
                proposed_resolution ? inWords(proposed_resolution) : 'None',
                reason,
              ],
            },
            {
              label: 'Amount',
              width: 130,
              right: true,
              cell: (entry) => amountOf(entry, format.money),
            },
          ]}
        />
      </Section>
      <Clusters case_id={batch.id} />
    </>
  );
}
