import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DateReader } from '../../activities/files/table/dates.ts';
import { Unusable } from '../../activities/files/table/grid.ts';
import { readDateKind } from '../../policy/sweeps/dates.ts';
import { gtinOf, inBrackets, labelCode, productCodesIn, readLabelCode } from '../../policy/sweeps/label-code.ts';
import { holds, noise, unstorableIn } from './fuzz.ts';

const GTIN = '4006381333931';
const day = fc
  .date({ min: new Date('2000-01-01'), max: new Date('2069-12-31'), noInvalidDate: true })
  .map((date) => date.toISOString().slice(0, 10));

test("a label's code names its product and batch, however the scanner passes it on", () => {
  const goods = fc.record({
    sku: fc.constantFrom('MILK', 'A/B', '01'),
    barcode: fc.constantFrom(GTIN, '96385074', '4006381333932', null),
    batch_id: noise(['L', '1', '10', '/', '-', '.', ' ', '(', ')', 'é'], 8).filter(Boolean),
    expiry_date: day,
    date_kind: fc.constantFrom('use_by', 'best_before'),
  });
  holds(goods, (given) => {
    const code = labelCode(given);
    const scans = inBrackets(code) ? [code, inBrackets(code), `]C1${code}\x1d`] : [code];
    for (const scan of scans) {
      expect(productCodesIn(scan)).toContain(given.barcode ?? given.sku);
      const expiry_date = inBrackets(code) ? given.expiry_date : null;
      expect(readLabelCode(scan)).toContainEqual(expect.objectContaining({ batch_id: given.batch_id, expiry_date }));
    }
  });
});

test('any scan has few readings, and any date in them exists', () => {
  const almost_ours = fc
    .tuple(fc.stringMatching(/^\d{6}$/), noise(['L', '1', '/', '\x1d'], 4))
    .map(([date, lot]) => `01${gtinOf(GTIN)}17${date}10${lot}`);
  holds(fc.oneof(almost_ours, noise(['01', '(01)', '17', '10', GTIN, '0', '/', ']C1', '\x1d', '😀'], 30)), (scan) => {
    const readings = readLabelCode(scan);
    expect(readings.length).toBeLessThanOrEqual(10);
    for (const { expiry_date } of readings.filter((reading) => reading.expiry_date))
      expect(new Date(expiry_date).toJSON()?.slice(0, 10)).toBe(expiry_date);
    expect(unstorableIn(productCodesIn(scan.replaceAll('\0', '')))).toEqual([]);
  });
});

test("day 00 is the month's last, and a day that does not exist is no label", () => {
  const datesIn = (digits) => readLabelCode(`010${GTIN}17${digits}10L1`).map(({ expiry_date }) => expiry_date);
  expect(['280200', '270230', '271301', '270000'].map(datesIn)).toEqual([['2028-02-29'], [], [], []]);
});

const dates = new DateReader('day-first', 'nl-NL', 'Europe/Amsterdam');

test('a month stands for its first and its last day, however it is written', () => {
  holds(day, (iso) => {
    const [year, month] = iso.split('-');
    const name = new Date(iso).toLocaleString('en', { month: 'short', timeZone: 'UTC' });
    const last = new Date(Date.UTC(year, month, 0)).toISOString().slice(0, 10);
    for (const text of [`${month}/${year}`, `${year}-${month}`, `${name}-${year.slice(2)}`, `${name} ${year}`])
      expect([dates.dateOrMonth(text, 'startOf'), dates.dateOrMonth(text, 'endOf')]).toEqual([
        `${year}-${month}-01`,
        last,
      ]);
  });
});

test('any text is a day that a spreadsheet could hold, or has a cause', () => {
  const month = fc.tuple(
    fc.constantFrom('1', '01', '12', '13', '00', 'jan', 'mei', 'constructor'),
    fc.constantFrom('/', '-', '.', ' '),
    fc.constantFrom('0000', '0027', '0999', '1899', '27', '00', '2027', '9999'),
  );
  holds(
    fc.oneof(
      month.map((parts) => parts.join('')),
      noise(['01', '2027', '27', 'jan', '/', '-', ' ', "'", '٣'], 5),
    ),
    (text) => {
      const read = dates.dateOrMonth(text, 'endOf');
      expect(read instanceof Unusable ? '1900-01-31' : read).toMatch(/^(?:19|[2-9]\d)\d\d-\d\d-\d\d$/);
      expect([undefined, 'use_by', 'best_before']).toContain(readDateKind(text));
    },
    300,
  );
});
