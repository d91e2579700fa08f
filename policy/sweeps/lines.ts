import { MOST_ENTRIES } from '../batches/protocol.ts';
import { LIMITS } from '../limits.ts';
import { fromThousandths, sum, toThousandths } from '../money.ts';
import { listedIn } from '../names.ts';
import type { ExportLine } from './contracts.ts';

/** A whole export fits one approval. */
export const MOST_LINES = MOST_ENTRIES;

/** Keeps the total of a full export exact. */
const MOST_VALUE_MINOR = Math.floor(Number.MAX_SAFE_INTEGER / MOST_LINES);

type Batch = { sku: string | null; batch_id: string | null; name?: string | null };

/** Past-date stock is pulled even if its line has no SKU or batch, so its name may have to stand in. */
export const batchOf = ({ sku, batch_id, name }: Batch) => ({ sku: sku ?? name ?? '', batch_id: batch_id ?? '' });
export const batchKey = (batch: Batch): string => JSON.stringify(batchOf(batch));

export { categoryKey } from '../names.ts';

/** A line that names no category stays in, since it may be perishable. */
export function scopeOf(categories: string[]): (line: ExportLine) => boolean {
  const isWanted = listedIn(categories);
  return ({ category }) => categories.length === 0 || category === null || isWanted(category);
}

export const withFault = (line: ExportLine, fault: string): ExportLine => ({
  ...line,
  fault: line.fault ? `${line.fault}; ${fault}` : fault,
});

/** Empties the cells that could be read and cannot be true. */
export function checkLine(read: ExportLine): ExportLine {
  let line = { ...read };
  const refuse = (field: keyof ExportLine, cause: string) => (line = withFault({ ...line, [field]: null }, cause));

  for (const field of ['sku', 'batch_id'] as const) {
    if ((line[field]?.length ?? 0) > LIMITS.id_length) refuse(field, `${field} is too long`);
  }
  for (const field of ['name', 'category', 'shelf_zone'] as const) {
    const text = line[field];
    if (text && text.length > LIMITS.id_length) line[field] = Array.from(text).slice(0, LIMITS.id_length).join('');
  }
  for (const field of ['qty_on_hand', 'avg_daily_sales_7d'] as const) {
    const value = line[field] ?? 0;
    if (value < 0) refuse(field, `${field} is negative`);
    if (value > LIMITS.qty) refuse(field, `${field} is above ${LIMITS.qty}`);
  }
  if (line.qty_on_hand !== null) line.qty_on_hand = fromThousandths(toThousandths(line.qty_on_hand));

  if (line.made_on && line.expiry_date && line.made_on > line.expiry_date)
    refuse('made_on', 'made_on is after its date');
  const price = line.current_price_minor;
  if (price !== null && price <= 0) refuse('current_price_minor', 'current_price is not above zero');
  else if ((price ?? 0) * Math.max(1, line.qty_on_hand ?? 0) > MOST_VALUE_MINOR) {
    refuse('current_price_minor', 'current_price is too high to be true');
  }
  return line;
}

export const datedBatchKey = (line: Batch & { expiry_date: string | null }): string =>
  `${batchKey(line)} ${line.expiry_date}`;

/** A batch may stand on several shelves. Two counts of it on one shelf are of the same goods, so the larger stands. */
function unitsByBatch(lines: ExportLine[]): (line: ExportLine) => number {
  const batches = new Map<string, Map<string | number | null, number>>();
  for (const line of lines) {
    const shelves = batches.get(datedBatchKey(line)) ?? new Map<string | number | null, number>();
    const shelf = line.batch_id === null ? line.line : line.shelf_zone;
    shelves.set(shelf, Math.max(shelves.get(shelf) ?? 0, toThousandths(line.qty_on_hand ?? 0)));
    batches.set(datedBatchKey(line), shelves);
  }
  const totals = new Map([...batches].map(([key, shelves]) => [key, fromThousandths(sum([...shelves.values()]))]));
  return (line) => totals.get(datedBatchKey(line)) ?? 0;
}

/** A batch has one price and one date. Where its lines differ, nobody can say which of them is right. */
export function markRepeats(lines: ExportLine[]): ExportLine[] {
  const keyed = lines.map((line) => ({ line, key: batchKey(line) }));
  const listings = new Map<string, number>();
  for (const { key } of keyed) listings.set(key, (listings.get(key) ?? 0) + 1);

  const contentOf = (line: ExportLine) => JSON.stringify({ ...line, line: 0 });
  const firstWith = new Map<string, number>();
  const differing = new Map<string, number[]>();
  for (const { line, key } of keyed) {
    if (listings.get(key) === 1 || firstWith.has(contentOf(line))) continue;
    firstWith.set(contentOf(line), line.line);
    differing.set(key, [...(differing.get(key) ?? []).slice(0, 2), line.line]);
  }
  const batchQty = unitsByBatch(
    keyed.flatMap(({ line, key }) =>
      listings.get(key) !== 1 && firstWith.get(contentOf(line)) === line.line ? line : [],
    ),
  );
  return keyed.map(({ line: listed, key }) => {
    if (listings.get(key) === 1) return listed;
    const first = firstWith.get(contentOf(listed)) ?? listed.line;
    const line = { ...listed, batch_qty: batchQty(listed) };
    if (first !== line.line) return { ...line, repeats_line: first };
    const other = differing.get(key)?.find((number) => number !== line.line);
    return other === undefined || line.batch_id === null
      ? line
      : withFault(line, `line ${other} lists this batch too, with other values`);
  });
}
