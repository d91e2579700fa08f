import type { IssueType } from './contracts.ts';
import { mentioned } from '../conversations/language/index.ts';
import { wordsOf } from '../conversations/language/words.ts';
import { readPackSize } from '../substitutions/pack-size.ts';
import { complaintsIn, DESCRIBING, plainWords, saysAllIsWell } from './cues.ts';
import type { Goods } from './facts.ts';
import { groceryWords } from './groceries.ts';
import { ALL, BOTH, GROUPS, LISTING, NEGATIONS, NUMBERS, NUMBERS_BEFORE_GOODS, PACKS, PRONOUNS } from './vocabulary.ts';

// Cuts a complaint into parts that each say one thing about some goods.

const SENTENCE_END = /[!?;\n।.]/u;
const CONTRAST =
  /(?<!\S)(?:but|however|though|lekin|magar|लेकिन|मगर|maar(?! \d)|(?<=(?:ya|ye|mila|hai|tha) )pa?r)(?!\S)/iu;
const CAME_EXCEPT = /(?<=\b(?:came|arrived|received|got|delivered)\b[^.]{0,40})\b(?:except|apart from|other than)\b/giu;
const LIST = /,|&|\+|(?<!\S)(?:and|aur|en|और)(?!\S)/iu;
const ORDERED_AND_GOT = /(?:^| )(?:ordered|asked for|manga\S+) .*(?:got|received|sent|mila|aaya)/;

/** Each part is matched against every line of the order, so only a text's first thirty are read. */
export const openingOf = (text: string): string => /^(?:[^,.!?;\n&+।]*[,.!?;\n&+।]*){0,30}/u.exec(text)?.[0] ?? '';

/** Prices, dates, times and order numbers. */
const NO_QUANTITY = new RegExp(
  [
    String.raw`(?:[₹€$£]|\b(?:rs\.?|inr|eur)) ?\d+(?:[.,]\d+)*|(?<![\d.,])\d+(?:[.,]\d+)* ?(?:[₹€]|/-|(?:rs|rupees?|rupaye|euros?)\b)`,
    String.raw`\b\d{1,2}:\d\d\b|\b\d{1,4}([/.-])\d{1,2}\1\d{2,4}\b`,
    String.raw`\b\d{1,2}(?:st|nd|rd|th)? (?:jan|feb|march|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`,
    String.raw`(?:#|(?<=\b(?:order|bestelling) )(?:(?:id|no|nr|number)\W{1,3})?)[a-z-]{0,20}\d{3}[\w-]*`,
  ].join('|'),
  'giu',
);

/** Stands for the decimal mark, so that a figure stays one word. */
export const POINT = 'ǀ';

const spaced = (text: string): string =>
  text
    .replaceAll(/(?<=\d)(?=\p{L})|(?<=\p{L})(?=\d)/gu, ' ')
    .replaceAll(/(?<=\d)[.,](?=\d)/g, POINT)
    .replaceAll('%', ' percent ')
    .replaceAll(/[¼½¾]/g, ' part ');

export const isFigure = (word: string): boolean => /^\p{N}/u.test(word);
export const isUnit = (word: string): boolean => (readPackSize(`1 ${word}`)?.unit ?? 'piece') !== 'piece';

export interface Word {
  text: string;
  /** The line whose name it is a part of. */
  sku?: string;
}

export interface Part {
  plain: string;
  words: Word[];
  skus: string[];
  /** Null where the part says nothing either way. */
  says: IssueType | 'fine' | null;
  /** It is an entry in a list, for which another part speaks. `loosely` if that could be either of two. */
  listed?: 'plainly' | 'loosely';
  /** It names no goods, and is taken to be about the only ones that the text names. */
  refers_back?: boolean;
  /** Its sentence says nothing of goods or faults. */
  apart?: boolean;
}

/** Takes the words of the order's own names once, since an order may have thousands of lines. */
function naming(goods: Goods[]): (said: string[], among?: Goods[]) => string[] {
  const spelt = new Set(goods.flatMap(({ name }) => wordsOf(name)));
  const inTheOrdersWords = (word: string) => {
    const names = spelt.has(word) ? [] : groceryWords([word]);
    // Dutch writes "volkorenbrood" as one word.
    const compound = () => [...spelt].filter((each) => word.length > 3 && names.length > 0 && each.endsWith(word));
    return names.find((name) => spelt.has(name)) ?? (compound().length === 1 ? compound().join() : word);
  };
  return (said, among = goods) =>
    mentioned(
      said
        .filter((word) => !DESCRIBING.has(word))
        .map(inTheOrdersWords)
        .join(' '),
      among.map(({ sku, name }) => ({ id: sku, names: [name, sku] })),
    );
}

/** The SKUs that a text names, in any of the languages that the glossary has. */
export const goodsNamed = (text: string, goods: Goods[]): string[] => naming(goods)(wordsOf(text));

