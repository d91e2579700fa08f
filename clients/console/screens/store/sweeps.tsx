import { Alert, Button, List, SegmentedControl, SimpleGrid, Text } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import { CalendarClock, Download, Printer } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { countOf } from '../../../../policy/words.ts';
import type { CaseSummary, CaseView } from '../../../../policy/contracts/cases.ts';
import type { PlanView, SweepEntry, SweepState } from '../../../../policy/sweeps/contracts.ts';
import { EventButton } from '../../case/step.tsx';
import { useAction } from '../../lib/action.ts';
import { api, fileUrl, path } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useProse } from '../../lib/prose.ts';
import { useGet } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { Section, Stat } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Batch, type Entry } from './batch.tsx';
import { EntryTable } from './entry-table.tsx';
import { UploadExport } from './upload-export.tsx';

const stateOf = ({ state }: CaseSummary) => state as unknown as SweepState;

export function Sweeps({ location_id }: { location_id: string }) {
  const format = useFormat();
  return (
    <Batch<SweepEntry>
      kind="sweep"
      location_id={location_id}
      noun="Sweep"
      nameOf={(sweep) => format.date(stateOf(sweep).sweep_date)}
      empty={
        <Empty title="No sweep yet" icon={CalendarClock}>
          Upload the store's batch export, as CSV or XLSX, to get a plan.
        </Empty>
      }
      start={(show) => <UploadExport location_id={location_id} onStarted={show} />}
    >
      {(sweep, entries) => <Plan sweep={sweep} entries={entries} />}
    </Batch>
  );
}

const VIEWS: Record<string, (entry: Entry<SweepEntry>) => boolean> = {
  Plan: ({ status, proposed_action }) => status !== 'flagged' && proposed_action !== 'MONITOR',
  Markdowns: ({ status, proposed_action }) => status !== 'flagged' && proposed_action === 'MARKDOWN',
  Pulls: ({ proposed_action }) => proposed_action === 'PULL_FROM_SALE' || proposed_action === 'DONATE_OR_WRITE_OFF',
  Flagged: ({ status }) => status === 'flagged',
  'All lines': () => true,
};
const walkOrder = new Intl.Collator('en', { numeric: true });

function actionOf(entry: Entry<SweepEntry>, money: (minor: number) => string): string {
  const { status, proposed_action, proposed_markdown_pct, new_price_minor } = entry;
  if (status === 'flagged') return 'Check by hand';
  const action =
    new_price_minor === null
      ? words(proposed_action.toLowerCase())
      : `${proposed_markdown_pct}% off, to ${money(new_price_minor)}`;
  if (status === 'scheduled') return `At midnight: ${action}`;
  return isDropped(entry) ? `Not done: ${action}` : action;
}

const isDropped = ({ status }: Entry<SweepEntry>) => ['rejected', 'expired', 'flagged'].includes(status);

/** The proposal until something is decided, and from then on what was done. */
function Figures({ sweep, entries, plan }: { sweep: CaseView; entries: Entry<SweepEntry>[]; plan: PlanView }) {
  const { money, number } = useFormat();
  const { applied } = plan;
  const having = (...statuses: string[]) => entries.filter(({ status }) => statuses.includes(status)).length;
  const decided = sweep.outcome !== null || sweep.approvals.some(({ decided_by }) => decided_by !== null);
  const waiting = having('proposed', 'approved', 'scheduled');
  const figures: [label: string, value: string, hint: string][] = decided
    ? [
        ['Marked down', number(applied.markdowns), `Gave away ${money(applied.markdown_cost_minor)}`],
        ['Pulled', number(applied.pulls), `Worth ${money(applied.pull_value_minor)}`],
        [
          'Not done',
          number(waiting + having('rejected', 'expired')),
          waiting > 0 ? `${number(waiting)} still waiting` : 'Rejected or left out',
        ],
      ]
    : [
        ['Value at stake', money(plan.value_at_stake_minor), `Of ${countOf(plan.lines, 'line')}`],
        ['To mark down', number(plan.markdowns), `Would give away ${money(plan.markdown_cost_minor)}`],
        ['To pull', number(plan.pulls), `Worth ${money(plan.pull_value_minor)}`],
      ];
  return (
    <SimpleGrid cols={{ base: 2, sm: 4 }} role="group" aria-label="Figures of the sweep">
      {figures.map(([label, value, hint]) => (
        <Stat key={label} label={label} value={value} hint={hint} />
      ))}
      <Stat label="Flagged" value={number(having('flagged'))} hint="Need a look by hand" />
    </SimpleGrid>
  );
}

