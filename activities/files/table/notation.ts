import { Refusal } from '../../../policy/refusal.ts';
import type { Notation } from './cells.ts';
import type { TableOptions } from './columns.ts';
import { type DateOrder, dateOrderOf, dateOrdersOf } from './dates.ts';
import { quoted, textOf } from './grid.ts';
import type { Header } from './header.ts';
import { type DecimalMark, decimalMarkOf, decimalMarksOf } from './numbers.ts';
import type { ShapedRow } from './shaping.ts';

interface Sighting {
  line: number;
  heading: string;
  text: string;
}

/** What a file's values show about which of two conventions it follows. */
class Evidence<Convention> {
  /** The first value that reads differently under each. */
  undecided?: Sighting;
  /** Up to two different values that fit only one convention. One alone may be a slip of the hand. */
  readonly #proofs = new Map<Convention, Sighting[]>();

  add(fits: Convention[], sighting: Sighting): void {
    const [only, other] = fits;
    if (other !== undefined) this.undecided ??= sighting;
    if (only === undefined || other !== undefined) return;
    const proofs = this.proofsOf(only);
    if (proofs.length < 2 && proofs[0]?.text !== sighting.text) this.#proofs.set(only, [...proofs, sighting]);
  }

  proofsOf(convention: Convention): Sighting[] {
    return this.#proofs.get(convention) ?? [];
  }
}

/** Watches every row, then says how to read values such as 1.234 and 01/02/2024, or refuses to guess. */
export class NotationSurvey {
  readonly #header: Header;
  readonly #marks = new Evidence<DecimalMark>();
  readonly #orders = new Evidence<DateOrder>();
  #hasAmounts = false;
  #hasMajorUnits = false;

  constructor(header: Header) {
    this.#header = header;
  }

  /** Every amount is bare digits, as in a file of cents. */
  get mayBeInMinorUnits(): boolean {
    return this.#hasAmounts && !this.#hasMajorUnits;
  }

  /** The first date that reads differently in each order, if no date fits one order alone. */
  get unprovenDate(): Sighting | undefined {
    return ORDER_PAIRS.some(([order]) => this.#orders.proofsOf(order).length > 0) ? undefined : this.#orders.undecided;
  }

  observe({ line, picked }: ShapedRow): void {
    for (const [at, { column, heading, in_minor_units }] of this.#header.found.entries()) {
      const text = picked[at];
      if (column.type === 'money' && !in_minor_units && text) {
        this.#hasAmounts = true;
        this.#hasMajorUnits ||= !/^-?\d+$/.test(textOf(text));
      }
      if (typeof text !== 'string') continue;
      const { type } = column;
      if (type === 'number' || type === 'money') this.#marks.add(decimalMarksOf(text), { line, heading, text });
      if (['date', 'first_day', 'last_day', 'timestamp'].includes(type))
        this.#orders.add(dateOrdersOf(text), { line, heading, text });
    }
  }

  settle({ decimal_mark, date_order, locale }: TableOptions): Notation {
    return {
      decimal_mark: decimal_mark ?? this.#decimalMark(locale),
      date_order: date_order ?? this.#dateOrder(locale),
    };
  }

  #decimalMark(locale: string): DecimalMark {
    const { undecided } = this.#marks;
    const shown = (['.', ','] as const).filter((mark) => this.#marks.proofsOf(mark).length > 0);
    if (shown.length === 1 && shown[0]) return shown[0];
    if (!undecided) return decimalMarkOf(locale);
    // Where people write decimal commas, their systems often export points, so the locale alone proves nothing.
    if (shown.length === 0 && decimalMarkOf(locale) === '.' && this.#header.grid.separator !== ';') return '.';
    throw ambiguity(
      'decimal_mark',
      undecided,
      'has either three decimals or a thousands separator. Say which decimal mark the file uses, or save it as .xlsx with numbers in its cells.',
    );
  }

  #dateOrder(locale: string): DateOrder {
    const { undecided } = this.#orders;
    // Nobody writes the month first with dots, so a month-first locale says nothing about 01.02.2024.
    const ofLocale = dateOrderOf(locale);
    const usual = ofLocale === 'month-first' && /^\d+\./.test(undecided?.text ?? '') ? undefined : ofLocale;
    const count = (order: DateOrder): number => this.#orders.proofsOf(order).length;
    for (const [order, other] of ORDER_PAIRS) {
      if (order === usual && count(other) <= Math.min(count(order), 1)) return order;
      if (count(order) === 2 && count(other) === 0) return order;
    }
    if (!undecided)
      return ORDER_PAIRS.find(([order, other]) => count(order) > count(other))?.[0] ?? usual ?? 'day-first';
    const odd = this.#orders.proofsOf(usual === 'month-first' ? 'day-first' : 'month-first')[0];
    const since = odd && usual ? `, since line ${odd.line} has ${quoted(odd.text)}, which is not ${usual}` : '';
    throw ambiguity(
      'date_order',
      undecided,
      `may have the day or the month first${since}. Say which order the file uses, or write dates like 2024-01-31.`,
    );
  }
}

const ORDER_PAIRS = [
  ['day-first', 'month-first'],
  ['month-first', 'day-first'],
] as const;

const ambiguity = (field: keyof Notation, { line, heading, text }: Sighting, cause: string): Refusal =>
  new Refusal('invalid', `Line ${line}: ${heading} ${quoted(text)} ${cause}`, [{ field, cause: 'must be stated' }]);
