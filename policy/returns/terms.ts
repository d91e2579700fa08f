import type { Condition } from '../contracts/goods.ts';
import type { Policy } from '../contracts/policy.ts';
import type { Order } from '../contracts/retail.ts';
import { sum } from '../money.ts';
import { evaluateRule } from '../rules/index.ts';
import type { Resolution, ReturnMethod, ReturnTerms } from './contracts.ts';
import { claimsDefect } from './defects.ts';
import { isOurFault, type Item, itemsOf, methodOf, type Wish } from './items.ts';
import { withdrawalTerms } from './withdrawal.ts';

/** Goods of one item, as policy sees them. */
export interface ReturnPart {
  category: string | null;
  reason: string;
  condition: Condition;
  resolution: Resolution;
  value_minor: number;
  /** True once a defect is confirmed. */
  defect: boolean;
  gift_card?: boolean;
  unpriced_offer?: boolean;
}

/** What is known of a return before anyone has looked at its goods. */
export interface Announcement {
  channel: Order['channel'];
  method: ReturnMethod;
  parts: ReturnPart[];
  prior_return_count_90d: number;
  withdrawal: boolean;
  gift: boolean;
}

export const NO_TERMS: ReturnTerms = { fee_minor: 0, bonus_minor: 0, keep_item: false, review: false, cause: null };

/**
 * The rule is asked about each item with the value of the whole return, and its answers count by the item's share. So a
 * flat fee is charged once, and a percentage falls only on the goods that it is for.
 */
export function returnTermsOf({ parts, withdrawal, gift, ...facts }: Announcement, policy: Policy): ReturnTerms {
  const { channel, method, prior_return_count_90d } = facts;
  const value_minor = sum(parts.map((part) => part.value_minor));
  const terms = { ...NO_TERMS, keep_item: method !== 'in_hand' && !gift };
  for (const part of parts) {
    const { reason, resolution, condition } = part;
    const category = part.category ?? '';
    const asked = { channel, method, reason, resolution, condition, category, value_minor, prior_return_count_90d };
    const answer = evaluateRule(policy, 'return_terms', asked);
    if (!answer.ok) return { ...NO_TERMS, cause: answer.cause };
    const share = value_minor === 0 ? 0 : part.value_minor / value_minor;
    if (!isOurFault(part) && !part.defect) terms.fee_minor += answer.result.fee_minor * share;
    if (resolution === 'store_credit') terms.bonus_minor += answer.result.bonus_minor * share;
    terms.keep_item &&= answer.result.keep_item && resolution !== 'exchange';
    terms.review ||= answer.result.review;
  }
  // Whoever buys their own postage does not pay for ours.
  const uses_our_label = method === 'post' && !terms.keep_item && postalTerms(parts, policy).label_paid_by === 'shop';
  const postage_minor = uses_our_label ? (withdrawalTerms(policy)?.postage_minor ?? 0) : 0;
  return {
    ...terms,
    fee_minor: Math.min(Math.round(terms.fee_minor), value_minor, withdrawal ? postage_minor : Infinity),
    bonus_minor: Math.min(Math.round(terms.bonus_minor), value_minor),
  };
}

/** Who pays for the label, and whether the money waits for the parcel. */
export function postalTerms(
  items: readonly Pick<Item, 'reason'>[],
  { conversations: { defective, changed_mind } }: Policy,
) {
  return {
    label_paid_by: (items.some(isOurFault) ? defective : changed_mind).label_paid_by,
    refund_on: (items.every(claimsDefect) ? defective : changed_mind).refund_on,
  };
}

/** A gift's recipient has proved less than a buyer has, so nothing is paid on their word. */
const isTakenOnTrust = (wish: Wish, policy: Policy): boolean =>
  methodOf(wish) !== 'in_hand' && !wish.gift && postalTerms(itemsOf(wish), policy).refund_on === 'confirmation';

export const isDefectOnTrust = (wish: Wish, policy: Policy): boolean =>
  itemsOf(wish).every(claimsDefect) && isTakenOnTrust(wish, policy);

export function awaitsGoods(wish: Wish, { keep_item }: ReturnTerms, policy: Policy): boolean {
  if (methodOf(wish) === 'in_hand' || keep_item) return false;
  return itemsOf(wish).some(({ resolution }) => resolution === 'exchange') || !isTakenOnTrust(wish, policy);
}
