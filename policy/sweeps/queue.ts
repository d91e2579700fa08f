import { daysBetween } from '../time.ts';
import type { ExportLine } from './contracts.ts';

/**
 * Where a SKU's lots give one and the same sales figure, it is the SKU's, and the earliest date sells first. A lot's
 * turn comes when those ahead have sold out or passed their date. Lots of one date share their turn.
 */
export function withQueuedCover(lines: ExportLine[], sweep_date: string): ExportLine[] {
  const bySku = new Map<string, ExportLine[]>();
  for (const line of lines) {
    const { sku, expiry_date, qty_on_hand, repeats_line } = line;
    if (sku !== null && qty_on_hand !== null && repeats_line === null && (expiry_date ?? '') >= sweep_date)
      (bySku.get(sku) ?? bySku.set(sku, []).get(sku))?.push(line);
  }
  const covers = new Map<ExportLine, number>();
  for (const lots of bySku.values()) {
    const sales = lots[0]?.avg_daily_sales_7d;
    if (!sales || lots.length === 1 || lots.some((lot) => lot.avg_daily_sales_7d !== sales)) continue;
    const units = new Map<string, number>();
    for (const { expiry_date, qty_on_hand } of lots)
      units.set(expiry_date ?? '', (units.get(expiry_date ?? '') ?? 0) + (qty_on_hand ?? 0));
    const sold_out = new Map<string, number>();
    let turn = 0;
    for (const date of [...units.keys()].toSorted()) {
      const end = Number((turn + (units.get(date) ?? 0) / sales).toPrecision(12));
      sold_out.set(date, end);
      turn = Math.min(end, daysBetween(sweep_date, date) + 1);
    }
    for (const lot of lots) covers.set(lot, sold_out.get(lot.expiry_date ?? '') ?? Infinity);
  }
  return lines.map((line) =>
    Number.isFinite(covers.get(line)) ? { ...line, queued_cover_days: covers.get(line) } : line,
  );
}
