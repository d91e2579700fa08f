import type { SubstitutionPolicy } from './contracts.ts';
import { type Product, whyUnfit } from './eligibility.ts';
import { likenessTo, readName } from './likeness.ts';
import { packRatio } from './pack-size.ts';

export const MOST_OFFERED = 3;

/** The price gate sees only the packs' prices, so it would pass half the goods for the same money. */
const MOST_PER_UNIT = 1.5;

export interface Ranked {
  product: Product;
  /** Near enough to be offered without a model's word. */
  alike: boolean;
  pack: 'same' | 'larger' | 'smaller';
}

export interface PastAnswers {
  offered: number;
  accepted: number;
}

export const packOf = (ratio: number): Ranked['pack'] => (ratio === 1 ? 'same' : ratio > 1 ? 'larger' : 'smaller');

export type Compared = ReturnType<typeof compare>;

/** The slow half of a ranking, which a caller with thousands of products does a few at a time. */
export function compare(original: Product, product: Product, policy: SubstitutionPolicy) {
  const fits = product.sku !== original.sku && whyUnfit(original, product, policy.pack_size_step) === null;
  return { product, fits, name: readName(product.name), ratio: packRatio(original.pack_size, product.pack_size) ?? 1 };
}

/**
 * The products of the original's category that may stand in for it, best first. A narrow category says by itself that
 * its products are alike. A broad one, such as "Packaged food", says next to nothing, so there the names must agree.
 */
export function rankSubstitutes(
  original: Product,
  category: readonly Compared[],
  policy: SubstitutionPolicy,
  answers: ReadonlyMap<string, PastAnswers> = new Map(),
): Ranked[] {
  const likeness = likenessTo(
    readName(original.name),
    category.map(({ name }) => name),
  );
  const narrow = category.length <= policy.narrow_category_size;
  return category
    .filter(({ fits }) => fits)
    .map(({ product, name, ratio }) => {
      const { same_kind, score } = likeness(name);
      const price_gap =
        Math.abs(product.price_minor / ratio - original.price_minor) / Math.max(1, original.price_minor);
      const poor_value = ratio < 1 && product.price_minor / ratio > MOST_PER_UNIT * original.price_minor;
      const { offered = 0, accepted = 0 } = answers.get(product.sku) ?? {};
      // Starts at a half, so that one answer moves it a little and many settle it.
      const taken = (accepted + 1) / (offered + 2);
      const near = (same_kind && !poor_value) || (accepted > 0 && taken > 0.5);
      const merit =
        Number(near) + 4 * (taken - 0.5) + score - 0.2 * Math.abs(Math.log2(ratio)) - 0.2 * Math.min(1, price_gap);
      return { product, alike: narrow || near, pack: packOf(ratio), merit } as const;
    })
    .toSorted(
      (a, b) => Number(b.alike) - Number(a.alike) || b.merit - a.merit || a.product.sku.localeCompare(b.product.sku),
    );
}
