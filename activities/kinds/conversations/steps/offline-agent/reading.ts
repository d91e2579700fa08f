import type { Address } from '../../../../../policy/contracts/common.ts';
import { mentioned } from '../../../../../policy/conversations/language/index.ts';
import type { ProductShown } from '../tools/find-products.ts';

// What the offline agent picks out of a message, beyond its intent.

export const emailIn = (text: string) => /[^\s@,;<>"(]+@[^\s@,;<>"]+\.[a-z]{2,}/i.exec(text)?.[0];
export const phoneIn = (text: string) => /(?<![\w#-])\+?\(?\d[\d ().-]{8,}\d/.exec(text)?.[0];

/** What follows "order" or "#", if it has a digit in it. */
export const orderIdIn = (text: string) =>
  /(?:\border(?: (?:number|no\.?|id))?(?: is)?:? +|(?<![\w])(?=#))(#?(?=[\w-]*\d)[\w-]{2,}\w)/i.exec(text)?.[1];

const escaped = (text: string) => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const hasTerm = (text: string, term: string): boolean =>
  new RegExp(`(?<![\\p{L}\\p{N}'’-])${escaped(term)}(?![\\p{L}\\p{N}-]|\\.\\d)`, 'iu').test(text);

export const withoutTerm = (text: string, term: string): string =>
  text.replaceAll(new RegExp(escaped(term), 'gi'), ' ');

/** "A medium" also names size M. */
export const withSizeLetters = (text: string): string =>
  text.replaceAll(
    /(?<!too )\b(extra[ -])?(s(?=mall)|m(?=edium)|l(?=arge))(?:mall|edium|arge)\b/gi,
    (word, extra: string | undefined, letter: string) => `${word} ${extra ? 'X' : ''}${letter}`,
  );

export type Named = Pick<ProductShown, 'sku' | 'name' | 'size' | 'options'>;

export const featuresOf = ({ size, options }: Named): string[] => [
  ...new Set([...(size ? [size] : []), ...Object.values(options)]),
];

export function nameOf(product: Named): string {
  const features = featuresOf(product).filter((feature) => !hasTerm(product.name, feature));
  return features.length > 0 ? `${product.name} (${features.join(', ')})` : product.name;
}

export const candidate = (product: Named) => ({ id: product.sku, names: [nameOf(product), product.sku] });

/** The SKUs that the text plainly names. */
export const namedIn = (text: string, products: Named[]): string[] =>
  mentioned(text, [...new Map(products.map((product) => [product.sku, candidate(product)])).values()]);

/** Also those that it could mean as well as another. */
export const possiblyIn = <Product extends Named>(text: string, products: Product[]): Product[] =>
  products.filter((product) => mentioned(text, [candidate(product)]).length > 0);

const COUNTS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const COUNT = new RegExp(
  `(?<![\\w$#.,-]|size )(\\d{1,3}|${COUNTS.join('|')})(?:x|(?![\\w-]|[.,]\\d))(?! (?:days?|weeks?|months?|years?|hours?|times?)\\b)`,
  'i',
);

export const meansAll = (text: string) => /\b(?:all|both|everything|(?:whole|entire) order)\b/i.test(text);

/** How many, where the text says. The count after the verb wins: "I bought 4 and want to return 3". */
export function countIn(text: string): number | undefined {
  const wanted = /\b(?:return|refund|exchange|swap|replace|send back)\b(.*)/is.exec(text)?.[1] ?? '';
  const said = (COUNT.exec(wanted) ?? COUNT.exec(text.replace(/\b(?:bought|ordered) \w+/i, '')))?.[1]?.toLowerCase();
  return said === undefined ? undefined : Number(said) || COUNTS.indexOf(said) + 1 || undefined;
}

export const clausesOf = (text: string): string[] => text.split(/[.;!?]\s|,\s|\s(?:and|but|plus)\s/i);

/** The shop's own mistakes, which no tool can put right on fair terms. */
export const saysWrongGoods = (text: string) =>
  /\b(?:sent|shipped|delivered|received|got)(?: \w+){0,2} (?:wrong|incorrect) (?!address)|\bnot what i ordered\b/i.test(
    text,
  );
export const saysWrongCharge = (text: string) =>
  /\b(?:charged|billed)(?: \w+)? (?:twice|double|two times|too much)|\b(?:double|over)[ -]?(?:charg|bill)/i.test(text);

export const saysUsed = (text: string) =>
  /(?<!(?:never|not|n't|n’t|barely|hardly)(?: \w+)? )\b(?:wore|worn|used (?:it|them)|washed)\b/i.test(text);

/** Each part has a longest length, or a long message without a postcode would be tried in every way. */
const ADDRESS =
  /(?:(?<unit>(?:\b(?:[Aa]pt|[Aa]partment|[Ss]uite|[Uu]nit|[Ff]loor|[Ff]lat)\.? ?|#)[\w-]+),? +)?(?<line1>\b\d+[a-zA-Z]?(?:[-–/]\d+[a-zA-Z]?){0,5} (?:(?!\bto\b)[^,\n]){1,150})[,\n] *(?:(?<line2>(?:[Aa]pt|[Aa]partment|[Ss]uite|[Uu]nit|[Ff]loor|[Ff]lat|#)[^,\n]{0,100})[,\n] *)?(?<city>\p{L}[\p{L} .'-]{0,60}?)(?:,? +(?<region>[A-Z]{2})|, *(?<state>\p{L}[\p{L} ]{0,40}?))?,? +(?<postal_code>\d{5,6}(?:-\d{4})?|\d{4} ?[A-Z]{2})\b(?:, *(?<country>\p{Lu}\p{L}*(?: \p{Lu}\p{L}*)*))?/gu;

const STREET_FIRST =
  /(?<line1>\p{Lu}[\p{L}.'-]{0,40}(?: (?:\p{Lu}[\p{L}.'-]{0,40}|van|de[nr]?)){0,4} \d+(?:[- ]?[a-zA-Z]\b|-\d+)?)[,\n] *(?<postal_code>\d{4} ?[A-Z]{2}|\d{4,5}),? +(?<city>['\p{Lu}][\p{L}'-]*(?: (?:(?:aan|op|den?|am) )*\p{Lu}[\p{L}-]*)*)(?:, *(?<country>\p{Lu}\p{L}*(?: \p{Lu}\p{L}*)*))?/gu;

/** "12 Elm St, Apt 4, Boston, MA 02118", or "Dorpsstraat 5, 1234 AB Delft". The last one counts, as in "from … to …". */
export function addressIn(text: string): (Omit<Address, 'country'> & { country?: string }) | undefined {
  const {
    unit,
    line1,
    line2 = unit,
    city,
    region,
    state,
    postal_code,
    country,
  } = [STREET_FIRST, ADDRESS].flatMap((form) => [...text.replaceAll(/ +/g, ' ').matchAll(form)]).at(-1)?.groups ?? {};
  return line1 && city && postal_code
    ? { line1, line2, city, region: region ?? state, postal_code, country }
    : undefined;
}
