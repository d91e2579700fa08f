import { Alert, Anchor, List, SimpleGrid, Text } from '@mantine/core';
import { Link } from 'wouter';
import { countOf } from '../../../../policy/words.ts';
import { describeExample, headline, signed } from '../../../../policy/backtest/words.ts';
import type { BacktestReport, Example, Figures } from '../../../../policy/contracts/backtest.ts';
import { path } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Stat } from '../../ui/page.tsx';
import { Caption } from '../../ui/text.tsx';
import { pathInWords } from './diff.tsx';

export function BacktestResult({ report }: { report: BacktestReport }) {
  const { total, unknowns, not_replayed } = report;
  const { money, number } = useFormat();
  const { nameOf } = useLocations();
  return (
    <>
      <Text fw={600} role="status">
        {headline(total)}
      </Text>
      {total.changed > 0 && (
        <>
          <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }}>
            <Stat
              label="Money"
              value={signed(total.difference_minor, money)}
              hint={`on ${money(total.cost_before_minor)}`}
            />
            <Stat label="Paid without a person" value={signed(total.automatic_difference_minor, money)} />
            <Stat label="Approvals saved" value={number(total.approvals_saved)} />
            <Stat label="Approvals added" value={number(total.approvals_added)} />
          </SimpleGrid>
          <Split title="Rule" rows={report.by_rule} nameOf={({ rule }) => pathInWords(rule)} />
          <Split
            title="Location"
            rows={report.by_location}
            nameOf={(row) => nameOf(row.location_id) || 'No location'}
          />
          <Split title="Kind of case" rows={report.by_kind} nameOf={({ kind }) => words(kind)} />
          <Examples examples={report.examples} />
        </>
      )}
      {unknowns.length + not_replayed.length > 0 && (
        <Alert color="blue" role="note" title="What this cannot know">
          <List size="sm" spacing={4}>
            {unknowns.map(({ code, decisions, text }) => (
              <List.Item key={code}>
                {text} {decisions > 0 && `(${countOf(decisions, 'decision')})`}
              </List.Item>
            ))}
            {not_replayed.length > 0 && (
              <List.Item>The figures leave out your changes to {not_replayed.map(pathInWords).join('; ')}.</List.Item>
            )}
          </List>
        </Alert>
      )}
    </>
  );
}

interface SplitProps<Row> {
  title: string;
  rows: Row[];
  nameOf: (row: Row) => string;
}

function Split<Row extends Figures>({ title, rows, nameOf }: SplitProps<Row>) {
  const { money, number } = useFormat();
  return (
    <DataTable
      rows={rows.filter(({ changed }) => changed > 0)}
      layout="fixed"
      aria-label={`By ${title.toLowerCase()}`}
      columns={{
        [title]: { width: '32%', typed: true, cell: nameOf },
        Changed: { right: true, cell: (row) => number(row.changed) },
        Money: { right: true, cell: (row) => signed(row.difference_minor, money) },
        'Approvals saved': { right: true, cell: (row) => number(row.approvals_saved) },
        'Approvals added': { right: true, cell: (row) => number(row.approvals_added) },
      }}
    />
  );
}

function Examples({ examples }: { examples: Example[] }) {
  const { money, date } = useFormat();
  const link = ({ case_id, case_kind, sku, order_id, at }: Example) => (
    <>
      <Anchor component={Link} href={path`/cases/${case_id}`} size="sm" fw={600}>
        {words(case_kind)} {sku ?? order_id}
      </Anchor>
      <Caption>{date(at)}</Caption>
    </>
  );
  return (
    <DataTable
      rows={examples}
      layout="fixed"
      aria-label="Examples"
      columns={{
        Example: { width: '22%', typed: true, cell: link },
        Was: (example) => words(describeExample(example, money).was),
        'Would be': (example) => words(describeExample(example, money).would_be),
        Money: { width: '17%', right: true, cell: (example) => signed(example.difference_minor, money) },
      }}
    />
  );
}