function Plan({ sweep, entries }: { sweep: CaseView; entries: Entry<SweepEntry>[] }) {
  const format = useFormat();
  const prose = useProse();
  const [view, setView] = useState('Plan');
  const { plan, labels, export_notes } = stateOf(sweep);
  const approval = sweep.approvals.find(({ status }) => status === 'pending');
  const retry = useAction(`print ${sweep.id}`, (_: void, event_id) =>
    api.post(path`/v1/cases/${sweep.id}/events`, { event_id, type: 'resume' }),
  );
  const result = useGet<PlanView>(plan ? path`/v1/sweeps/${sweep.id}/plan` : null);
  useDidUpdate(() => void (plan && result.refetch()), [entries]);
  if (!plan)
    return (
      sweep.outcome && (
        <Alert color="yellow">
          No plan was made: {words(sweep.outcome).toLowerCase()}. {export_notes.join(' ')}
        </Alert>
      )
    );

  const shown = entries
    .filter(VIEWS[view] ?? Boolean)
    .toSorted((a, b) => walkOrder.compare(a.shelf_zone ?? '', b.shelf_zone ?? ''));
  const in_force = result.data?.applied.labels ?? 0;
  const download = (file_id: string, label: string, Icon: typeof Download) => (
    <Button component="a" href={fileUrl(file_id)} variant="default" leftSection={<Icon size={16} />}>
      {label}
    </Button>
  );
  return (
    <>
      <Loaded query={result}>{(figures) => <Figures sweep={sweep} entries={entries} plan={figures} />}</Loaded>
      {sweep.waiting_for === 'printer' && (
        <Alert color="yellow">
          The label printer does not answer.
          <Button variant="default" size="compact-sm" ml="sm" {...retry.button()}>
            Try again
          </Button>
        </Alert>
      )}
      <Section
        title="The plan"
        description={<span className="typed">As proposed: {prose(plan.summary)}</span>}
        actions={
          <>
            {entries.some(({ status }) => status === 'rejected' || status === 'expired') && (
              <EventButton of={sweep} event={{ type: 'left_out' }} variant="default">
                Decide the left-out lines again
              </EventButton>
            )}
            {entries.some(({ status }) => status === 'applied') && (
              <Button component={Link} href={path`/walk-list/${sweep.id}`} variant="default">
                Walk-list
              </Button>
            )}
            {plan.file_id && download(plan.file_id, 'Spreadsheet', Download)}
            {labels && in_force > 0 && download(labels.file_id, `Print ${countOf(in_force, 'label')}`, Printer)}
          </>
        }
      >
        {plan.over_ordering.length > 0 && (
          <List size="sm" className="typed">
            {plan.over_ordering.map(({ category, advice }) => (
              <List.Item key={category}>
                <Text span inherit fw={600}>
                  {category}:
                </Text>{' '}
                {prose(advice)}
              </List.Item>
            ))}
          </List>
        )}
        {export_notes.length > 0 && (
          <Alert color={approval ? 'yellow' : 'gray'} role="note" className="typed">
            {export_notes.join('\n')}
          </Alert>
        )}
        <SegmentedControl aria-label="Lines to show" data={Object.keys(VIEWS)} value={view} onChange={setView} />
        <EntryTable
          key={approval?.id}
          label="Lines of the plan"
          entries={shown}
          approval={approval}
          on_rejection="None of these is marked down or pulled, not even stock that is past its date. You can still approve them today, and they come back in the next sweep."
          nameOf={({ name, sku, batch_id }) => [name ?? sku, batch_id].filter(Boolean).join(' ')}
          columns={[
            { label: 'Zone', width: 56, cell: ({ shelf_zone }) => [shelf_zone] },
            {
              label: 'Product',
              cell: ({ name, sku, batch_id }) => [name, [sku, batch_id].filter(Boolean).join(' · ')],
            },
            {
              label: 'Expires',
              width: 112,
              cell: ({ expiry_date, qty_on_hand }) => [
                expiry_date && format.date(expiry_date),
                qty_on_hand !== null && `${format.number(qty_on_hand)} on hand`,
              ],
            },
            {
              label: 'Action',
              cell: (entry) => [
                actionOf(entry, format.money),
                [prose(entry.reason), entry.oddity].filter(Boolean).join(' '),
              ],
            },
            {
              label: 'Cost',
              width: 100,
              right: true,
              cell: (entry) => [entry.cost_minor > 0 && !isDropped(entry) && format.money(entry.cost_minor)],
            },
          ]}
        />
      </Section>
    </>
  );
}
