import { phrases, wordsOf } from '../conversations/language/words.ts';
import { fromThousandths, toThousandths } from '../money.ts';
import { readPackSize } from '../substitutions/pack-size.ts';
import type { Goods } from './facts.ts';
import { soldBy } from './groceries.ts';
import { isFigure, isUnit, type Part, POINT } from './parts.ts';
import * as vocabulary from './vocabulary.ts';

// How much of a line a complaint is about.

const { ALL, BOTH, NUMBERS, NUMBERS_BEFORE_GOODS, ONE_PACK, OUTER_PACKS, PACKS, SHORTFALL, SOME, TIME_UNITS } =
  vocabulary;

/** A quantity as it was written, at its place among a part's words. */
export interface Figure {
  at: number;
  value: number | 'all';
  /** Of a weight or a volume. */
  unit: string | null;
}

export function figuresIn({ words }: Part): Figure[] {
  return words.flatMap(({ text, sku }, at): Figure[] => {
    const next = words[at + 1];
    if (sku || TIME_UNITS.has(next?.text ?? '')) return [];
    const unit = next && isUnit(next.text) ? next.text : null;
    if (isFigure(text)) return [{ at, value: Number(text.replace(POINT, '.')), unit }];
    if (ALL.has(text)) return words[at - 1]?.text === 'at' ? [] : [{ at, value: 'all', unit }];
    if (BOTH.has(text)) return [{ at, value: 2, unit }];
    const before_goods = next && (next.sku !== undefined || unit !== null || PACKS.has(next.text));
    const value = NUMBERS.get(text) ?? (before_goods ? NUMBERS_BEFORE_GOODS.get(text) : undefined);
    return value === undefined ? [] : [{ at, value, unit }];
  });
}

const ending = (alternatives: string) => new RegExp(`${phrases(alternatives).source}$`, 'u');
const starting = (alternatives: string) => new RegExp(`^${phrases(alternatives).source}`, 'u');

const BEFORE_TOTAL = ending('(?:ordered|bought|(?:paid|charged|asked|billed) for|of|van)(?: the| my| de)?');
const AFTER_TOTAL = starting('(?:\\S+ ){0,2}(?:(?:me|mein|mai) se|में से|order ki\\S+|mang\\S+|besteld)');
const BEFORE_WHAT_CAME = ending('got|received|sent|delivered|only|just|sirf|weighs?|weighed|slechts|maar|weegt|woog');
const AFTER_WHAT_CAME = starting('(?:\\S+ )?hi');
const WHAT_DID_NOT = phrases('missing|not|never|short|less|fewer|nahi|kam|gayab|niet|weinig|ontbre\\S+');

type Role = 'total' | 'sound' | 'faulty';

function roleOf({ at }: Figure, { words, says, plain }: Part): Role {
  const said = words.map(({ text }) => text);
  const [before, after] = [said.slice(0, at).join(' '), said.slice(at + 1).join(' ')];
  if (BEFORE_TOTAL.test(before) || AFTER_TOTAL.test(after) || says === null) return 'total';
  const came = (BEFORE_WHAT_CAME.test(before) || AFTER_WHAT_CAME.test(after)) && !WHAT_DID_NOT.test(plain);
  return says === 'fine' || (says === 'MISSING_ITEM' && came) ? 'sound' : 'faulty';
}

const MULTIPACK = /\(\d+\)|\d ?[x×] ?\d|(?:pack|set|box) of|dozen|\d[ -]?(?:pcs?|pieces|pack|stuks?|st|rolls|eggs)\b/i;

function packOf({ name }: Goods) {
  const [size] = /\d[\d.,]* ?(?:[kmc]?[gl]|gms?|grams?|kilo|ltr|lit(?:re|er)s?)\b/i.exec(name) ?? [];
  return MULTIPACK.test(name) ? null : readPackSize(size);
}

