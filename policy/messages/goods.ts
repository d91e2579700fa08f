import type { Address } from '../contracts/common.ts';

const MOST_NAMED = 5;

/** "Runner 42, 2 × Sock", in any language. */
export function goodsInWords(goods: readonly { name: string; qty: number }[]): string {
  const named = goods.slice(0, MOST_NAMED).map(({ name, qty }) => (qty === 1 ? name : `${qty} × ${name}`));
  return named.join(', ') + (goods.length > MOST_NAMED ? ` (+${goods.length - MOST_NAMED})` : '');
}

/** Every item with its quantity, however many: the customer confirms exactly these. */
export const everyItem = (goods: readonly { name: string; qty: number }[]): string =>
  goods.map(({ name, qty }) => `${qty} × ${name.replaceAll(/\s+/g, ' ')}`).join(', ');

export const addressInWords = ({ line1, line2, city, region, postal_code, country }: Address): string =>
  [line1, line2, city, [region, postal_code].filter(Boolean).join(' '), country].filter(Boolean).join(', ');
