import type { Policy } from '../contracts/policy.ts';
import type { Order } from '../contracts/retail.ts';
import { account, drawnFrom, type Ledger } from '../ledger/accounts.ts';
import { type Claim, claimItems } from '../ledger/claims.ts';
import { fromThousandths, sum, toThousandths } from '../money.ts';
import { paidLines } from '../orders/paid-lines.ts';
import { localDate } from '../time.ts';
import type { RecallEntry, RecallRequest } from './contracts.ts';

const lotKey = (lot: string) => lot.trim().toUpperCase();

/**
 * What a sale holds of the recalled goods, or null. A line of the recalled lot counts whatever its date. Any line
 * without a lot counts if its date fits.
 */
export function affectedIn(order: Order, { sku, batch_id, sold_from, sold_to }: RecallRequest, zone: string) {
  if (order.status === 'cancelled') return null;
  const lines = paidLines(order).flatMap((line) => {
    if (line.sku !== sku || line.qty <= 0) return [];
    const sold_on = localDate(new Date(line.supplied_at ?? order.placed_at), zone);
    const counts =
      batch_id && line.batch_id
        ? lotKey(line.batch_id) === lotKey(batch_id)
        : sold_on >= (sold_from ?? '') && sold_on <= (sold_to ?? sold_on);
    return counts ? [{ ...line, sold_on }] : [];
  });
  const [first] = lines;
  if (!first) return null;
  return {
    order_id: order.id,
    location_id: order.location_id,
    sold_on: first.sold_on,
    qty: fromThousandths(sum(lines.map(({ qty }) => toThousandths(qty)))),
    line_ids: lines.map(({ line_id }) => line_id),
    uncertain: Boolean(batch_id) && lines.every((line) => !line.batch_id),
  } satisfies Partial<RecallEntry>;
}

/** What the ledger has left for those lines; null if nothing. */
export function claimRecalled(ledger: Ledger, line_ids: string[], policy: Policy): Claim | null {
  const items = paidLines(ledger.order).flatMap(({ line_id, sku, qty }) => {
    const left = toThousandths(qty) - drawnFrom(ledger, account.units(line_id));
    return line_ids.includes(line_id) && left > 0 ? [{ line_id, sku, qty: fromThousandths(left) }] : [];
  });
  const priced = items.length > 0 && claimItems(ledger, items, policy, { with_shipping: false });
  return priced && 'claim' in priced && priced.claim.amount_minor > 0 ? priced.claim : null;
}

/** "Plain yoghurt, lot L1", for staff. */
export const recalledGoods = ({ batch_id, sold_from, sold_to }: RecallRequest, name: string): string =>
  [name, batch_id && `lot ${batch_id}`, sold_from && `sold from ${sold_from}`, sold_to && `sold until ${sold_to}`]
    .filter(Boolean)
    .join(', ');
