/** What a field gives while its text is no number. No amount or quantity may be negative, so nothing can act on it. */
export const UNREADABLE = -1;

export const decimalMark = (locale: string): string =>
  new Intl.NumberFormat(locale).formatToParts(1.5).find(({ type }) => type === 'decimal')?.value ?? '.';

/** The latest group has three digits; India's earlier ones have two. */
const groupedBy = (mark: string) => new RegExp(`^[1-9]\\d{0,2}([${mark}]\\d{2,3})*[${mark}]\\d{3}([^${mark}]\\d*)?$`);

/**
 * A typed number, in units of its last allowed decimal, or null for none. Either mark may start the decimals, except that
 * the one which the locale does not use for them may also separate thousands.
 */
export function readDecimal(typed: string, digits: number, locale: string): number | null {
  const text = typed.replaceAll(/\s/g, '');
  if (text === '') return null;
  const thousands = decimalMark(locale) === ',' ? '.' : ',';
  const plain = groupedBy(thousands).test(text) ? text.replaceAll(thousands, '') : text;
  const [, whole, decimals = ''] = /^(\d{0,12})(?:[.,](\d*))?$/.exec(plain) ?? [];
  if (whole === undefined || whole + decimals === '' || decimals.length > digits) return UNREADABLE;
  return Number(whole + decimals.padEnd(digits, '0'));
}
