import { z } from 'zod';
import { text } from './common.ts';

const heading = text(300);
const headings = z.array(heading).max(100);
const rowFilter = z.record(heading, headings).describe('Rows in which any of these headings has one of its values');
export type RowFilter = z.infer<typeof rowFilter>;

/** What a person can say about their CSV or XLSX file. A refusal that one of these would settle names it as its field. */
export const tableFormat = z
  .object({
    encoding: text(40).describe('Such as windows-1252. UTF-8 if absent; a byte-order mark overrules it'),
    sheet: heading,
    date_order: z.enum(['day-first', 'month-first']).describe('Settles 01/02/2024'),
    decimal_mark: z.enum(['.', ',']).describe('Settles 1.234'),
    minor_units: z
      .boolean()
      .describe('Amounts are in cents or paise. A heading that ends in such a word says the same'),
    column_map: z
      .record(heading, z.union([heading, headings]))
      .describe(
        'The heading for each column. An empty one leaves it unread, `{Date} {Time}` joins cells, and of a list the first that is filled counts',
      ),
    only_mapped: z.boolean().describe('No other column is known by its heading'),
    defaults: z.record(heading, heading).describe('For a column that the file lacks or leaves empty'),
    value_map: z
      .record(heading, z.record(heading, heading))
      .describe('By column or heading, what a value means. `*` at either end of one stands for any text'),
    carry_down: z
      .object({
        headings: headings.min(1),
        by: heading
          .optional()
          .describe('Names the record. Without it, one starts where the first of `headings` is filled'),
        from: headings.optional().describe('Where the row that is copied from has that name, if not under `by`'),
      })
      .describe("Empty cells take what their record's first row has"),
    skip_rows: rowFilter,
    row_kinds: z
      .array(z.object({ where: rowFilter, columns: headings }))
      .max(10)
      .describe('Columns that are read only on some rows'),
  })
  .partial();
export type TableFormat = z.infer<typeof tableFormat>;
