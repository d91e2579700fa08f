import type { Condition } from '../contracts/goods.ts';
import { spellingOf } from '../names.ts';
import type { FieldProblem } from '../refusal.ts';
import type { QuoteRequest, Resolution, ReturnItem, ReturnMethod } from './contracts.ts';
import { claimsDefect } from './defects.ts';
import { swapsOf } from './exchange.ts';

/** What a return asks for. An item's own reason, condition and resolution come before the return's. */
export type Wish = Pick<QuoteRequest, 'items' | 'reason' | 'condition' | 'resolution' | 'method' | 'gift'>;

export interface Item extends ReturnItem {
  reason: string;
  condition: Condition;
  resolution: Resolution;
}

export const itemsOf = ({ items, reason, condition, resolution }: Wish): Item[] =>
  items.map((item) => ({
    ...item,
    reason: item.reason ?? reason,
    condition: item.condition ?? condition,
    resolution: item.resolution ?? resolution,
    exchange_sku: item.exchange_sku ?? (item.resolution === 'exchange' ? item.sku : null),
  }));

export const methodOf = ({ method }: Pick<Wish, 'method'>): ReturnMethod => method ?? 'in_hand';

/** The kind of the one remedy that all the goods are reserved and judged as. It is divided when it is paid. */
export const leadResolution = (items: readonly Pick<Item, 'resolution'>[]): Resolution =>
  (['refund', 'store_credit'] as const).find((kind) => items.some(({ resolution }) => resolution === kind)) ??
  'exchange';

export const isMixed = (items: readonly Pick<Item, 'resolution'>[]): boolean =>
  new Set(items.map(({ resolution }) => resolution)).size > 1;

const WORSE_LAST: Condition[] = ['unworn', 'worn', 'damaged'];

export const isWorse = (one: Condition, other: Condition): boolean =>
  WORSE_LAST.indexOf(one) > WORSE_LAST.indexOf(other);

export const worstCondition = (items: readonly { condition: Condition }[]): Condition =>
  WORSE_LAST.findLast((grade) => items.some(({ condition }) => condition === grade)) ?? 'unworn';

const OUR_MISTAKES = ['wrong_item', 'not_as_described', 'damaged_in_transit', 'arrived_damaged'].map(spellingOf);

/** Such goods come back at no cost to the customer. */
export const isOurFault = (item: { reason: string }): boolean =>
  claimsDefect(item) || OUR_MISTAKES.includes(spellingOf(item.reason));

/** What is wrong with a wish, whatever the sale. */
export function wishProblem(wish: Wish): FieldProblem | null {
  const items = itemsOf(wish);
  const swaps = swapsOf(items.filter(({ resolution }) => resolution === 'exchange'));
  const same_size = swaps.find(({ sku, exchange_sku, reason }) => reason === 'wrong_size' && exchange_sku === sku);
  if (same_size)
    return {
      field: `items.${items.findIndex(({ sku }) => sku === same_size.sku)}.exchange_sku`,
      cause: 'name the new size',
    };
  if (wish.gift && leadResolution(items) === 'refund')
    return {
      field: 'resolution',
      cause: 'a refund would go to the buyer, so a gift comes back for store credit or an exchange',
    };
  return null;
}
