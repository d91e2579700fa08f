import { sum } from '../money.ts';
import { MEATS, wordsOf } from './names.ts';

export interface Likeness {
  /** Both names say that they are the same kind of thing. */
  same_kind: boolean;
  /** From 0 to 1: how much of the two names is shared, with rare words and the ending counting most. */
  score: number;
}

const setOf = (words: string) => new Set(wordsOf(words));

/** These say how a thing is packed or praised, not what it is. */
const NOISE = setOf(`
  a and the of in n by pouch jar bottle pack packet box tin can tub carton refill tetra sachet bag pet combo pc pcs
  g gm kg ml l ltr x fresh premium classic original regular natural pure organic special new rich instant
  small medium large big mini`);

/** A form that many things come in. "Powder" alone is no kind; "chilli powder" is. */
const FORMS = setOf(`
  powder masala mix oil sauce paste flake seed leaf leave dal flour spread syrup cream gel wash liquid spray
  cleaner bar stick drink juice whole cube slice block ball roll tablet water butter bean gram food brush pad wipe
  snack breakfast cut load essence extract`);

/** These tell one variety from another, so a name that ends on one has said its kind before it. */
const VARIETIES = setOf(`
  white black red green yellow blue brown pink grey gold dark light plain floral citrus rose lavender jasmine sandal
  sweet salted unsalted spicy hot mild crunchy creamy smooth soft strong cool split raw roasted imported loose
  flavour flavor flavoured style xl xxl local hybrid country desi indian italian thai chinese
  lemon lime mint orange strawberry vanilla choco aloe vera marine aqua pine neem express`);

const MEANT_FOR = setOf('baby kid junior men women cat kitten dog puppy');
const FITS = setOf('newborn born small medium large xl xxl front top');

/** A figure that says what a thing does and not how much of it there is: "16 W", "SPF 50", "AAA". */
const ratingsIn = (name: string): string =>
  [...name.toLowerCase().matchAll(/(\d+(?:\.\d+)?) ?(w|v|mah|gb)(?:att|olt)?s?\b|\bspf ?(\d+)|\b(a{2,3})\b/g)]
    .map((match) => match.slice(1).join(''))
    .toSorted()
    .join();

/** Goods for someone else, of another fit or rating, or without the meat that was ordered are no substitute. */
const serveTheSame = (ours: Name, theirs: Name): boolean =>
  ours.users === theirs.users &&
  (!ours.rating || !theirs.rating || ours.rating === theirs.rating) &&
  (!ours.fit || !theirs.fit || ours.fit === theirs.fit) &&
  (!ours.meat || ours.meat === theirs.meat);

