import { splitWords } from './words.ts';

const wordsIn = (name: string): string[] => {
  const words = splitWords(name).filter((word) => word !== 'and');
  return words.length > 0 ? words : [name.trim()];
};

/** Without case, accents, spacing or punctuation: `Den Haag` is `den-haag`. */
export const spellingOf = (name: string): string => splitWords(name).join('') || name.trim();

/** An id for something that has only a name. */
export const idFrom = (name: string): string => (splitWords(name).join('-') || name.trim()).slice(0, 100);

// A word and its plural lose their endings alike, since no rule tells "cookies" from "berries". The -en is Dutch.
const ENDINGS: [RegExp, string][] = [
  [/(?<=..)(?<!s)s$/, ''],
  [/(?<=.{3})(\p{L})\1en$/u, '$1'],
  [/(?<=.{4})(?:en)+$/, ''],
  [/(?<=o|s|x|z|ch|sh)e$/, ''],
  [/(?<=...)(?<!s)s$/, ''],
  [/ie$/, 'y'],
  [/[fv]e$/, 'f'],
];

const stemOf = (word: string): string => ENDINGS.reduce((stem, [ending, kept]) => stem.replace(ending, kept), word);

/** The same for `Gift Cards`, `Gift Card` and `gift_cards`. To compare names, use `listedIn`. */
export const categoryKey = (name: string): string => wordsIn(name).map(stemOf).join('');

// "Sports wear" has a plural where "sportswear" has none, so the words also count as one.
const keysOf = (name: string): string[] => [categoryKey(name), stemOf(wordsIn(name).join(''))];

/** Returns the test of whether a category is on the list, blind to case, spacing, punctuation and plurals. */
export function listedIn(list: readonly string[]): (category: string) => boolean {
  const listed = new Set(list.flatMap(keysOf));
  // "Home > Gift Cards" is among the gift cards.
  const levelsOf = (category: string) => new Set([category, ...category.split(/[>/|»›,]/)]);
  return (category) => listed.size > 0 && [...levelsOf(category)].flatMap(keysOf).some((key) => listed.has(key));
}

/** The item with exactly this id, or else the only one that has a name spelt like it. */
export function findByName<Item extends { id: string; name?: string | null }>(
  items: readonly Item[],
  typed: string,
): Item | undefined {
  const exact = items.find(({ id }) => id === typed);
  if (exact) return exact;
  const spelling = spellingOf(typed);
  const [only, another] = items.filter(({ id, name }) => [id, name ?? id].map(spellingOf).includes(spelling));
  return another ? undefined : only;
}
