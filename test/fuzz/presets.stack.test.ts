import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { partsOf } from '../../activities/files/table/templates.ts';
import { allPresets } from '../../activities/services/import/presets.ts';
import { previewImport } from '../../activities/services/import/preview.ts';
import { importPreview } from '../../policy/contracts/imports.ts';
import { newTenant, useDatabase } from '../support/database.ts';
import { LONG } from '../support/effort.ts';
import { holdsAsync, unstorableIn } from './fuzz.ts';
import { oddText } from './values.ts';

const { db } = await useDatabase();
const tenant = await newTenant(db);

/** By a column's name, a cell that gets a row further in. Any other may be empty. */
const USUAL = [
  [/^(?:order_id|sku|name|customer_name|style_id)$/, 'A1'],
  [/^(?:qty|on_hand)$/, '2'],
  [/^(?:price|unit_price)$/, '5.00'],
  [/^(?:line_total|order_total|payment_amount)$/, '10.00'],
  [/^placed_at$/, '2026-01-31'],
  [/^status$/, 'completed'],
  [/^payment_status$/, 'paid'],
  [/^email$/, 'ada@example.com'],
];
const oddCell = fc.oneof(
  oddText,
  fc.constantFrom(
    '-2',
    '0.001',
    '1,5',
    '2147483648',
    '99999999999',
    '(5.00)',
    '0000-01-01',
    '9999-12-31',
    'Refund',
    'refunded',
    'gift card',
    `${'a'.repeat(39)}😀`.repeat(20),
    '😀'.repeat(3000),
  ),
);

function usualRow({ recognised_by, column_map, carry_down, skip_rows = {} }) {
  const unmapped = [...recognised_by.map(([first]) => first), ...(carry_down?.by ?? []), ...Object.keys(skip_rows)];
  const mapped = Object.entries(column_map).flatMap(([column, templates]) =>
    [templates]
      .flat()
      .flatMap(partsOf)
      .map(({ heading }, index) => [heading, (index === 0 && USUAL.find(([name]) => name.test(column))?.[1]) || '']),
  );
  return Object.fromEntries([
    ...unmapped.map((heading) => [heading, '']),
    ...mapped,
    ...mapped.filter(([, cell]) => cell).toReversed(),
  ]);
}

/** Some exports give a sale, its lines and its payments rows of their own. */
const sortsOfRow = ({ row_kinds = [] }) =>
  row_kinds.length === 0
    ? [{}]
    : row_kinds.map(({ where }) =>
        Object.fromEntries(Object.entries(where).map(([heading, [value]]) => [heading, value])),
      );

// A preview saves its rows and rolls them back, so Postgres has its say too.
test.each(allPresets())('an odd export of $name gives records or causes that can be stored', async (preset) => {
  const usual = { ...usualRow(preset), ...sortsOfRow(preset)[0] };
  const row = fc.dictionary(fc.constantFrom(...Object.keys(usual)), oddCell, { maxKeys: 2 });
  let with_records = 0;
  await holdsAsync(
    fc.array(row, { minLength: 1, maxLength: 4 }),
    async (changes) => {
      const rows = changes.flatMap((odd, index) =>
        sortsOfRow(preset).map((sort) =>
          Object.values({ ...usual, ...sort, ...odd }).map((cell) => (cell === 'A1' ? `A${index % 3}` : cell)),
        ),
      );
      const file = Buffer.from(stringify([Object.keys(usual), ...rows]));
      const preview = await previewImport({ db, tenant, options: {}, actor: 'test' }, file);
      expect([unstorableIn(preview), importPreview.safeParse(preview).error]).toEqual([[], undefined]);
      if (preview.taken_for === preset.name && preview.records.length > 0) with_records++;
    },
    LONG ? 300 : 25,
  );
  expect(with_records).toBeGreaterThan(0);
});
