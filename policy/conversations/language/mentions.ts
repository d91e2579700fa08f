import { isTypoOf, wordsOf } from './words.ts';

export interface Candidate {
  id: string;
  /** Its name, and any SKU or other word for it. */
  names: string[];
}

/** Words that name no product, even when a product's name holds them. */
const COMMON = new Set(
  wordsOf(`a an the and or of for with in on to from by at as my me i you your it is this that not no new all one
    order item product return refund exchange stock store online size pack set please want need have do
    de het een en van voor met ka ki ke hai`),
);

const singular = (word: string) =>
  word.replace(/(?<=\p{L}{2})ies$/u, 'y').replace(/(?<=ch|sh|x|ss)es$|(?<=\p{L}{2}[^s])s$/u, '');
const termsOf = (text: string) => wordsOf(text.replaceAll(/(?<=\d)(?=\p{L})|(?<=\p{L})(?=\d)/gu, ' ')).map(singular);
const isTelling = (term: string) => /^[\p{L}\p{M}]{3,}$/u.test(term) && !COMMON.has(term);

const terms_of_names = new WeakMap<string[], string[][]>();

/** Kept, because every clause of a message is matched against the same names. */
function termsOfNames({ names }: Candidate): string[][] {
  const terms = terms_of_names.get(names) ?? names.map(termsOf);
  terms_of_names.set(names, terms);
  return terms;
}

interface Match {
  id: string;
  /** Which words of the message it accounts for. */
  places: Set<number>;
  whole: boolean;
}

/** Where the message has the name written together or apart in any way: "t shirt", "tshirt", "run42". */
function placesOfWhole(name: string[], said: string[]): number[] {
  const target = name.join('');
  const places: number[] = [];
  for (let start = 0; start < said.length; start++) {
    let joined = '';
    for (let end = start; end < said.length && target.startsWith(joined); end++) {
      joined += said[end];
      if (joined === target) for (let place = start; place <= end; place++) places.push(place);
    }
  }
  return places;
}

function match(candidate: Candidate, said: string[], spelt: ReadonlySet<string>): Match {
  const { id, names } = candidate;
  const places = new Set<number>();
  let whole = false;
  let named = false;
  for (const [index, name] of termsOfNames(candidate).entries()) {
    // A line number or a bare size would be found in any message with that number in it.
    const distinctive = name.some(isTelling) || (name.join('').length >= 4 && /\d/.test(name.join('')));
    const inFull = distinctive ? placesOfWhole(name, said) : [];
    for (const place of inFull) places.add(place);
    whole ||= inFull.length > 0;
    // The letters of a code such as RUN-42 mean nothing by themselves.
    if (name.length > 1 && /^\S*\d\S*$/.test(names[index] ?? '')) continue;
    for (const term of name.filter((word) => !COMMON.has(word))) {
      said.forEach((word, place) => {
        if (word !== term && (spelt.has(word) || !isTelling(word) || !isTypoOf(word, term))) return;
        places.add(place);
        named ||= isTelling(term);
      });
    }
  }
  return { id, places: whole || named ? places : new Set(), whole };
}

/**
 * The candidates that a message names, best first. One is dropped when another accounts for the same words and more
 * ("blue kettle" is not the red one), and when the words fit several alike, as that would be a guess.
 */
export function mentioned(text: string, candidates: readonly Candidate[]): string[] {
  const said = termsOf(text);
  if (said.length === 0) return [];
  const spelt = new Set(candidates.flatMap(termsOfNames).flat());
  const matches = candidates.map((candidate) => match(candidate, said, spelt)).filter(({ places }) => places.size > 0);
  const explains = (rival: Match, one: Match) =>
    [...one.places].every((place) => rival.places.has(place)) &&
    (rival.places.size > one.places.size || rival.whole || !one.whole);
  return matches
    .filter((one) => !matches.some((rival) => rival.id !== one.id && explains(rival, one)))
    .toSorted((a, b) => Number(b.whole) - Number(a.whole) || b.places.size - a.places.size)
    .map(({ id }) => id);
}
