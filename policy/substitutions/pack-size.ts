export interface PackSize {
  unit: 'g' | 'ml' | 'piece';
  amount: number;
}

const UNITS: [names: string, unit: PackSize['unit'], factor: number][] = [
  ['mg', 'g', 0.001],
  ['g gm gms gr grm gram grams gramme grammes ग्राम', 'g', 1],
  ['kg kgs kilo kilos kilogram kilograms किलो', 'g', 1000],
  ['oz ounce ounces', 'g', 28.35],
  ['lb lbs pound pounds', 'g', 453.6],
  ['ml mls millilitre millilitres milliliter milliliters मिली', 'ml', 1],
  ['cl', 'ml', 10],
  ['dl', 'ml', 100],
  ['l lt ltr ltrs litre litres liter liters लीटर', 'ml', 1000],
  ['floz', 'ml', 29.57],
  ['gal gallon gallons', 'ml', 3785],
  ['dozen doz dz', 'piece', 12],
  ['pair pairs', 'piece', 2],
  ['pc pcs piece pieces unit units n no nos ct count st stuk stuks pack packs pk पीस', 'piece', 1],
  ['eggs rolls sheets bags sachets tablets capsules slices bars cans bottles bunch bunches', 'piece', 1],
];
const UNIT_BY_NAME = new Map(
  UNITS.flatMap(([names, unit, factor]) => names.split(' ').map((name) => [name, { unit, factor }] as const)),
);

const NUMBER = String.raw`(?:\d+ )?\d+/\d+|\d*[.,]?\d+`;
const MEASURE = new RegExp(String.raw`(?:(${NUMBER})\s*(?:-|–|to)\s*)?(${NUMBER})[\s-]*([\p{L}\p{M}]*)`, 'gu');
/** The gap in "1 kg 500 g" or "1 lb 4 oz". What only says the same again, as "1 kg 1000 g" does, has more digits. */
const IN_TWO_UNITS =
  /(?<=(?<![\d.,/])\d+ ?(?:kg|l|ltr)) ?(?=\d{1,3} ?(?:gm?|ml)\b)|(?<=(?<![\d.,/])\d+ ?lbs?) ?(?=(?:\d|1[0-5]) ?oz\b)/;

/** Three digits after a mark are thousands of a small unit ("1.000 g"), and decimals of a large one ("1,500 kg"). */
function numberOf(text: string, unit_is_large: boolean): number {
  const [whole = '', fraction] = text.split(' ');
  if (fraction) return Number(whole) + numberOf(fraction, unit_is_large);
  const [above = '', below = '1'] = text.split('/');
  const ungrouped = unit_is_large ? above : above.replace(/(?<=^[1-9]\d{0,2})[.,](?=\d{3}$)/, '');
  return Number(ungrouped.replace(',', '.')) / Number(below);
}

/** "500 g", "0.5kg", "2 x 200 ml", "pack of 6", "450-550 g" and the like, as one total. Null if it cannot be read. */
export function readPackSize(typed: string | null | undefined): PackSize | null {
  const text = (typed ?? '')
    .replaceAll(/(?<=\d)(?=[¼½¾])/g, ' ')
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('⁄', '/')
    .replaceAll(/(?<=(?<![\d.,/])[1-9]) (?=\d{3} ?(?:g|ml)\b)/g, '')
    .replace(IN_TWO_UNITS, ' + ')
    .replaceAll(/fl\.?\s*oz/g, 'floz')
    .replaceAll(/(?<=[\d\s]|ml|g|l)[x×*](?=\s*\d)/g, ' × ')
    .replace(/(?:pack|set|box) of (\d+)/, '× $1 pcs');
  if (/\d[.,]\d+[.,]\d/.test(text)) return null;
  const measures = [...text.matchAll(MEASURE)].map(([, from, to = '', name = '']) => {
    const known = name === '' ? { unit: 'piece' as const, factor: 1 } : UNIT_BY_NAME.get(name);
    if (!known) return undefined;
    const [least, most] = [numberOf(from ?? to, known.factor > 1), numberOf(to, known.factor > 1)];
    // In "300-1.3 kg" the first figure has a unit of its own, which is not stated.
    if (least > most || most > 4 * least) return undefined;
    return { unit: known.unit, amount: ((least + most) / 2) * known.factor };
  });
  if (!measures.every((measure) => measure !== undefined)) return null;

  const weights = measures.filter(({ unit }) => unit !== 'piece');
  const counts = measures.filter(({ unit }) => unit === 'piece');
  const [first] = [...weights, ...counts];
  if (!first) return null;
  // "6 pcs (300 g)" states its total, "2 x 200 ml" multiplies, and "100 g + 20 g" adds.
  const added = text.includes('+') ? measures.filter(({ unit }) => unit === first.unit) : [first];
  const times = /×|each|\bof\b/.test(text) ? counts.filter((count) => !added.includes(count)) : [];
  // "5 x 120 g, 12 pcs" does not say what its second count is of.
  if (times.length > 1 && !/^[^×]*(?:×[^×]*){2,}$/.test(text)) return null;
  const each = added.reduce((total, { amount }) => total + amount, 0);
  const amount = times.reduce((total, count) => total * count.amount, each);
  return amount > 0 && Number.isFinite(amount) ? { unit: first.unit, amount } : null;
}

/**
 * How many times larger the second pack is; null if the two cannot be compared. Sizes that cannot be read match only
 * when they are written the same, as are two goods sold loose.
 */
export function packRatio(from: string | null | undefined, to: string | null | undefined): number | null {
  const [a, b] = [readPackSize(from), readPackSize(to)];
  if (a && b) return a.unit === b.unit ? Number((b.amount / a.amount).toPrecision(12)) : null;
  return (from ?? '').trim().toLowerCase() === (to ?? '').trim().toLowerCase() ? 1 : null;
}
