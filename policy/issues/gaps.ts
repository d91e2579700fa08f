import type { Reading } from './contracts.ts';
import { phrases, wordsOf } from '../conversations/language/words.ts';
import { complaintsIn, HEDGED, saysAllIsWell } from './cues.ts';
import { type Goods, isAboutGoods, type IssueFacts } from './facts.ts';
import { groceryWords } from './groceries.ts';
import { goodsNamed, isCleared, isFigure, isUnit, openingOf, type Part, partsOf } from './parts.ts';
import { figuresIn, quantityOf } from './quantities.ts';
import {
  ALL,
  ALSO,
  CONSEQUENCES,
  EVERYDAY,
  GROUPS,
  NUMBERS,
  PACKS,
  PRONOUNS,
  SHORTFALL,
  SOME,
  SPEAKING,
  TIME_UNITS,
  WRAPPING,
} from './vocabulary.ts';

// Holds a reading against the customer's own words, whoever made it. Each word must be accounted for: as goods that the
// reading has or that the customer calls sound, as a quantity that adds up, as the fault, or as a word that changes nothing.

/** What an approver is told. None quotes the customer, because erasure leaves an approval's reasons. */
export const GAPS = {
  other_goods: 'The text speaks of goods that the reading leaves out.',
  not_named: 'The text does not plainly complain of all the goods in the reading.',
  quantity: 'The text gives a quantity, a weight or a part that the amount may not match.',
  no_quantity: 'Several were ordered, and the text does not say how many it is about.',
  other_fault: 'The text holds another kind of complaint than the reading.',
  unknown_words: 'The text has words that could name other goods or a quantity.',
};
export type Gap = keyof typeof GAPS;

/** The most words that can be taken for the fault itself, or for what came instead. */
const FAULT_WORDS = 3;
const WHAT_CAME_INSTEAD = phrases('instead|jagah|badle|जगह|plaats|ipv|ordered|asked|manga\\S+');

const complains = ({ says }: Part) => says !== null && says !== 'fine';
const has = ({ words }: Part, set: ReadonlySet<string>) => words.some(({ text, sku }) => !sku && set.has(text));

/** The places of the words that nothing explains. */
function strangeWords(part: Part): number[] {
  const figures = new Set(figuresIn(part).map(({ at }) => at));
  return part.words.flatMap(({ text, sku }, at) => {
    const known =
      sku !== undefined ||
      figures.has(at) ||
      ((isFigure(text) || NUMBERS.has(text)) && TIME_UNITS.has(part.words[at + 1]?.text ?? '')) ||
      [EVERYDAY, GROUPS, SOME, SHORTFALL, ALL].some((set) => set.has(text)) ||
      isUnit(text) ||
      complaintsIn(text).length > 0 ||
      saysAllIsWell(text);
    return known ? [] : at;
  });
}

const isOneRun = (places: number[]) =>
  places.length <= FAULT_WORDS && places.every((place, index) => place === (places[0] ?? 0) + index);

