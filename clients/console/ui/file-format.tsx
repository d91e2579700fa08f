import { NativeSelect, type NativeSelectProps } from '@mantine/core';

const picker = (label: string, choices: Record<string, string>) => (props: NativeSelectProps) => (
  <NativeSelect
    label={label}
    data={Object.entries(choices).map(([value, said]) => ({ value, label: said }))}
    {...props}
  />
);

export const EncodingPicker = picker('Encoding', {
  '': 'UTF-8, the usual',
  'windows-1252': 'Western, from Windows',
  macintosh: 'Western, from an old Mac',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  shift_jis: 'Japanese',
  gb18030: 'Chinese',
});

export const DateOrderPicker = picker('Dates in the file', {
  '': 'As the file shows',
  'day-first': 'Day first (31/01)',
  'month-first': 'Month first (01/31)',
});

export const DecimalMarkPicker = picker('Decimals', {
  '': 'As the file shows',
  '.': 'After a point (1.50)',
  ',': 'After a comma (1,50)',
});

export const TABLE_FILES = '.csv,.tsv,.txt,.xlsx';
