import { Button, Checkbox, Group, NativeSelect, Pill, SimpleGrid, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ImportKind, ImportOptions, ImportPreview } from '../../../../policy/contracts/imports.ts';
import { useForm } from '../../lib/form.ts';
import { useLocations } from '../../lib/locations.ts';
import { choices, labelOf, words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { DateOrderPicker, DecimalMarkPicker, EncodingPicker } from '../../ui/file-format.tsx';
import { Form } from '../../ui/form.tsx';
import { Section } from '../../ui/page.tsx';
import { Quiet } from '../../ui/text.tsx';

const KINDS: ImportKind[] = ['orders', 'products', 'stock', 'customers', 'locations', 'suppliers', 'staff'];

interface Props {
  preview: ImportPreview;
  onChange: (changes: ImportOptions) => void;
}

export function FileOptions({ preview: { kind, taken_for, is_remembered, options, notes }, onChange }: Props) {
  const pick = (name: 'encoding' | 'date_order' | 'decimal_mark') => ({
    value: options[name] ?? '',
    onChange: ({ target }: { target: { value: string } }) => onChange({ [name]: target.value || undefined }),
  });
  const tick = (name: 'derive_skus' | 'add_missing' | 'minor_units', label: string) => (
    <Checkbox
      label={label}
      checked={options[name] ?? false}
      onChange={({ target }) => onChange({ [name]: target.checked })}
    />
  );
  const has_goods = kind === 'orders' || kind === 'products' || kind === 'stock';

  return (
    <Section
      title={kind ? `Taken for ${taken_for ?? kind}` : 'What does the file hold?'}
      description={[is_remembered && 'It is read as the last file with these headings was.', ...notes]
        .filter(Boolean)
        .join(' ')}
      actions={
        is_remembered && (
          <Button variant="default" onClick={() => onChange({ column_map: {}, value_map: {}, afresh: true })}>
            Start afresh
          </Button>
        )
      }
    >
      <SimpleGrid cols={{ base: 2, md: 4 }}>
        <NativeSelect
          label="It holds"
          data={choices(KINDS, kind ? undefined : 'Choose')}
          value={kind ?? ''}
          onChange={({ target }) =>
            onChange({ kind: target.value as ImportKind, column_map: {}, defaults: {}, value_map: {} })
          }
        />
        <EncodingPicker {...pick('encoding')} />
        <DateOrderPicker {...pick('date_order')} />
        <DecimalMarkPicker {...pick('decimal_mark')} />
      </SimpleGrid>
      {has_goods && (
        <Group>
          {tick('derive_skus', 'Make a SKU where there is none')}
          {tick('add_missing', 'Add new locations and suppliers')}
          {tick('minor_units', 'Amounts are in cents')}
        </Group>
      )}
    </Section>
  );
}

type Column = ImportPreview['columns'][number];

/** `chosen` is what this person has changed, which lies over the preset. */
export function Mapping({
  preview: { columns, file_headings, unread_headings, options },
  chosen,
  onChange,
}: Props & { chosen: ImportOptions }) {
  const { nameOf } = useLocations();
  const [shows_all, { toggle }] = useDisclosure();
  const valuesOf = ({ name, values }: Column) =>
    values.map((value) => ({ value, label: name === 'location_id' ? nameOf(value) : words(value) }));
  const matters = ({ name, required, heading }: Column) =>
    required || heading !== null || name === 'location_id' || name in { ...options.column_map, ...options.defaults };

  function source(column: Column) {
    const mapped = [options.column_map?.[column.name] ?? []].flat();
    // Several headings, or cells that are joined.
    const several =
      mapped.length > 1 || mapped[0]?.includes('{') ? mapped.join(', or ').replaceAll(/[{}]/g, '') : undefined;
    return (
      <NativeSelect
        aria-label={`Heading for ${labelOf(column.name)}`}
        size="xs"
        data={[{ value: '', label: 'Not read' }, ...new Set([...(several ? [several] : []), ...file_headings])]}
        value={several ?? column.heading ?? ''}
        onChange={({ target }) => onChange({ column_map: { ...chosen.column_map, [column.name]: target.value } })}
      />
    );
  }

  function fallback(column: Column) {
    const value = options.defaults?.[column.name] ?? '';
    function set(typed: string): void {
      const { [column.name]: _old, ...others } = chosen.defaults ?? {};
      if (typed !== value) onChange({ defaults: typed === '' ? others : { ...others, [column.name]: typed } });
    }
    const shared = { 'aria-label': `Default for ${labelOf(column.name)}`, size: 'xs' };
    return column.values.length > 0 ? (
      <NativeSelect
        {...shared}
        data={[{ value: '', label: 'None' }, ...valuesOf(column)]}
        value={value}
        onChange={({ target }) => set(target.value)}
      />
    ) : (
      <TextInput
        {...shared}
        key={value}
        defaultValue={value}
        maxLength={300}
        onBlur={({ target }) => set(target.value.trim())}
      />
    );
  }

  return (
    <Section
      title="Columns"
      description="Your changes are remembered for the next file with these headings, but for the defaults."
      actions={
        <Button variant="default" size="xs" onClick={toggle}>
          {shows_all ? 'Show fewer' : 'Show every column'}
        </Button>
      }
    >
      <DataTable
        rows={columns.filter((column) => shows_all || matters(column))}
        fz="sm"
        verticalSpacing={4}
        layout="fixed"
        columns={{
          Column: ({ name }) => labelOf(name),
          'In the file': source,
          'If empty': fallback,
        }}
      />
      {unread_headings.length > 0 && <Quiet>Not read: {unread_headings.join(', ')}</Quiet>}
      <Meanings
        columns={columns.filter(({ heading, values }) => heading !== null && values.length > 0)}
        valuesOf={valuesOf}
        shown={options.value_map ?? {}}
        onChange={(name, meanings) => onChange({ value_map: { ...chosen.value_map, [name]: meanings } })}
      />
    </Section>
  );
}

interface MeaningsProps {
  columns: Column[];
  valuesOf: (column: Column) => { value: string; label: string }[];
  shown: NonNullable<ImportOptions['value_map']>;
  onChange: (column: string, meanings: Record<string, string>) => void;
}

/** For the file's own words, such as the name that it gives a store. */
function Meanings({ columns, valuesOf, shown, onChange }: MeaningsProps) {
  const form = useForm(null, { name: '', text: '', value: '' });
  const column = columns.find(({ name }) => name === form.values.name) ?? columns[0];
  if (!column) return null;
  const value = column.values.includes(form.values.value) ? form.values.value : (column.values[0] ?? '');
  const meanings = shown[column.name] ?? {};
  const without = (text: string) => Object.fromEntries(Object.entries(meanings).filter(([other]) => other !== text));

  return (
    <Form gap="xs" onSubmit={() => onChange(column.name, { ...meanings, [form.values.text.trim()]: value })}>
      <Group align="flex-end" gap="xs">
        <NativeSelect
          label="Under"
          data={columns.map(({ name }) => ({ value: name, label: labelOf(name) }))}
          {...form.field('name')}
          value={column.name}
        />
        <TextInput label="the file's word" required withAsterisk={false} maxLength={300} {...form.field('text')} />
        <NativeSelect label="means" data={valuesOf(column)} {...form.field('value')} value={value} />
        <Button type="submit" variant="default">
          Add
        </Button>
      </Group>
      <Group gap="xs">
        {Object.entries(meanings)
          .filter(([text, meant]) => text !== '' && !text.includes('*') && meant !== '')
          .map(([text, meant]) => (
            <Pill
              key={text}
              withRemoveButton
              removeButtonProps={{ 'aria-label': `Forget ${text}`, 'aria-hidden': false }}
              onRemove={() => onChange(column.name, without(text))}
            >
              {text} means {words(meant)}
            </Pill>
          ))}
      </Group>
    </Form>
  );
}
