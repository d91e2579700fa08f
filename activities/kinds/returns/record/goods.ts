import type { CountedGoods } from '../../../../policy/contracts/goods.ts';
import { takeUnits } from '../../../../policy/ledger/parts.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import { dispositionFor, pairUp, sortOut } from '../../../../policy/returns/arrival.ts';
import type { Received } from '../../../../policy/returns/contracts.ts';
import { claimsDefect } from '../../../../policy/returns/defects.ts';
import type { Item } from '../../../../policy/returns/items.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { remediesOfCase } from '../../../core/ledger/remedies.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { bookGoods, type Returned } from '../../../core/shop/returned-goods.ts';
import { requestOf, stateOf, updateState } from './state.ts';
import { openClaims } from './supplier-claims.ts';
import { declaredItems, faultyItems } from './wish.ts';

/**
 * Moves the stock of what has come and is not yet booked. Goods that were `refused` are still the customer's, and those
 * `in_doubt` may be, so they go nowhere but into quarantine until that is decided.
 */
export async function bookReceived(
  scope: CaseScope,
  { refused = false, in_doubt = [] as Received[] } = {},
): Promise<void> {
  const { received, defect_confirmed_by, supplier_claim_ids, method, condition_verdict: seen } = stateOf(scope);
  const mustWait = ({ sku, condition, disposition }: Received) =>
    (disposition ?? 'quarantine') !== 'quarantine' &&
    in_doubt.some((other) => other.sku === sku && other.condition === condition);
  const isDue = (each: Received) => !each.booked && !mustWait(each);
  if (!received.some(isDue)) return;
  const remedies = await remediesOfCase(scope.trx, scope.case.id);
  const live = remedies.filter(({ status }) => status !== 'released');
  const lines = (live.length > 0 && !refused ? live : remedies).flatMap(({ claim }) => claim.lines);
  const pairs = pairUp(received, declaredItems(scope));
  const { taken } = takeUnits(
    lines,
    pairs.map((pair) => pair.goods),
  );

  const looks_used = method === 'in_hand' && Boolean(seen?.is_worn || seen?.defect_suspected);
  const goods = pairs.flatMap(({ goods: graded, item }, index): Returned[] => {
    if (!isDue(graded)) return [];
    const { sku, qty, location_id } = graded;
    const condition = graded.condition ?? item?.condition ?? 'unworn';
    const usual = dispositionFor(looks_used || (item && claimsDefect(item)) ? 'worn' : condition, {
      defect: item?.faulty ?? false,
    });
    const disposition = refused ? 'quarantine' : (graded.disposition ?? usual);
    const each = {
      order_id: scope.case.order_id,
      sku,
      location_id,
      condition,
      disposition,
      ...(refused && { unpaid: true }),
    };
    const on_lines = taken[index] ?? [];
    const over = sortOut([{ ...each, qty, line_id: null }], on_lines).over;
    return [
      ...on_lines.map((line) => ({ ...each, qty: line.qty, line_id: line.line_id })),
      ...over.map((rest) => ({ ...rest, disposition: 'quarantine' as const, unpaid: true })),
    ];
  });
  const now = received.map((each) => ({ ...each, booked: !mustWait(each) || each.booked }));
  await bookGoods(scope, `${now.filter(({ booked }) => booked).length}`, goods);
  updateState(scope, { received: now });

  // A defect that was taken on the customer's word has its evidence only now.
  const [remedy] = live;
  const for_supplier = goods.filter(({ disposition }) => disposition === 'supplier');
  if (remedy && defect_confirmed_by === 'customer' && supplier_claim_ids.length === 0 && for_supplier.length > 0)
    await openClaims(scope, remedy, for_supplier);
}

/** Goods on the counter are ours once they are paid for or exchanged. */
export async function takeInHand(scope: CaseScope, items: readonly Item[]): Promise<void> {
  const { method, received } = stateOf(scope);
  if (method !== 'in_hand') return bookReceived(scope);
  const { location_id } = requestOf(scope);
  const faulty = faultyItems(scope);
  const money_first = items.toSorted(
    (a, b) => Number(a.resolution === 'exchange') - Number(b.resolution === 'exchange'),
  );
  const taken = sortOut(money_first, received).over.map(({ sku, qty, condition, reason }) => {
    // Of two units of one SKU, only one may be faulty.
    const is_sound = faulty.some(claimsDefect) && !claimsDefect({ reason });
    return {
      sku,
      qty,
      condition,
      location_id,
      booked: false,
      disposition: faulty.length > 0 ? dispositionFor(condition, { defect: !is_sound }) : null,
    };
  });
  updateState(scope, { received: [...received, ...taken] });
  await bookReceived(scope);
}

/** For goods that no return covers. Nothing is paid for them, and a person decides what becomes of them. */
export async function quarantineStrays(
  scope: CaseScope,
  goods: readonly CountedGoods[],
  location_id: string,
): Promise<void> {
  const {
    trx,
    tenant,
    case: { order_id, last_seq },
  } = scope;
  const order = goods.length === 0 || order_id === null ? undefined : await findOrder(trx, tenant.id, order_id);
  const lineOf = (sku: string) => (order && paidLines(order).find((line) => line.sku === sku)?.line_id) ?? null;
  await bookGoods(
    scope,
    `stray-${last_seq}`,
    goods.map(({ sku, qty, condition = null }) => ({
      order_id,
      line_id: lineOf(sku),
      sku,
      qty,
      location_id,
      condition,
      disposition: 'quarantine',
      unpaid: true,
    })),
  );
}
