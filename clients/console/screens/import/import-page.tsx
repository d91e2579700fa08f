import { Alert, Button, NativeSelect, Progress, Stack, Table } from '@mantine/core';
import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'wouter';
import type { ImportDetail, ImportOptions, ImportPreview } from '../../../../policy/contracts/imports.ts';
import type { Report } from '../../../../policy/contracts/reports.ts';
import { path } from '../../../sdk/transport.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useLocations } from '../../lib/locations.ts';
import { useGet } from '../../lib/queries.ts';
import { useShow } from '../../lib/report-values.ts';
import { words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Page, Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Quiet, Strong } from '../../ui/text.tsx';
import { FileOptions, Mapping } from './mapping.tsx';
import { ImportStatus, Remarks, Result, withLabels } from './result.tsx';

export const ImportPage = ({ id }: { id: string }) => (
  <Loaded query={useGet<ImportDetail>(path`/v1/imports/${id}`, {}, { live: true })}>
    {(one) => <Steps of={one} />}
  </Loaded>
);

function Steps({ of }: { of: ImportDetail }) {
  const url = path`/v1/imports/${of.id}`;
  const { nameOf } = useLocations();
  const is_under_way = of.status === 'checking' || of.status === 'running';
  const [is_reopened, setReopened] = useState(false);
  const shows_file = of.has_file && !is_under_way && (of.status !== 'done' || is_reopened);
  // The file may be large, so it is read again only when the options change.
  const preview = useQuery({
    queryKey: ['import preview', of.id, of.options],
    queryFn: shows_file ? () => api.get<ImportPreview>(`${url}/preview`) : skipToken,
    placeholderData: keepPreviousData,
    staleTime: 'static',
  });
  const change = useAction(`${url} options`, (changes: ImportOptions) =>
    api.put(`${url}/options`, { ...of.options, ...changes }),
  );
  const start = useAction(`${url} run`, (dry_run: boolean) => api.post(`${url}/runs`, { dry_run }), {
    onDone: () => setReopened(false),
  });
  const refusal = of.refusal ?? (shows_file ? preview.data?.refusal : null);
  const is_ready = !refusal && preview.isSuccess && !preview.isPlaceholderData && !change.pending;
  const lacks_location =
    refusal?.fields.join() === 'column_map.location_id' &&
    preview.data?.columns.find(({ name, values }) => name === 'location_id' && values.length > 0);
  const to_leave_out = refusal?.fields.flatMap((field) => /^ignored_headings\.(.+)/s.exec(field)?.[1] ?? []) ?? [];

  return (
    <Page
      title={of.name}
      description={<ImportStatus of={of} />}
      actions={
        shows_file ? (
          <>
            <Button variant="default" disabled={!is_ready} {...start.button(true)}>
              Check the whole file
            </Button>
            <Button
              disabled={
                !preview.data?.kind || preview.data.refusal !== null || preview.isPlaceholderData || change.pending
              }
              {...start.button(false)}
            >
              Import
            </Button>
          </>
        ) : (
          <>
            {of.has_file && !is_under_way && (
              <Button variant="default" onClick={() => setReopened(true)}>
                Change the mapping
              </Button>
            )}
            <Button component={Link} href="/import" variant="default">
              Import another file
            </Button>
          </>
        )
      }
    >
      {is_under_way && (
        <Section
          title={of.status === 'checking' ? 'Checking' : 'Importing'}
          description="It carries on if you close this page."
        >
          <Progress aria-label="Progress" value={of.progress * 100} animated />
        </Section>
      )}
      {lacks_location && (
        <Section title="Which store is this file from?" description="The file does not say, and you have several.">
          <NativeSelect
            aria-label="Store"
            data={['', ...lacks_location.values].map((value) => ({ value, label: nameOf(value) || 'Choose' }))}
            value=""
            onChange={({ target }) => change.run({ defaults: { ...of.options.defaults, location_id: target.value } })}
          />
        </Section>
      )}
      {refusal && !lacks_location && (
        <Alert color="red" title="The file cannot be read this way" className="typed">
          <Stack gap="xs" align="flex-start">
            {withLabels(refusal.message)}
            {to_leave_out.length > 0 && (
              <Button
                variant="default"
                {...change.button({ ignored_headings: [...(of.options.ignored_headings ?? []), ...to_leave_out] })}
              >
                Leave {to_leave_out.length === 1 ? 'that column' : 'those columns'} out
              </Button>
            )}
          </Stack>
        </Alert>
      )}
      {of.report && <Result of={of} report={of.report} />}
      {shows_file && (
        <Loaded query={preview}>
          {(seen) => (
            <>
              <FileOptions preview={seen} onChange={change.run} />
              {!seen.refusal && (
                <Section title="The first rows, as they will be stored">
                  {seen.records.map(({ name, columns, rows }) => (
                    <Records key={name} name={name} columns={columns} rows={rows} />
                  ))}
                  {!of.report && <Remarks remarks={seen.remarks} />}
                </Section>
              )}
              {seen.kind && <Mapping preview={seen} chosen={of.options} onChange={change.run} />}
            </>
          )}
        </Loaded>
      )}
      {!of.has_file && <Quiet>The file is no longer kept.</Quiet>}
    </Page>
  );
}

function Records({ name, columns, rows }: Pick<Report, 'name' | 'columns' | 'rows'>) {
  const show = useShow();
  const shown = columns.map(
    ({ key, label, unit }) =>
      [
        label,
        {
          typed: unit === 'name',
          right: unit === 'money' || unit === 'count',
          cell: (row: Report['total']) => show(row[key], unit),
        },
      ] as const,
  );
  return (
    <Table.ScrollContainer
      minWidth={columns.length * 100}
      type="native"
      tabIndex={0}
      role="group"
      aria-label={words(name)}
    >
      <Strong>{words(name)}</Strong>
      <DataTable rows={rows} columns={Object.fromEntries(shown)} fz="sm" verticalSpacing={6} />
    </Table.ScrollContainer>
  );
}
