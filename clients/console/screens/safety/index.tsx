import { Badge } from '@mantine/core';
import { ShieldCheck } from 'lucide-react';
import type { CaseSummary } from '../../../../policy/contracts/cases.ts';
import type { RecallState } from '../../../../policy/recalls/contracts.ts';
import type { SafetyReportState } from '../../../../policy/safety/contracts.ts';
import { CaseLink, CaseStatus } from '../../case/labels.tsx';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { useNames } from '../../lib/names.ts';
import { usePages } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Page, Section } from '../../ui/page.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';
import { StartRecall } from './start-recall.tsx';

export default function Safety() {
  const { dateTime } = useFormat();
  const [{ nameOf }, names] = [useLocations(), useNames()];
  const reports = usePages<CaseSummary>('/v1/cases', { kind: 'safety_report' }, { live: true });
  const recalls = usePages<CaseSummary>('/v1/cases', { kind: 'recall' }, { live: true });
  const stateOf = ({ state }: CaseSummary) => state as SafetyReportState & RecallState;
  const first = {
    Case: (row: CaseSummary) => <CaseLink of={row} />,
    Opened: ({ opened_at }: CaseSummary) => dateTime(opened_at),
  };

  return (
    <Page
      title="Safety"
      description="Customers who may have been harmed, and products that are recalled"
      actions={<StartRecall />}
    >
      <Section title="Safety reports">
        <Loaded query={reports} empty={<Empty icon={ShieldCheck} title="No safety reports" />}>
          {(rows) => (
            <DataTable
              min_width={640}
              rows={rows.toSorted((a, b) => Number(a.outcome !== null) - Number(b.outcome !== null))}
              columns={{
                ...first,
                Harm: (row) => words(stateOf(row).harm),
                Goods: { typed: true, cell: (row) => stateOf(row).names.slice(0, 3).join(', ') },
                Location: ({ location_id }) => nameOf(location_id),
                Status: (row) =>
                  row.outcome ? (
                    words(row.outcome)
                  ) : stateOf(row).taken_by ? (
                    `With ${names.person(stateOf(row).taken_by)}`
                  ) : (
                    <Badge color="red">Nobody has taken it</Badge>
                  ),
              }}
            />
          )}
        </Loaded>
        <More query={reports} />
      </Section>
      <Section title="Recalls">
        <Loaded query={recalls} empty={<Quiet>Nothing has been recalled.</Quiet>}>
          {(rows) => (
            <DataTable
              min_width={640}
              rows={rows}
              columns={{
                ...first,
                Product: { typed: true, cell: (row) => stateOf(row).name },
                Lot: { typed: true, cell: (row) => stateOf(row).batch_id ?? 'All' },
                Status: (row) => <CaseStatus of={row} />,
              }}
            />
          )}
        </Loaded>
        <More query={recalls} />
      </Section>
    </Page>
  );
}
