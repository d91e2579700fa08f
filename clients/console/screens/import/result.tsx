import { Alert, Badge, Button } from '@mantine/core';
import { Download } from 'lucide-react';
import { capitalised, countOf } from '../../../../policy/words.ts';
import type { ImportDetail, ImportReport, ImportView, LineRemark } from '../../../../policy/contracts/imports.ts';
import { path } from '../../../sdk/transport.ts';
import { useFormat } from '../../lib/format.ts';
import { useProse } from '../../lib/prose.ts';
import { labelOf, words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Section } from '../../ui/page.tsx';
import { Quiet } from '../../ui/text.tsx';

const STATUS: Record<ImportView['status'], [label: string, color: string]> = {
  draft: ['Not imported', 'gray'],
  checking: ['Checking', 'blue'],
  checked: ['Checked, not imported', 'yellow'],
  running: ['Importing', 'blue'],
  done: ['Imported', 'green'],
  refused: ['Refused', 'red'],
};

export function ImportStatus({ of: { status, report } }: { of: ImportView }) {
  const [label, color] = status === 'done' && report?.unusable_rows ? ['Imported in part', 'orange'] : STATUS[status];
  return <Badge color={color}>{label}</Badge>;
}

/** The causes name columns as the command line does. */
export const withLabels = (text: string): string =>
  text.replaceAll(/"(?:[^"\\]|\\.)*"|\b[a-z]+(?:_[a-z\d]+)+\b|\b(?:sku|qty)(?=:)/g, (found) =>
    found.startsWith('"') ? found : labelOf(found).replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase()),
  );

export function Remarks({ remarks }: { remarks: LineRemark[] }) {
  const prose = useProse();
  return (
    remarks.length > 0 && (
      <DataTable
        rows={remarks}
        fz="sm"
        verticalSpacing={4}
        aria-label="Remarks"
        columns={{
          Line: { width: '4rem', cell: ({ line }) => line },
          Remark: { typed: true, cell: ({ text }) => capitalised(prose(withLabels(text))) },
        }}
      />
    )
  );
}

export function Result({ of, report }: { of: ImportDetail; report: ImportReport }) {
  const { number } = useFormat();
  const is_check = of.status === 'checked';
  const figure = (how: 'created' | 'updated' | 'unchanged') => ({
    right: true,
    cell: (row: Record<typeof how, number>) => number(row[how]),
  });
  const unused = report.unusable_rows;

  return (
    <Section
      title={is_check ? 'What the import would do' : 'What was imported'}
      description={`${countOf(report.rows, 'row')} read${is_check ? '. Nothing has been stored.' : '.'}`}
      actions={
        unused > 0 &&
        of.has_file && (
          <Button
            component="a"
            href={path`/v1/imports/${of.id}/unused`}
            variant="default"
            leftSection={<Download size={16} />}
          >
            Download the unused rows
          </Button>
        )
      }
    >
      <DataTable
        rows={Object.entries(report.saved).map(([kind, counts]) => ({ kind, ...counts }))}
        fz="sm"
        columns={{
          Records: ({ kind }) => words(kind),
          New: figure('created'),
          Changed: figure('updated'),
          Unchanged: figure('unchanged'),
        }}
      />
      {report.notes.map((note) => (
        <Quiet key={note}>{note}</Quiet>
      ))}
      {unused > 0 && (
        <Alert color="yellow" role="status">
          {countOf(unused, 'row')} {is_check ? 'cannot be' : unused === 1 ? 'was not' : 'were not'} used. Correct the
          file or the mapping, and import it again: what is stored already stays as it is.
        </Alert>
      )}
      <Remarks remarks={of.remarks} />
    </Section>
  );
}