/** Whether a count is of what the order counts. "Two eggs" and "a tomato" are not, and "two trays" is. */
function countsUnits(line: Goods, parts: Part[]): boolean {
  const said = parts.flatMap(({ words }) => words.map(({ text }) => text));
  if (!Number.isInteger(line.qty)) return false;
  if (MULTIPACK.test(line.name)) return said.some((word) => OUTER_PACKS.has(word) && word !== 'bag');
  if (said.some((word) => PACKS.has(word) && word !== 'bag')) return true;
  const name = wordsOf(line.name);
  const [sold_by, pack] = [soldBy(name), packOf(line)];
  if (pack?.unit === 'ml') return true;
  if (name.some((word) => /\p{L}{2}[^s]s$/u.test(word)) || sold_by === 'piece') return false;
  return sold_by === 'pack' || !pack;
}

/** In the line's own units, or NaN. */
function unitsOf({ value, unit }: Figure, line: Goods): number {
  if (value === 'all') return line.qty;
  if (unit === null) return value;
  const [said, pack] = [readPackSize(`${value} ${unit}`), packOf(line)];
  return said && said.unit === pack?.unit ? fromThousandths(toThousandths(said.amount / pack.amount)) : NaN;
}

export interface Quantity {
  /** Null for all that was ordered. */
  qty: number | null;
  /** Why that is only a guess. */
  doubt: 'quantity' | 'no_quantity' | null;
}

/** Certain only if every figure about the line fits one sum: so many ordered, so many sound, the others at fault. */
export function quantityOf(line: Goods, all: Part[]): Quantity {
  const alone = all.every(({ skus }) => skus.every((sku) => sku === line.sku));
  const parts = all.filter(({ skus }) => (skus.length === 0 ? alone : skus.join() === line.sku));
  const found = parts.flatMap((part) =>
    figuresIn(part).map((figure) => ({ ...figure, units: unitsOf(figure, line), role: roleOf(figure, part) })),
  );
  // "500 ml" may only say which milk is meant.
  const totals = found.filter(({ role, units }) => role === 'total' && units === line.qty && units > 1);
  const sizes = totals.some(({ unit }) => unit) ? [] : found.filter(({ unit, units }) => unit !== null && units === 1);
  const figures = found.filter((figure) => !sizes.includes(figure));
  const partial = figures.filter(({ units, role }) => role !== 'total' && units !== line.qty);
  const [said, another] = new Set(
    partial.map(({ units, role }) => (role === 'faulty' ? units : line.qty - units)).map(toThousandths),
  );
  const qty = said && said > 0 && said < toThousandths(line.qty) ? fromThousandths(said) : null;

  const counted = figures.some(({ unit, value }) => unit === null && value !== 'all');
  const own_count = countsUnits(line, parts) || (totals.some(({ unit }) => !unit) && !MULTIPACK.test(line.name));
  const words = parts.flatMap((part) => part.words.flatMap(({ text, sku }) => (sku ? [] : text)));
  const adds_up =
    figures.every(({ units, role }) => Number.isInteger(units) || (units === line.qty && role !== 'sound')) &&
    figures.every(({ units, role }) => role !== 'total' || units === line.qty) &&
    partial.filter(({ role }) => role === 'faulty').length <= 1 &&
    // "1 instead of 3" is no wrong item.
    !(figures.length > 1 && parts.some(({ says }) => says === 'WRONG_ITEM')) &&
    another === undefined &&
    (said === undefined || qty !== null) &&
    (own_count || !counted) &&
    !words.some((word) => SOME.has(word) || (qty === null && SHORTFALL.has(word)));
  if (!adds_up) return { qty: own_count || !counted ? qty : null, doubt: 'quantity' };
  // "Eggs broken" may be two of the twelve.
  const spoilt = parts.some(({ says }) => says === 'DAMAGED' || says === 'QUALITY');
  const whole_pack = figures.length > 0 || words.some((word) => OUTER_PACKS.has(word));
  if (spoilt && MULTIPACK.test(line.name) && !whole_pack) return { qty, doubt: 'no_quantity' };
  if (qty !== null || line.qty <= 1 || !Number.isInteger(line.qty)) return { qty, doubt: null };

  // Of several units, "the milk is missing" says that none came. "The milk leaks" does not say how many do.
  const none_came =
    !spoilt &&
    parts.some(({ says }) => says === 'MISSING_ITEM' || says === 'WRONG_ITEM') &&
    sizes.length === 0 &&
    !words.some((word) => ONE_PACK.has(word));
  return { qty, doubt: none_came || figures.some(({ role }) => role === 'faulty') ? null : 'no_quantity' };
}
