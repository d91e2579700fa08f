import { currencyExponent } from '../../../policy/money.ts';
import { type Cell, textOf, Unusable } from './grid.ts';

export type DecimalMark = '.' | ',';

export const decimalMarkOf = (locale: string): DecimalMark => ((1.5).toLocaleString(locale).includes(',') ? ',' : '.');

// Signs that shops write and Intl does not know.
const EVERYDAY_SIGNS: Record<string, string[]> = { INR: ['Rs', 'Rs.'], EUR: ['euro'], JPY: ['円'] };

export function currencySigns(currency: string, locale: string): string[] {
  const signs = [locale, 'en-001'].flatMap((language) =>
    (['symbol', 'narrowSymbol'] as const).flatMap((currencyDisplay) =>
      new Intl.NumberFormat(language, { style: 'currency', currency, currencyDisplay })
        .formatToParts(1)
        .filter((part) => part.type === 'currency')
        .map((part) => part.value),
    ),
  );
  const all = [currency, ...signs, ...(EVERYDAY_SIGNS[currency] ?? [])];
  return [...new Set(all.map((sign) => sign.normalize('NFKC').toLowerCase()))];
}

/** A number as it was written, before its marks are given a meaning. */
interface Written {
  negative: boolean;
  /** Digits and marks. Spaces and apostrophes between thousands have become `_`. */
  body: string;
  exponent: number;
  /** Whatever stands before or after it, such as a currency sign. */
  unit: string;
}

const LONGEST_NUMBER = 60;
const WRITTEN = /^((?:\p{L}+\.|[^\d.,])*)([.,]?\d(?:[\d.,]|[ '’](?=\d))*)(?:e([+-]?\d{1,3}))?(\D*)$/u;

function split(text: string): Written | undefined {
  // Normalising would make one more digit of a power or a footnote's mark: 10² is not 102.
  if (text.length > LONGEST_NUMBER || /\p{No}/u.test(text)) return undefined;
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[−–]/g, '-')
    .replace(/(?<=\d)[.,/]-+$/, ''); // "12,-" and "12/-" are whole amounts, not negative ones.
  const [, before = '', body, exponent = '0', after = ''] = WRITTEN.exec(plain) ?? [];
  if (body === undefined) return undefined;
  const around = before + after;
  const signs = around.replace(/[^-+()]/g, '');
  if (!['', '+', '-', '()'].includes(signs)) return undefined;
  return {
    negative: signs === '-' || signs === '()',
    body: body.replace(/[ '’]/g, '_'),
    exponent: Number(exponent),
    unit: around.replace(/[-+()\s]/g, ''),
  };
}

// Thousands come in threes, or in twos above the first thousand as in India.
const SHAPES: Record<DecimalMark, RegExp> = {
  '.': /^(\d*|[1-9]\d{0,2}(?:[,_]\d{3})+|[1-9]\d?(?:,\d{2})+,\d{3})(?:\.(\d+))?$/,
  ',': /^(\d*|[1-9]\d{0,2}(?:[._]\d{3})+)(?:,(\d+))?$/,
};
const MARKS: DecimalMark[] = ['.', ','];

const marksThatFit = ({ body, exponent }: Written): DecimalMark[] =>
  MARKS.filter((mark) => SHAPES[mark].test(body) && (exponent === 0 || !body.includes(mark === '.' ? ',' : '.')));

/** The decimal marks under which the text is a number; none if the mark makes no difference to it. */
export function decimalMarksOf(text: string): DecimalMark[] {
  const written = /[.,]/.test(text) ? split(text) : undefined;
  return written && /[.,]/.test(written.body) ? marksThatFit(written) : [];
}

export interface NumberStyle {
  /** Settles values such as 1.234, which are numbers under either mark. */
  mark: DecimalMark;
  /** What may stand beside the number, in lower case. */
  units: readonly string[];
}

/**
 * The number times 10^shift. Moving the point in the text keeps 19.99 × 100 exact.
 * Digits beyond the fifteenth are noise from a program's binary arithmetic.
 */
function shifted(cell: Cell, style: NumberStyle, shift: number, what: string): number | Unusable {
  if (typeof cell !== 'string' && cell.format.is_date) return new Unusable(`is formatted as a date, not as ${what}`);
  const written = split(textOf(cell));
  const fits = written ? marksThatFit(written) : [];
  const preferred = typeof cell === 'string' ? style.mark : '.';
  const mark = fits.includes(preferred) ? preferred : fits[0];
  if (!written || !mark || (written.unit && !style.units.includes(written.unit))) return new Unusable(`is not ${what}`);
  const [, whole = '', fraction = ''] = SHAPES[mark].exec(written.body) ?? [];
  const size = Number(`0${whole.replace(/\D/g, '')}.${fraction}0e${written.exponent + shift}`);
  if (size >= 1e15) return new Unusable('is too large');
  return Number(size.toPrecision(15)) * (written.negative && size > 0 ? -1 : 1);
}

export const readNumber = (cell: Cell, mark: DecimalMark): number | Unusable =>
  shifted(cell, { mark, units: [] }, 0, 'a number');

export function readPercent(cell: Cell, mark: DecimalMark): number | Unusable {
  const is_shown_so = typeof cell !== 'string' && cell.format.is_percent === true;
  const rate = shifted(cell, { mark, units: ['%'] }, is_shown_so ? 2 : 0, 'a percentage');
  const may_be_share = typeof rate === 'number' && rate > 0 && rate < 1 && !is_shown_so && !textOf(cell).includes('%');
  return may_be_share ? new Unusable('may be a share or a percentage; write it with a % sign') : rate;
}

export function readMoney(cell: Cell, style: NumberStyle, currency: string, inMinorUnits: boolean): number | Unusable {
  const exponent = currencyExponent(currency);
  // A currency sign says that the amount is in major units, so it cannot stand in a column of minor ones.
  const amount = inMinorUnits
    ? shifted(cell, { ...style, units: [] }, 0, 'an amount in minor units')
    : shifted(cell, style, exponent, `an amount in ${currency}`);
  if (amount instanceof Unusable || Number.isInteger(amount)) return amount;
  return new Unusable(
    inMinorUnits ? 'is not a whole number of minor units' : `has more than the ${exponent} decimals of ${currency}`,
  );
}
