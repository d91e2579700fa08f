import type { Policy } from '../contracts/policy.ts';
import type { Order } from '../contracts/retail.ts';
import { listedIn } from '../names.ts';

type Returns = Policy['returns'];

/** The returns policy for goods of one channel and category. */
export function returnsPolicyFor(
  { returns }: Policy,
  channel: Order['channel'] | undefined,
  category: string | null,
): Returns {
  const by_category = Object.entries(returns.by_category).flatMap(([listed, own]) =>
    category !== null && listedIn([listed])(category) ? [own] : [],
  );
  return Object.assign({}, returns, channel && returns.by_channel[channel], ...by_category) as Returns;
}

export interface Sold {
  channel?: Order['channel'];
  categories?: string[];
  /** Some of the goods have no category. */
  uncategorised?: boolean;
}

/** With goods of several categories, the lowest figure holds. */
export function strictest(
  setting: 'cap_minor' | 'window_days',
  { channel, categories = [], uncategorised }: Sold,
  policy: Policy,
): number {
  const all = categories.length === 0 || uncategorised ? [...categories, null] : categories;
  return Math.min(...all.map((category) => returnsPolicyFor(policy, channel, category)[setting]));
}

export const soldAs = ({ channel }: Order, categories: (string | null)[]): Required<Sold> => ({
  channel,
  categories: [...new Set(categories.filter((category) => category !== null))],
  uncategorised: categories.includes(null),
});