/** What a product is comes last in its name, before any size, pack or remark: apple pie is a pie. */
const nounOf = (name: string): string | undefined =>
  wordsOf(name.replace(/\s[-–(].*|,.*/, '')).findLast(
    (word) => !/\d/.test(word) && !isUnit(word) && !PACKS.has(word) && !PIECES.test(word) && !EVERYDAY.has(word),
  );
const PIECES = /^(?:x|pcs?|pieces|stuks?|st|rolls|dozen|set)$/;

/** "In a day" does not name Good Day biscuits, nor "milk" a milk bread. */
function namesPlainly({ words }: Part, { sku, name }: Goods): boolean {
  const [word, another] = words.filter((each) => each.sku === sku).map(({ text }) => text);
  if (word === undefined || another !== undefined) return another !== undefined;
  return !EVERYDAY.has(word) && goodsNamed(word, [{ sku: '#', name: nounOf(name) ?? name, qty: 1 }]).length > 0;
}

const ASKING = /^(?:is|are|was|were|did|has|kya) /;

/** As in "is it expired?" and "the lid is cracked, but the curd is fine". */
function takesItBack(text: string, parts: Part[], faulting: Part[]): boolean {
  const skus = faulting.flatMap((part) => part.skus);
  const later = parts
    .slice(parts.findIndex((part) => faulting.includes(part)))
    .filter((part) => !faulting.includes(part));
  const same = (part: Part) =>
    part.skus.length > 0 ? part.skus.some((sku) => skus.includes(sku)) : has(part, PRONOUNS);
  return (
    parts.some(({ plain }) => HEDGED.test(plain)) ||
    (text.includes('?') && faulting.some(({ plain }) => ASKING.test(plain))) ||
    later.some((part) => same(part) && !part.apart && figuresIn(part).length === 0 && !has(part, CONSEQUENCES)) ||
    later.some((part) => same(part) && /\b(?:found|mil|gevonden)\b/.test(part.plain))
  );
}

function gapsInGoods(lines: Goods[], parts: Part[], faulting: Part[]): (Gap | false)[] {
  const skus = lines.map(({ sku }) => sku);
  const [only, another] = new Set(parts.flatMap((part) => part.skus));
  const unnamed = faulting.filter((part) => part.skus.length === 0 || part.refers_back);
  const blamed = faulting.flatMap((part) => (part.skus.length > 1 || part.listed === 'loosely' ? [] : part.skus));
  // "I ordered milk. Never came."
  if (only && !another && unnamed.length > 0 && parts.every(({ says }) => says !== 'fine')) blamed.push(only);
  const cleared = parts.filter(isCleared).flatMap((part) => part.skus);
  return [
    faulting.some((part) => part.skus.some((sku) => !skus.includes(sku))) && 'other_goods',
    parts.some((part) => part.skus.some((sku) => !skus.includes(sku) && !cleared.includes(sku))) && 'other_goods',
    parts.some((part) => !isCleared(part) && has(part, GROUPS)) && 'other_goods',
    lines.some((line) => !blamed.includes(line.sku) || !parts.some((part) => namesPlainly(part, line))) && 'not_named',
    unnamed.some((part) => another !== undefined || (part.says === 'DAMAGED' && has(part, WRAPPING))) && 'not_named',
  ];
}

function gapsInQuantities({ items }: Pick<Reading, 'items'>, parts: Part[], goods: Goods[]): (Gap | false)[] {
  const several = new Set(parts.flatMap(({ skus }) => skus)).size > 1;
  const ownerless = parts.filter(({ skus }) => several && skus.length !== 1);
  return [
    ownerless.some((part) => figuresIn(part).length > 0 || has(part, SOME) || has(part, SHORTFALL)) && 'quantity',
    ...goods.flatMap((line) => {
      const item = items.find(({ sku }) => sku === line.sku);
      if (!item) {
        // "Got 2 milk", of the 3 that were ordered, is a complaint too.
        const named = parts.some(({ skus }) => skus.includes(line.sku));
        const said = named && quantityOf(line, parts);
        return said && (said.qty !== null || said.doubt === 'quantity') && 'quantity';
      }
      const { qty, doubt } = quantityOf(line, parts);
      return doubt ?? ((qty ?? line.qty) !== (item.qty ?? line.qty) && 'quantity');
    }),
  ];
}

function gapsInWords(parts: Part[], faulting: Part[], goods: Goods[]): (Gap | false)[] {
  const of_the_order = new Set(goods.flatMap(({ name }) => wordsOf(name)));
  const all_named = faulting.every(({ skus, refers_back }) => skus.length > 0 && !refers_back);
  return parts.map((part) => {
    const strange = strangeWords(part);
    if (strange.length === 0) return false;
    const words = strange.map((at) => part.words[at]?.text ?? '');
    if (part.says === 'WRONG_ITEM' && WHAT_CAME_INSTEAD.test(part.plain) && isOneRun(strange)) return false;
    if (groceryWords(words).length > 0 || words.some((word) => of_the_order.has(word))) return 'other_goods';
    if (part.says === null && faulting.includes(part) && isOneRun(strange)) return false;
    const remark = !part.says && part.skus.length === 0 && (part.apart || has(part, SPEAKING)) && !has(part, ALSO);
    return !(remark && all_named) && 'unknown_words';
  });
}

/** What of the text a reading does not account for. Only one without gaps may be approved in bulk. */
export function gapsIn(reading: Pick<Reading, 'type' | 'items'>, { text, goods }: IssueFacts): Gap[] {
  const { type, items } = reading;
  const parts = partsOf(openingOf(text), goods);
  const complaining = parts.filter(complains);
  const naming = parts.filter(({ says, skus }) => !says && skus.length > 0);
  // A model knows more words for a fault than the rules do, so one part that only it understood is taken on trust.
  const faulting = complaining.length === 0 && naming.length === 1 ? naming : complaining;
  const mixed = new Set([type, ...complaining.map(({ says }) => says)].map((each) => each === 'LATE')).size > 1;
  const lines = goods.filter((line) => items.some(({ sku }) => sku === line.sku));

  const gaps: (Gap | false)[] = [
    openingOf(text) !== text && 'unknown_words',
    (mixed || new Set(complaining.map(({ says }) => says)).size > 1) && 'other_fault',
    ...(isAboutGoods(type)
      ? [
          takesItBack(text, parts, faulting) && ('not_named' as const),
          ...gapsInGoods(lines, parts, faulting),
          ...gapsInQuantities(reading, parts, goods),
          ...gapsInWords(parts, faulting, goods),
        ]
      : [naming.length > 0 && ('other_goods' as const)]),
  ];
  return [...new Set(gaps.filter((gap) => gap !== false))];
}
