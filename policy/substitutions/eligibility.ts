import type { OrderInput, ProductInput } from '../contracts/retail.ts';
import type { NotSubstitutable, SubstitutionPolicy } from './contracts.ts';
import { listedIn } from '../names.ts';
import { MEATS, wordsOf } from './names.ts';
import { packRatio } from './pack-size.ts';

export type Product = Pick<ProductInput, 'name' | 'price_minor' | 'category' | 'pack_size' | 'allergens' | 'diet'> & {
  sku: string;
};

/** "Tree Nut", "tree_nut" and "tree-nuts" are one tag. */
const tagOf = (text: string): string => wordsOf(text).join('-');

export interface Circumstances {
  category: string | null;
  never_substitute: boolean;
  order_status: OrderInput['status'];
}

export function whyNotSubstitutable(facts: Circumstances, policy: SubstitutionPolicy): NotSubstitutable | null {
  const category = facts.category?.trim() ?? '';
  if (listedIn(policy.blocked_categories)(category)) return 'blocked_category';
  if (facts.never_substitute) return 'never_substitute';
  if (facts.order_status !== 'placed') return 'order_has_left';
  return category === '' ? 'unknown_product' : null;
}

const VEGETARIAN = ['veg', 'vegetarian'];
const DIETS_IMPLIED = new Map([
  ['vegan', [...VEGETARIAN, 'dairy-free', 'lactose-free', 'egg-free', 'eggless']],
  ['jain', VEGETARIAN],
  ['veg', VEGETARIAN],
  ['vegetarian', VEGETARIAN],
]);
const isMeat = (diet: string) => /^non-?veg/.test(diet);

// Catalogues often leave the tags empty, so what a name itself gives away counts too.
const NAMED_ALLERGENS = new Set(wordsOf('peanut groundnut almond cashew hazelnut walnut pistachio nut sesame'));

function namesNew(telling: Set<string>, original: Product, other: Product): boolean {
  // All of "Eggs" is egg, but "Meat, fish and eggs" says nothing about any one product.
  const known = [...wordsOf([original.name, ...original.allergens].join(' ')), tagOf(original.category ?? '')];
  return wordsOf(other.name).some((word) => telling.has(word) && !known.includes(word));
}

function addsAllergen(original: Product, other: Product): boolean {
  const known = original.allergens.map(tagOf);
  if (other.allergens.length === 0) return namesNew(NAMED_ALLERGENS, original, other);
  return other.allergens.some((allergen) => !known.includes(tagOf(allergen)));
}

/** "Lactose Free Milk", "Sugarfree Gum", "No Added Sugar" and "Eggless Cake" each state a diet. */
function dietsNamed({ name }: Product): string[] {
  const words = wordsOf(name).join(' ');
  const without = words.matchAll(
    /\b(?:no (?:added )?|zero )(sugar|salt)\b|\b(lactose|gluten|dairy|sugar|nut|egg|soy|alcohol|caffeine) ?(?:free|less)\b/g,
  );
  const stated = words.match(/\b(?:vegan|jain|halal|kosher|decaf)\b/g) ?? [];
  return [...[...without].map(([, none, free]) => `${none ?? free}-free`), ...stated];
}

function breaksDiet(original: Product, other: Product): boolean {
  const [needed, stated] = [original.diet.map(tagOf), other.diet.map(tagOf)];
  const suits = [...stated, ...dietsNamed(other)].flatMap((diet) => [diet, ...(DIETS_IMPLIED.get(diet) ?? [])]);
  if ([...needed, ...dietsNamed(original)].some((diet) => !isMeat(diet) && !suits.includes(diet))) return true;
  if (stated.length === 0) return namesNew(MEATS, original, other);
  return stated.some(isMeat) && !needed.some(isMeat);
}

/** Why another product of the same category may not stand in, whatever its price; null if it may. */
export function whyUnfit(original: Product, other: Product, step: number): 'allergen' | 'diet' | 'pack_size' | null {
  if (addsAllergen(original, other)) return 'allergen';
  if (breaksDiet(original, other)) return 'diet';
  const ratio = packRatio(original.pack_size, other.pack_size);
  return ratio === null || Math.max(ratio, 1 / ratio) > step + 1e-9 ? 'pack_size' : null;
}
