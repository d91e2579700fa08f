import { Badge, List, SegmentedControl, Table, Text } from '@mantine/core';
import { useState } from 'react';
import type { Page } from '../../../../policy/contracts/common.ts';
import type { Dimension, IssueReportView } from '../../../../policy/issues/contracts.ts';
import { useFormat } from '../../lib/format.ts';
import { useGet } from '../../lib/queries.ts';
import { Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { inWords, ISSUE_TYPES } from './single-issue.tsx';

const DIMENSIONS: Record<Dimension, string> = {
  picker: 'Picker',
  station: 'Station',
  sku: 'SKU',
  lot: 'Lot',
  supplier: 'Supplier',
  hour: 'Hour',
  stage: 'Stage',
};
const MOST_ROWS = 24;

export function Clusters({ case_id }: { case_id: string }) {
  const query = useGet<Page<IssueReportView>>('/v1/issue-reports', { case_id }, { live: true });
  return <Loaded query={query}>{({ items: [report] }) => report && <HeatMap report={report} />}</Loaded>;
}

function HeatMap({ report: { clusters, tables } }: { report: IssueReportView }) {
  const format = useFormat();
  const [dimension, setDimension] = useState<Dimension>(clusters[0]?.dimension ?? 'sku');
  const cells = tables[dimension].toSorted((a, b) => b.issues - a.issues).slice(0, MOST_ROWS);
  const hottest = Math.max(1, ...cells.flatMap(({ by_type }) => Object.values(by_type)));
  // The darkest shade that still leaves its figure readable.
  const heat = (issues = 0) => (issues > 0 ? `orange.${Math.ceil((4 * issues) / hottest)}` : undefined);

  return (
    <Section title="Where issues cluster" description={clusters.length === 0 && 'Nothing stands out from chance.'}>
      <List type="ordered" size="sm" spacing="xs" className="typed">
        {clusters.map(({ rank, dimension: of, key, hypothesis, action }) => (
          <List.Item key={rank}>
            <Text span inherit fw={600}>
              {DIMENSIONS[of]} {key}.
            </Text>{' '}
            {hypothesis} {action}
          </List.Item>
        ))}
      </List>
      <SegmentedControl<Dimension>
        aria-label="Count by"
        data={(Object.keys(DIMENSIONS) as Dimension[]).map((value) => ({ value, label: DIMENSIONS[value] }))}
        value={dimension}
        onChange={setDimension}
      />
      <Table.ScrollContainer minWidth={640} type="native" tabIndex={0} role="group" aria-label="Heat map">
        <Table layout="fixed" ta="center" withColumnBorders>
          <Table.Thead>
            <Table.Tr>
              <Table.Th w={200}>{DIMENSIONS[dimension]}</Table.Th>
              {[...ISSUE_TYPES.map(inWords), 'Of orders'].map((label) => (
                <Table.Th key={label} ta="center">
                  {label}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {cells.map(({ key, by_type, rate }) => (
              <Table.Tr key={key}>
                <Table.Th scope="row" className="typed" fw={500}>
                  {key}{' '}
                  {clusters.some((cluster) => cluster.dimension === dimension && cluster.key === key) && (
                    <Badge color="red">Cluster</Badge>
                  )}
                </Table.Th>
                {ISSUE_TYPES.map((type) => (
                  <Table.Td key={type} bg={heat(by_type[type])}>
                    {by_type[type] || ''}
                  </Table.Td>
                ))}
                <Table.Td>{rate === null ? '–' : format.percent(rate)}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Section>
  );
}
