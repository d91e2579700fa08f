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
  powder masala mix oil sauce paste flake seed leaf leave dal flour atta spread syrup cream gel wash liquid spray
  cleaner bar stick drink juice whole cube slice block ball roll tablet water butter bean gram food brush pad wipe
  snack breakfast cut load essence extract`);

/** These tell one variety from another, so a name that ends on one has said its kind before it. */
const VARIETIES = setOf(`
  white black red green yellow blue brown pink grey gold dark light plain floral citrus rose lavender jasmine sandal
  sweet salted unsalted spicy hot mild crunchy creamy smooth soft strong cool split raw roasted imported loose
  flavour flavor flavoured style xl xxl local hybrid country desi indian italian thai chinese`);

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
const meaningful = (text: string) => wordsOf(text).filter(isMeaningful);

/** English names end on what the thing is: "Amul Taaza Toned Milk Pouch" is milk. */
function kindOf(name: string): string[] {
  const words =
    name
      .split(DESCRIPTION)
      .map(meaningful)
      .find((part) => part.length > 0) ?? [];
  const named = words.slice(0, words.findLastIndex((word) => !VARIETIES.has(word)) + 1);
  return named.slice(named.findLastIndex((word) => !FORMS.has(word)));
}

export type Name = ReturnType<typeof readName>;

/** All that a comparison needs. Reading a name is the slow part, so it is done once. */
export function readName(name: string) {
  const all = wordsOf(name);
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

const says = ({ words }: Name, { kind }: Name) => kind.length > 0 && kind.every((word) => words.includes(word));

/** Compares names with `ours` among those of one category, which show how telling each word is. */
export function likenessTo(ours: Name, category: readonly Name[]): (theirs: Name) => Likeness {
  const counts = new Map<string, number>();
  for (const { words } of category) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const weightOf = (words: string[]) =>
    sum(words.map((word) => Math.log(1 + category.length / (counts.get(word) ?? 1))));
  // A name runs from brand to kind, so "Fusilli Pasta" says more than whose it is.
  const ending = ours.words.slice(0, ours.words.lastIndexOf(ours.kind.at(-1) ?? '') + 1).slice(-2);
  const [our_weight, ending_weight] = [weightOf(ours.words), weightOf(ending)];

  return (theirs) => {
    const shared = (words: string[]) => weightOf(words.filter((word) => theirs.words.includes(word)));
    const overlap = (2 * shared(ours.words)) / (our_weight + weightOf(theirs.words) || 1);
    const score = (overlap + shared(ending) / (ending_weight || 1)) / 2;
    return { same_kind: says(theirs, ours) && says(ours, theirs) && serveTheSame(ours, theirs), score };
  };
}
