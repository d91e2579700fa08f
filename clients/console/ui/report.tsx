import { Button, Group, Table, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Download } from 'lucide-react';
import type { Report } from '../../../policy/contracts/reports.ts';
import { type Query, withQuery } from '../lib/api.ts';
import { useShow } from '../lib/report-values.ts';
import { DataTable } from './data-table.tsx';

const FIRST_ROWS = 8;

export const Downloads = ({ title, url, query }: { title: string; url: string; query: Query }) =>
  ['CSV', 'XLSX'].map((format) => (
    <Button
      key={format}
      component="a"
      href={withQuery(`${url}/${format.toLowerCase()}`, query)}
      aria-label={`${format} of ${title}`}
      variant="default"
      size="xs"
      leftSection={<Download size={14} />}
    >
      {format}
    </Button>
  ));

export const NothingInPeriod = () => (
  <Text size="sm" c="dimmed" ta="center" py="xl">
    Nothing in this period
  </Text>
);

/** The total is of all rows, also while only the first are shown. */
export function ReportTable({
  report: { title, columns, rows, total },
  whole = false,
}: {
  report: Report;
  whole?: boolean;
}) {
  const show = useShow();
  const [opened, { toggle }] = useDisclosure(whole);
  const shown = columns.map(({ key, label, unit }, index) => {
    const cell = (row: Report['total']) => show(row[key], unit);
    const foot = index === 0 ? 'Total' : total[key] == null ? '' : cell(total);
    return [
      label,
      { cell, foot, right: !['text', 'name', 'date'].includes(unit), typed: unit === 'name' || key === 'reason' },
    ] as const;
  });
  return (
    <>
      <Table.ScrollContainer minWidth={0} type="native" tabIndex={0} role="group" aria-label={`${title}, in figures`}>
        <DataTable rows={opened ? rows : rows.slice(0, FIRST_ROWS)} columns={Object.fromEntries(shown)} />
      </Table.ScrollContainer>
      {rows.length > FIRST_ROWS && !whole && (
        <Group justify="center">
          <Button variant="subtle" size="xs" onClick={toggle}>
            {opened ? 'Show fewer' : `Show all ${rows.length} rows`}
          </Button>
        </Group>
      )}
    </>
  );
}
