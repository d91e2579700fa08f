// What a markdown label's barcode holds. The console reads it too, so there is no zod here.

export interface LabelCode {
  /** A GTIN-14, or on a plain label the product's barcode or SKU. */
  product: string;
  batch_id: string;
  expiry_date: string | null;
}

/** Null unless it is 8, 12, 13 or 14 digits with the right check digit. */
export function gtinOf(barcode: string | null | undefined): string | null {
  if (!barcode || !/^(?:\d{8}|\d{12,14})$/.test(barcode)) return null;
  const gtin = barcode.padStart(14, '0');
  const total = Array.from(gtin).reduce((sum, digit, at) => sum + Number(digit) * (at % 2 === 0 ? 3 : 1), 0);
  return total % 10 === 0 ? gtin : null;
}

/** The part of GS1's character set that no printer takes for a command. */
const LOT = '[A-Za-z0-9./-]{1,20}';
const OURS = new RegExp(`^01(\\d{14})(15|17)(\\d{6})10(${LOT})$`);

/** It names the batch, so that no till gives the lower price to fresher stock. */
export function labelCode(goods: {
  sku: string;
  barcode: string | null;
  batch_id: string;
  expiry_date: string;
  date_kind: string;
}): string {
  const { sku, barcode, batch_id, expiry_date, date_kind } = goods;
  const gs1 = `01${gtinOf(barcode)}${date_kind === 'best_before' ? 15 : 17}${expiry_date.slice(2).replaceAll('-', '')}10${batch_id}`;
  return OURS.test(gs1) ? gs1 : `${barcode ?? sku}/${batch_id}`;
}

/** As people read it, and as printers take it. Null for a plain label. */
export const inBrackets = (code: string): string | null =>
  OURS.test(code) ? code.replace(OURS, '(01)$1($2)$3(10)$4') : null;

// A scanner may put the symbology first, and may pass on the separator that ends a field.
// oxlint-disable-next-line no-control-regex -- that separator
const AROUND = /^\][A-Za-z]\d|\x1d|\((?=\d\d\))|(?<=\(\d\d)\)/g;

/** From `YYMMDD`, in which GS1 lets day 00 stand for the month's last. Null if there is no such day. */
function dateOf(digits: string): string | null {
  const [year = 0, month = 0, day = 0] = digits.match(/\d\d/g)?.map(Number) ?? [];
  const date = new Date(Date.UTC(2000 + year, day === 0 ? month : month - 1, day));
  return date.getUTCMonth() + 1 === month ? date.toISOString().slice(0, 10) : null;
}

/** Each way to read a scan. A plain label has several if its SKU or batch holds a slash. */
export function readLabelCode(scanned: string): LabelCode[] {
  const [, product, , date = '', batch_id = ''] = OURS.exec(scanned.trim().replace(AROUND, '')) ?? [];
  const expiry_date = dateOf(date);
  if (product && expiry_date) return [{ product, batch_id, expiry_date }];
  return [...scanned.matchAll(/\//g)]
    .slice(0, 10)
    .map(({ index }) => ({ product: scanned.slice(0, index), batch_id: scanned.slice(index + 1), expiry_date: null }));
}

/** Every barcode or SKU that a scan may stand for, itself first. A GTIN is stored with or without its leading zeros. */
export function productCodesIn(scanned: string): string[] {
  const codes = [scanned, ...readLabelCode(scanned).map(({ product }) => product)];
  const lengths = (gtin: string | null) =>
    [8, 12, 13, 14].flatMap((length) => (gtin && /^0*$/.test(gtin.slice(0, -length)) ? gtin.slice(-length) : []));
  return [...new Set([...codes, ...codes.flatMap((code) => lengths(gtinOf(code)))])];
}
