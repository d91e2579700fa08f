import { Button, FileButton, Group, Stack, TextInput } from '@mantine/core';
import { Upload } from 'lucide-react';
import type { CaseView } from '../../../../policy/contracts/cases.ts';
import { useAction } from '../../lib/action.ts';
import { api, uploadFile } from '../../lib/api.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useForm } from '../../lib/form.ts';
import { useSession } from '../../lib/session.ts';
import { labelOf } from '../../lib/words.ts';
import { DateOrderPicker, DecimalMarkPicker, EncodingPicker, TABLE_FILES } from '../../ui/file-format.tsx';
import { Problem } from '../../ui/states.tsx';

const filled = (values: Record<string, string>) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ''));

/** It asks how to read the file only once a refusal has named that, and keeps the answer for the next one. */
export function UploadExport({
  location_id,
  onStarted,
}: {
  location_id: string;
  onStarted: (sweep: CaseView) => void;
}) {
  const { time_zone: timeZone } = useSession().tenant;
  // The Swedish form of a date is the ISO one.
  const form = useForm(null, {
    sweep_date: new Date().toLocaleDateString('sv-SE', { timeZone }),
    date_order: '',
    encoding: '',
    decimal_mark: '',
  });
  const [column_map, setColumns] = useDraft<Record<string, string>>(`sweep columns ${location_id}`, {});
  const start = useAction(
    `sweep ${location_id}`,
    async (file: File, request_id) =>
      api.post<CaseView>('/v1/sweeps', {
        location_id,
        ...filled(form.values),
        ...(Object.values(column_map).some(Boolean) && { column_map: filled(column_map) }),
        file_id: await uploadFile(file),
        request_id,
      }),
    { onDone: onStarted, inline: true },
  );
  const refused = start.error?.errors?.map(({ field }) => field) ?? [];
  const asks = (name: 'encoding' | 'decimal_mark') => refused.includes(name) || form.values[name] !== '';
  const columns = [
    ...new Set([
      ...Object.keys(filled(column_map)),
      ...refused.flatMap((field) => /^column_map\.(.+)/.exec(field)?.[1] ?? []),
    ]),
  ];

  return (
    <Stack gap="xs" ml="auto" align="flex-end">
      <Group align="flex-end">
        <TextInput type="date" aria-label="Sweep date" {...form.field('sweep_date')} />
        <DateOrderPicker label={undefined} aria-label="Dates in the file" {...form.field('date_order')} />
        {/* The key clears the input, so that a corrected file of the same name can be chosen. */}
        <FileButton
          key={String(start.pending)}
          accept={TABLE_FILES}
          inputProps={{ 'aria-label': 'Export file' }}
          onChange={(file) => file && start.run(file)}
        >
          {(props) => (
            <Button {...props} variant="default" loading={start.pending} leftSection={<Upload size={16} />}>
              Upload an export
            </Button>
          )}
        </FileButton>
      </Group>
      <Problem
        error={start.error}
        retry={refused.length > 0 ? () => start.input && start.run(start.input) : undefined}
      />
      <Group align="flex-end" justify="flex-end">
        {asks('encoding') && <EncodingPicker {...form.field('encoding')} />}
        {asks('decimal_mark') && <DecimalMarkPicker {...form.field('decimal_mark')} />}
        {columns.map((name) => (
          <TextInput
            key={name}
            label={`The heading for "${labelOf(name)}"`}
            value={column_map[name] ?? ''}
            onChange={({ target }) => setColumns({ ...column_map, [name]: target.value })}
          />
        ))}
      </Group>
    </Stack>
  );
}
