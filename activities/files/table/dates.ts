import { DateTime, FixedOffsetZone, Info } from 'luxon';
import { type Cell, Unusable } from './grid.ts';

export type DateOrder = 'day-first' | 'month-first';

/** Undefined where people write the year first, because 01/02/2024 has no usual reading there. */
export function dateOrderOf(locale: string): DateOrder | undefined {
  const first = new Intl.DateTimeFormat(locale).formatToParts(0)[0]?.type;
  if (first === 'day') return 'day-first';
  return first === 'month' ? 'month-first' : undefined;
}

const LONGEST_DATE = 60;
const FIRST_YEAR = 1900;
const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?!\d)(.*)$/;
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:\.0)?$/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})(?!\d)(.*)$/;
const DAY_THEN_NAME = /^(\d{1,2})(?:st|nd|rd|th|\.)?[-/ ]?(\p{L}+)\.?,?[-/ ]?(\d{4}|\d{2})(?![\d:])(.*)$/u;
const NAME_THEN_DAY = /^(\p{L}+)\.?[-/ ](\d{1,2})(?:st|nd|rd|th)?,?[-/ ](\d{4}|\d{2})(?![\d:])(.*)$/u;
const MONTH_THEN_YEAR = /^(\d{1,2}(?=[-/. ]\d{4}$)|\d\d(?=\/)|\p{L}+)\.?[-/. ]'?(\d{4}|\d{2})$/u;
const TIME = /^(?:t|,? +)(\d{1,2})[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?(.*)$/;
const OFFSET = /^(?:z|utc|gmt|(?:utc|gmt)?([+-])([01]\d):?([0-5]\d)?)$/;

/** The orders in which the text is a date; none if the order makes no difference to it. */
export function dateOrdersOf(text: string): DateOrder[] {
  const [, first = 0, second = 0] = (YEAR_LAST.exec(text) ?? []).map(Number);
  if (first === second || Math.min(first, second) < 1 || Math.max(first, second) > 31) return [];
  return [...(second <= 12 ? (['day-first'] as const) : []), ...(first <= 12 ? (['month-first'] as const) : [])];
}

type Day = [year: number, month: number, day: number, rest: string];

const NOT_A_DATE = new Unusable('is not a date; write it like 2024-01-31 or 2024-01-31 14:30');
const fullYear = (year: string): number => Number(year) + (year.length > 2 ? 0 : Number(year) < 70 ? 2000 : 1900);

/** Reads dates in one order, language and zone. A time that has its own offset keeps it. */
export class DateReader {
  readonly #order: DateOrder;
  readonly #zone: string;
  readonly #yearComesFirst: boolean;
  readonly #months = new Map([['sept', 9]]);

  constructor(order: DateOrder, locale: string, zone: string) {
    this.#order = order;
    this.#zone = zone;
    this.#yearComesFirst = dateOrderOf(locale) === undefined;
    for (const language of ['en', locale]) {
      for (const length of ['long', 'short'] as const) {
        const names = Info.monthsFormat(length, { locale: language });
        names.forEach((name, index) => this.#months.set(name.toLowerCase().replace('.', ''), index + 1));
      }
    }
  }

  timestamp(cell: Cell): string | Unusable {
    const time = this.#read(cell, this.#zone);
    return time instanceof Unusable ? time : time.toJSDate().toISOString();
  }

  date(cell: Cell): string | Unusable {
    const time = this.#read(cell, 'utc');
    if (time instanceof Unusable) return time;
    // Programs write a plain date as midnight UTC. Any other time with an offset is an instant.
    const isInstant = typeof cell === 'string' && /:\d\d.*(?:z|utc|gmt|[+-][\d:]+)$/i.test(cell);
    const local = isInstant && !time.equals(time.startOf('day')) ? time.setZone(this.#zone) : time;
    return local.toISODate() ?? NOT_A_DATE;
  }

  /** As `date`, where a month alone stands for its first or last day: `01/2027`, `2027-01`, `Jan-27`. */
  dateOrMonth(cell: Cell, edge: 'startOf' | 'endOf'): string | Unusable {
    const first_day = typeof cell === 'string' ? this.#month(cell) : cell.format.is_month ? this.date(cell) : undefined;
    return typeof first_day === 'string'
      ? (DateTime.fromISO(first_day, { zone: 'utc' })[edge]('month').toISODate() ?? NOT_A_DATE)
      : this.date(cell);
  }

  #month(cell: string): string | undefined {
    const text = cell
      .slice(0, LONGEST_DATE)
      .normalize('NFKC')
      .toLowerCase()
      .replace(/^(\d{4})[-/](\d\d)$/, '$2/$1');
    const [, name = '', year = ''] = MONTH_THEN_YEAR.exec(text) ?? [];
    // 03/04 may as well be a day without its year.
    if (/^\d/.test(name) && Number(year) <= 12) return undefined;
    const month = this.#months.get(name) ?? Number(name);
    return month >= 1 && month <= 12 && fullYear(year) >= FIRST_YEAR
      ? `${fullYear(year)}-${String(month).padStart(2, '0')}-01`
      : undefined;
  }

  #read(cell: Cell, zone: string): DateTime | Unusable {
    if (typeof cell !== 'string') {
      return COMPACT.test(String(cell.value))
        ? this.#read(String(cell.value), zone)
        : fromSerial(cell.value + cell.epoch_days, zone);
    }
    if (cell.length > LONGEST_DATE) return NOT_A_DATE;
    const text = cell.normalize('NFKC').toLowerCase();
    if (/^\d{5}(?:[.,]\d+)?$/.test(text)) return fromSerial(Number(text.replace(',', '.')), zone);
    const orders = dateOrdersOf(text);
    if (orders.length > 0 && !orders.includes(this.#order))
      return new Unusable(`is not a ${this.#order} date that exists`);
    const day = this.#day(text);
    return day ? atTime(day, zone) : NOT_A_DATE;
  }

  #day(text: string): Day | undefined {
    let [, first = '', second = '', third = '', rest = ''] = YEAR_FIRST.exec(text) ?? COMPACT.exec(text) ?? [];
    if (first) return [Number(first), Number(second), Number(third), rest];

    [, first = '', second = '', third = '', rest = ''] = YEAR_LAST.exec(text) ?? [];
    if (first) {
      if (third.length === 2 && this.#yearComesFirst) return undefined;
      const [day, month] = this.#order === 'day-first' ? [first, second] : [second, first];
      return [fullYear(third), Number(month), Number(day), rest];
    }

    [, first = '', second = '', third = '', rest = ''] = DAY_THEN_NAME.exec(text) ?? NAME_THEN_DAY.exec(text) ?? [];
    const [day, name] = /^\d/.test(first) ? [first, second] : [second, first];
    const month = this.#months.get(name);
    return month ? [fullYear(third), month, Number(day), rest] : undefined;
  }
}

function atTime([year, month, day, rest]: Day, zone: string): DateTime | Unusable {
  const time = TIME.exec(rest);
  const [, hours = '0', minutes = '0', seconds = '0', fraction = '', half, offsetText] = time ?? [];
  const offset = offsetText ? OFFSET.exec(offsetText) : undefined;
  if ((rest && !time) || offset === null || (half && Number(hours) > 12) || year < FIRST_YEAR) return NOT_A_DATE;
  const [, sign, offsetHours = '0', offsetMinutes = '0'] = offset ?? [];
  const minutesEast = (sign === '-' ? -1 : 1) * (Number(offsetHours) * 60 + Number(offsetMinutes));
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const millisecond = Number(fraction.padEnd(3, '0').slice(0, 3));
  const result = DateTime.fromObject(
    { year, month, day, hour, minute: Number(minutes), second: Number(seconds), millisecond },
    { zone: offset ? FixedOffsetZone.instance(minutesEast) : zone },
  );
  return result.isValid ? result : new Unusable('is not a date that exists');
}

const SERIAL_OF_1970 = 25_569;
const SERIAL_OF_10000 = 2_958_466;

/** Spreadsheets count days on the wall clock. A small number is a quantity in the wrong column, not a date. */
function fromSerial(serial: number, zone: string): DateTime | Unusable {
  if (serial < SERIAL_OF_1970 || serial >= SERIAL_OF_10000) return NOT_A_DATE;
  const seconds = Math.round((serial - SERIAL_OF_1970) * 86_400);
  return DateTime.fromSeconds(seconds, { zone: 'utc' }).setZone(zone, { keepLocalTime: true });
}