/** "Broken wheat" is a product, and no complaint. */
const withoutNames = (plain: string, goods: Goods[]): string =>
  goods.reduce((rest, { name }) => {
    const [first, second] = wordsOf(name);
    const opening = `${first} ${second}`;
    return second && rest.includes(opening) && complaintsIn(opening).length > 0
      ? rest.replaceAll(opening, second)
      : rest;
  }, plain);

/** A figure belongs to a name only in that name's company, as in "7 Up" and "milk 1 l". */
function standsInName(said: string[], at: number, name: string[]): boolean {
  return name.some((word, place) => {
    if (word !== said[at]) return false;
    const [before, after] = [name[place - 1], name[place + 1]];
    const [follows, leads] = [before !== undefined && before === said[at - 1], after === said[at + 1]];
    if (after === undefined) return follows;
    return isUnit(after) ? follows && isUnit(said[at + 1] ?? '') : leads;
  });
}

const isQuantity = (word: string) =>
  isFigure(word) || isUnit(word) || [NUMBERS, NUMBERS_BEFORE_GOODS, ALL, BOTH, PACKS].some((set) => set.has(word));

const isListEntry = ({ words }: Part): boolean =>
  words.every(({ text, sku }) => sku !== undefined || LISTING.has(text) || isQuantity(text));

/** In "milk, eggs and bread are missing", the last part speaks for those before it. */
function spokenFor(part: Part, at: number, parts: Part[]): Part {
  if (part.says || !isListEntry(part)) return part;
  const next = parts.slice(at).find(({ says }) => says);
  const previous = parts.slice(0, at).findLast((each) => !isListEntry(each));
  const says = (next ?? previous)?.says ?? null;
  if (!says) return part;
  const plainly = (!previous?.says || previous.says === says) && !next?.skus.some((sku) => part.skus.includes(sku));
  return { ...part, says, listed: plainly ? 'plainly' : 'loosely' };
}

/** "The milk is not ok" has a word of praise too. */
export const isCleared = ({ says, words, listed }: Part): boolean =>
  says === 'fine' && listed !== 'loosely' && !words.some(({ text }) => NEGATIONS.has(text));

/** "Got the milk, but it leaks." */
function referringBack(parts: Part[]): Part[] {
  const skus = [...new Set(parts.flatMap((part) => part.skus))];
  if (skus.length !== 1 || parts.some((part) => part.says === 'fine' && !isCleared(part))) return parts;
  return parts.map((part) => {
    const words = part.words.map(({ text }) => text);
    if (part.skus.length > 0 || !part.says || words.some((word) => GROUPS.has(word))) return part;
    const points = words.some((word) => PRONOUNS.has(word) || isFigure(word) || NUMBERS.has(word) || BOTH.has(word));
    return points ? { ...part, skus, refers_back: true } : part;
  });
}

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

export function partsOf(text: string, goods: Goods[]): Part[] {
  const named = naming(goods);
  const product_words = new Set(goods.flatMap(({ name }) => wordsOf(name)));
  const plainOf = (words: string) => withoutNames(plainWords(words, product_words), goods);

  function read(stretch: string): Part {
    const plain = plainOf(stretch);
    const said = plain.split(' ');
    const skus = named(wordsOf(stretch.replaceAll(POINT, '.')));
    const lines = goods
      .filter(({ sku }) => skus.includes(sku))
      .map((line) => ({ line, names: [line.name, line.sku].map((name) => wordsOf(spaced(name))) }));
    const words = said.map((word, at) => {
      const owner = lines.find(({ line, names }) =>
        isFigure(word) || NUMBERS.has(word)
          ? names.some((name) => standsInName(said, at, name))
          : names.flat().includes(word) || named([word], [line]).length > 0,
      );
      return { text: word, ...(owner && { sku: owner.line.sku }) };
    });
    const besides_names = said.filter((word) => !product_words.has(word)).join(' ');
    return { plain, words, skus, says: complaintsIn(plain)[0] ?? (saysAllIsWell(besides_names) ? 'fine' : null) };
  }

  function readSentence(sentence: string): Part[] {
    // "Ordered milk, but got curd" and "ordered 3, got only 2" make sense only as a whole.
    if (ORDERED_AND_GOT.test(plainOf(sentence))) {
      const whole = read(sentence.replace(CONTRAST, ' '));
      if (whole.says !== null && whole.says !== 'fine' && whole.skus.length <= 1) return [whole];
    }
    const parts = sentence
      .split(CONTRAST)
      .flatMap((clause) => clause.split(LIST).filter(hasWords).map(read).map(spokenFor));
    const apart = parts.every(({ says, skus }) => !says && skus.length === 0);
    return apart ? parts.map((part) => ({ ...part, apart })) : parts;
  }

  const sentences = spaced(text.replaceAll(NO_QUANTITY, ' '))
    .replaceAll(CAME_EXCEPT, 'but missing')
    .split(SENTENCE_END);
  return referringBack(sentences.filter(hasWords).flatMap(readSentence));
}
