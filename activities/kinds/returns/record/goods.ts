import type { Condition, CountedGoods } from '../../../../policy/contracts/goods.ts';
import { takeUnits } from '../../../../policy/ledger/parts.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import { dispositionFor, sortOut } from '../../../../policy/returns/arrival.ts';
import { claimsDefect } from '../../../../policy/returns/defects.ts';
import { type Item, itemsOf, worstCondition } from '../../../../policy/returns/items.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { remediesOfCase } from '../../../core/ledger/remedies.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { bookGoods, type Returned } from '../../../core/shop/returned-goods.ts';
import { requestOf, stateOf, updateState } from './state.ts';
import { openClaims } from './supplier-claims.ts';
import { faultyItems } from './wish.ts';

/** What was declared of this SKU, which stands unless staff grade it otherwise. */
export const declaredCondition = (scope: CaseScope, sku: string): Condition =>
  worstCondition(itemsOf(requestOf(scope)).filter((item) => item.sku === sku));

/** Moves the stock of what has come and is not yet booked. Goods that were `refused` are still the customer's. */
export async function bookReceived(scope: CaseScope, { refused = false } = {}): Promise<void> {
  const { received, defect_confirmed_by, supplier_claim_ids, method, condition_verdict: seen } = stateOf(scope);
  if (received.every(({ booked }) => booked)) return;
  const remedies = await remediesOfCase(scope.trx, scope.case.id);
  const live = remedies.filter(({ status }) => status !== 'released');
  const lines = (live.length > 0 ? live : remedies).flatMap(({ claim }) => claim.lines);
  const { taken } = takeUnits(lines, received);
  const faulty = faultyItems(scope);
  const looks_used = method === 'in_hand' && Boolean(seen?.is_worn || seen?.defect_suspected);

  const goods = received.flatMap(({ sku, qty, location_id, booked, ...graded }, index): Returned[] => {
    if (booked) return [];
    const condition = graded.condition ?? declaredCondition(scope, sku);
    const defect = graded.disposition == null && faulty.some((item) => item.sku === sku);
    const claimed = itemsOf(requestOf(scope)).some((item) => item.sku === sku && claimsDefect(item));
    const usual = dispositionFor(looks_used || claimed ? 'worn' : condition, { defect });
    const each = {
      order_id: scope.case.order_id,
      sku,
      location_id,
      condition,
      disposition: refused ? 'quarantine' : (graded.disposition ?? usual),
    } as const;
    const on_lines = taken[index] ?? [];
    const unpaid = sortOut([{ ...each, qty, line_id: null }], on_lines).over.map((rest) => ({
      ...rest,
      disposition: 'quarantine' as const,
    }));
    return [...on_lines.map((line) => ({ ...each, qty: line.qty, line_id: line.line_id })), ...unpaid];
  });
  await bookGoods(scope, `${received.length}`, goods);
  updateState(scope, { received: received.map((each) => ({ ...each, booked: true })) });

  // A defect that was taken on the customer's word has its evidence only now.
  const [remedy] = live;
  const for_supplier = goods.filter(({ disposition }) => disposition === 'supplier');
  if (remedy && defect_confirmed_by === 'customer' && supplier_claim_ids.length === 0 && for_supplier.length > 0)
    await openClaims(scope, remedy, for_supplier);
}

/** Goods on the counter are ours once they are paid for or exchanged. */
export async function takeInHand(scope: CaseScope, items: readonly Item[]): Promise<void> {
  const { method, received } = stateOf(scope);
  if (method !== 'in_hand') return;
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
      disposition: is_sound ? dispositionFor(condition, { defect: false }) : null,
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
    })),
  );
}
