import type { AffectedItem, Evidence, IssueType, Reading, SuspectedStage } from './contracts.ts';
import type { Order } from '../contracts/retail.ts';
import { fromThousandths, toThousandths } from '../money.ts';
import { paidLines } from '../orders/paid-lines.ts';

export interface Goods {
  sku: string;
  name: string;
  qty: number;
}

/** A complaint, with what our own record says about its order. */
export interface IssueFacts {
  text: string;
  goods: Goods[];
  photo_count: number;
  /** Null if the bag was not weighed. */
  weight: 'right' | 'light' | 'heavy' | null;
  rider_note: string | null;
  promised_by: string | null;
  delivered_at: string | null;
  /** Where the order's events put a delay. */
  late_stage: SuspectedStage;
  prior_issue_count_90d: number;
}

/** The confidence of a reading that the record contradicts. */
const CONTRADICTED = 0.4;

/** Each SKU once. A replacement of the same SKU stands in for units that were sold, so it adds none. */
export function goodsOf(order: Order): Goods[] {
  const sold = new Set(order.lines.map(({ sku }) => sku));
  const goods = new Map<string, Goods>();
  for (const { sku, name, qty, supplied_at } of paidLines(order)) {
    if (supplied_at && sold.has(sku)) continue;
    const total = toThousandths(goods.get(sku)?.qty ?? 0) + toThousandths(qty);
    goods.set(sku, { sku, name: name || sku, qty: fromThousandths(total) });
  }
  return [...goods.values()];
}

export function weigh(
  expected_g: number | null | undefined,
  packed_g: number | null | undefined,
  tolerance_pct: number,
): IssueFacts['weight'] {
  if (!expected_g || packed_g == null) return null;
  if (Math.abs(packed_g - expected_g) * 100 <= expected_g * tolerance_pct) return 'right';
  return packed_g < expected_g ? 'light' : 'heavy';
}

/** Null unless both times are on record. */
export const minutesLate = ({ promised_by, delivered_at }: IssueFacts): number | null =>
  promised_by && delivered_at ? Math.ceil((Date.parse(delivered_at) - Date.parse(promised_by)) / 60_000) : null;

export const isAboutGoods = (type: IssueType): boolean => type !== 'LATE' && type !== 'OTHER';

export function isOnRecord(evidence: Evidence, type: IssueType, facts: IssueFacts): boolean {
  if (evidence === 'PHOTO') return facts.photo_count > 0;
  if (evidence === 'RIDER_NOTE') return Boolean(facts.rider_note?.trim());
  if (evidence === 'NONE') return true;
  return facts.weight === 'light' || (facts.weight === 'heavy' && type !== 'MISSING_ITEM');
}

/** Takes out whatever the record does not bear out, and says so. What is left then goes to a person. */
export function checkReading(reading: Reading, facts: IssueFacts): Reading {
  const { type } = reading;
  const doubts: string[] = [];
  const items = new Map<string, AffectedItem>();
  for (const { sku, qty } of isAboutGoods(type) ? reading.items : []) {
    const ordered = facts.goods.find((goods) => goods.sku === sku)?.qty;
    const plausible = qty !== null && toThousandths(qty) > 0 && qty <= (ordered ?? 0);
    if (ordered === undefined) doubts.push('An item that was named is not on the order.');
    else items.set(sku, { sku, qty: plausible ? fromThousandths(toThousandths(qty)) : null });
  }
  if (isAboutGoods(type) && reading.items.length === 0) doubts.push('No item of the order is named.');
  const borne_out = isOnRecord(reading.evidence, type, facts);
  if (!borne_out) doubts.push(`The record shows no ${reading.evidence.toLowerCase().replace('_', ' ')}.`);
  return {
    ...reading,
    items: [...items.values()],
    evidence: borne_out ? reading.evidence : 'NONE',
    confidence: Math.max(0, Math.min(reading.confidence, doubts.length > 0 ? CONTRADICTED : 1)),
    reason: [reading.reason, ...new Set(doubts)].join(' '),
  };
}