/** What follows these describes the product, and no longer names it. */
const DESCRIPTION = /\s[-–|]|[-–|]\s|[(,:]|\s(?:with|for)\s/i;

const isMeaningful = (word: string) => !NOISE.has(word) && !/^\d/.test(word);

/** One thing that makers write in several ways. */
const SAME_THING: [RegExp, string][] = [
  [/\b(hand|face|body|dish|mouth|tooth) (wash|brush|paste)\b/g, '$1$2'],
  [/\b(handwash|dishwash|bodywash|facewash)(?: liquid| gel)+/g, '$1'],
  [/\bshower gel\b/g, 'bodywash'],
  [/\bcooky\b/g, 'biscuit'],
  [/\bsanitary (?:napkin|pad)\b/g, 'sanitarypad'],
  [/\b(?:deo|deodorant)(?: body)?(?: spray)?\b|\bbody spray\b/g, 'deodorant'],
  [/\b(?:yoghurt|dahi|curd)\b/g, 'yogurt'],
  [/\b(?:bathing bar|soap bar|beauty bar)\b/g, 'soap'],
  [/\bwashing powder\b/g, 'detergent powder'],
  [/\b(m|wom)an\b/g, '$1en'],
];

const nameWords = (text: string): string[] =>
  SAME_THING.reduce((words, [spelling, word]) => words.replace(spelling, word), wordsOf(text).join(' '))
    .split(' ')
    .filter(Boolean);
const meaningful = (text: string) => nameWords(text).filter(isMeaningful);

/** English names end on what the thing is: "Amul Taaza Toned Milk Pouch" is milk. */
function kindOf(name: string): string[] {
  const words =
    name
      .split(DESCRIPTION)
      .map(meaningful)
      .find((part) => part.length > 0) ?? [];
  const named = words.slice(0, words.findLastIndex((word) => !VARIETIES.has(word)) + 1);
  // "Lemon" is a kind where it is all that there is.
  return named.length === 0
    ? words.slice(-1)
    : named.slice(
        Math.max(
          0,
          named.findLastIndex((word) => !FORMS.has(word)),
        ),
      );
}

export type Name = ReturnType<typeof readName>;

/** All that a comparison needs. Reading a name is the slow part, so it is done once. */
export function readName(name: string) {
  const all = nameWords(name);
  const among = (telling: Set<string>) => [...new Set(all.filter((word) => telling.has(word)))].toSorted().join();
  const words = [...new Set(all.filter(isMeaningful))];
  return {
    words,
    kind: kindOf(name),
    users: among(MEANT_FOR),
    fit: among(FITS),
    meat: among(MEATS),
    rating: ratingsIn(name),
  };
}

/** Forms that are also a kind of their own, where only a brand stands before them. */
const ALSO_A_KIND = setOf('butter cream');

/** Two varieties of one maker's product: the names begin alike for long, and neither adds a form, as "rice flour" does to "rice". */
function isOfOneLine(ours: Name, theirs: Name): boolean {
  const shorter = Math.min(ours.words.length, theirs.words.length);
  const parts_at = ours.words.findIndex((word, at) => word !== theirs.words[at]);
  const forms = ({ words }: Name) => words.filter((word) => FORMS.has(word)).join();
  return (parts_at < 0 ? shorter : parts_at) >= Math.max(2, Math.min(shorter, 3)) && forms(ours) === forms(theirs);
}

/** Compares names with `ours` among those of one category, which show how telling each word is. */
export function likenessTo(ours: Name, category: readonly Name[]): (theirs: Name) => Likeness {
  const counts = new Map<string, number>();
  for (const { words } of category) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const weightOf = (words: string[]) =>
    sum(words.map((word) => Math.log(1 + category.length / (counts.get(word) ?? 1))));
  const not_first = new Set(category.flatMap(({ words }) => words.slice(1)));
  const withoutBrand = ({ kind, words }: Name) =>
    kind.length === 2 && kind[0] === words[0] && !not_first.has(kind[0] ?? '') && ALSO_A_KIND.has(kind[1] ?? '')
      ? kind.slice(1)
      : kind;
  const says = ({ words }: Name, other: Name) =>
    other.kind.length > 0 && withoutBrand(other).every((word) => words.includes(word));
  // A name runs from brand to kind, so "Fusilli Pasta" says more than whose it is.
  const ending = ours.words.slice(0, ours.words.lastIndexOf(ours.kind.at(-1) ?? '') + 1).slice(-2);
  const [our_weight, ending_weight] = [weightOf(ours.words), weightOf(ending)];

  return (theirs) => {
    const shared = (words: string[]) => weightOf(words.filter((word) => theirs.words.includes(word)));
    const overlap = (2 * shared(ours.words)) / (our_weight + weightOf(theirs.words) || 1);
    const score = (overlap + shared(ending) / (ending_weight || 1)) / 2;
    const [they_say, we_say] = [says(theirs, ours), says(ours, theirs)];
    const alike = (they_say && we_say) || (isOfOneLine(ours, theirs) && (they_say || we_say));
    return { same_kind: alike && serveTheSame(ours, theirs), score };
  };
}
