import type { Policy } from '../contracts/policy.ts';
import type { Order } from '../contracts/retail.ts';
import { type Ledger, thousandthsLeft } from '../ledger/accounts.ts';
import { type Claim, claimItems } from '../ledger/claims.ts';
import { fromThousandths, sum, toThousandths } from '../money.ts';
import { paidLines } from '../orders/paid-lines.ts';
import { localDate } from '../time.ts';
import type { RecallEntry, RecallRequest } from './contracts.ts';

const isSameLot = (a: string, b: string): boolean => a.trim().toUpperCase() === b.trim().toUpperCase();

/** No count can tell safe stock from the rest, so the product stays off sale until a person says otherwise. */
export const recallsAll = ({ batch_id, sold_to }: Pick<RecallRequest, 'batch_id' | 'sold_to'>): boolean =>
  !batch_id && !sold_to;

/** Whether an approved recall takes in stock of this lot. It is `maybe` where only the pack can tell. */
export function coversLot(
  recall: RecallRequest & { lifted_at: string | null; is_open: boolean },
  lot: string | null | undefined,
): 'yes' | 'maybe' | 'no' {
  if (recallsAll(recall)) return recall.lifted_at === null ? 'yes' : 'no';
  if (recall.batch_id && lot) return isSameLot(recall.batch_id, lot) ? 'yes' : 'no';
  return recall.is_open ? 'maybe' : 'no';
}

export interface Reach extends RecallRequest {
  zone: string;
  /** When what was left at a location went back on sale, if it has. */
  resumedAt: (location_id: string) => Date | null;
}

/**
 * A line of the recalled lot counts whatever its date. Any line without a lot counts if its date fits, and it was sold
 * before the shelf was cleared.
 */
export function recalledLines(order: Order, { sku, batch_id, sold_from, sold_to, zone, resumedAt }: Reach) {
  const resumed_at = resumedAt(order.location_id);
  return paidLines(order).flatMap((line) => {
    if (line.sku !== sku || line.qty <= 0) return [];
    const sold_at = new Date(line.supplied_at ?? order.placed_at);
    const sold_on = localDate(sold_at, zone);
    const counts =
      batch_id && line.batch_id
        ? isSameLot(line.batch_id, batch_id)
        : sold_on >= (sold_from ?? '') && sold_on <= (sold_to ?? sold_on) && sold_at <= (resumed_at ?? sold_at);
    return counts ? [{ ...line, sold_on, uncertain: Boolean(batch_id) && !line.batch_id }] : [];
  });
}

/** What a sale holds of the recalled goods, or null. */
export function affectedIn(order: Order, reach: Reach) {
  const lines = order.status === 'cancelled' ? [] : recalledLines(order, reach);
  const [first] = lines;
  if (!first) return null;
  return {
    order_id: order.id,
    location_id: order.location_id,
    sold_on: first.sold_on,
    qty: fromThousandths(sum(lines.map(({ qty }) => toThousandths(qty)))),
    line_ids: lines.map(({ line_id }) => line_id),
    uncertain: lines.every(({ uncertain }) => uncertain),
  } satisfies Partial<RecallEntry>;
}

/** What the ledger has left for those lines; null if nothing. */
export function claimRecalled(ledger: Ledger, line_ids: string[], policy: Policy): Claim | null {
  const items = paidLines(ledger.order).flatMap(({ line_id, sku, qty }) => {
    const left = thousandthsLeft(ledger, { line_id, qty });
    return line_ids.includes(line_id) && left > 0 ? [{ line_id, sku, qty: fromThousandths(left) }] : [];
  });
  const priced = items.length > 0 && claimItems(ledger, items, policy, { with_shipping: false });
  return priced && 'claim' in priced && priced.claim.amount_minor > 0 ? priced.claim : null;
}

/** Whether the buyer would be due more, if what other cases have only reserved were released. */
export function isReservedElsewhere(ledger: Ledger, line_ids: string[], policy: Policy): boolean {
  if (reservedOn(ledger) === 0) return false;
  const drawn = new Map([...ledger.drawn].map(([name, { settled }]) => [name, { settled, reserved: 0 }]));
  const dueOn = (on: Ledger) => claimRecalled(on, line_ids, policy)?.amount_minor ?? 0;
  return dueOn({ ...ledger, drawn }) > dueOn(ledger);
}

export const reservedOn = ({ drawn }: Ledger): number => sum([...drawn.values()].map(({ reserved }) => reserved));

/** "Plain yoghurt, lot L1", for staff. */
export const recalledGoods = ({ batch_id, sold_from, sold_to }: RecallRequest, name: string): string =>
  [name, batch_id && `lot ${batch_id}`, sold_from && `sold from ${sold_from}`, sold_to && `sold until ${sold_to}`]
    .filter(Boolean)
    .join(', ');
