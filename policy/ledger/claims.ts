import type { CaseKind } from '../case-kinds.ts';
import type { RemedyKind } from '../contracts/cases.ts';
import type { Policy } from '../contracts/policy.ts';
import type { PaymentMethod } from '../contracts/retail.ts';
import { fromThousandths, shareOf, sum, toThousandths } from '../money.ts';
import { isGoods, paidLines, paymentsOf } from '../orders/paid-lines.ts';
import type { FieldProblem } from '../refusal.ts';
import { account, drawnFrom, type Ledger, shippingLeft, thousandthsLeft } from './accounts.ts';
import { roundingToSettle } from './rounding.ts';

export interface ClaimedLine {
  line_id: string;
  sku: string;
  qty: number;
  amount_minor: number;
}

/** Money taken from one account. `method` is how the customer paid it. */
export interface Source {
  account: string;
  method: PaymentMethod;
  amount_minor: number;
}

/** What a remedy takes from an order: which units, and which of the collected money. */
export interface Claim {
  lines: ClaimedLine[];
  shipping_minor: number;
  sources: Source[];
  amount_minor: number;
  /** What was kept back of the goods' value. */
  fee_minor?: number;
  /** What cash rounding, at the sale or now, has added to the amount or taken off it. */
  rounding_minor?: number;
  /** Of a price difference: the lines whose price it lowers. */
  for_line_ids?: string[];
}

export type Priced = { claim: Claim } | { problem: FieldProblem };

export interface WantedItem {
  sku: string;
  qty: number;
  line_id?: string | null | undefined;
}

export interface ClaimOptions {
  with_shipping?: boolean;
  with_uncollected?: boolean;
}

/** What was paid for a claim's goods and shipping, however far it has been lowered. */
export const worthOf = ({ lines, shipping_minor }: Pick<Claim, 'lines' | 'shipping_minor'>): number =>
  sum(lines.map((line) => line.amount_minor)) + shipping_minor;

/** The lines that must all be back before the shipping is: those that were paid for, or all if none was. */
export function linesThatKeepShipping<Line>(lines: Line[], paidFor: (line: Line) => number): Line[] {
  const paid = lines.filter((line) => paidFor(line) > 0);
  return paid.length > 0 ? paid : lines;
}

/**
 * Prices items at what was paid for them. Each takes its share of what is left on its line, not of the whole line, so
 * rounded parts always add up to the whole. An item that names no line takes the units that were paid least for.
 */
export function claimItems(
  ledger: Ledger,
  items: readonly WantedItem[],
  policy: Policy,
  { with_shipping = true, with_uncollected = false }: ClaimOptions = {},
): Priced {
  const lines = paidLines(ledger.order).map((line) => ({
    ...line,
    units_left: thousandthsLeft(ledger, line),
    value_left: line.paid_minor - drawnFrom(ledger, account.value(line.line_id)),
    units_taken: 0,
  }));

  // Items that name their line go first, or an unnamed one could take that line's units.
  const namedFirst = [...items.entries()].toSorted(([, a], [, b]) => Number(!a.line_id) - Number(!b.line_id));
  for (const [index, item] of namedFirst) {
    const wrong = (field: string, cause: string) => ({ problem: { field: `items.${index}.${field}`, cause } });
    const ofSku = lines.filter((line) => line.sku === item.sku);
    if (ofSku.length === 0) {
      const kind = ledger.order.lines.find(({ sku }) => sku === item.sku)?.kind;
      return wrong(
        'sku',
        `${item.sku} is ${kind ? `a ${kind}, which a return does not pay back` : 'not on this order'}`,
      );
    }
    const eligible = ofSku.filter((line) => !item.line_id || line.line_id === item.line_id);
    if (eligible.length === 0) return wrong('line_id', `this order has no line ${item.line_id} with ${item.sku}`);

    let wanted = toThousandths(item.qty);
    const returnable = sum(eligible.map((line) => line.units_left - line.units_taken));
    if (wanted > returnable) return wrong('qty', `${item.qty} asked, but ${fromThousandths(returnable)} is returnable`);
    for (const line of eligible.toSorted((a, b) => a.paid_minor / a.qty - b.paid_minor / b.qty)) {
      const taken = Math.min(wanted, line.units_left - line.units_taken);
      line.units_taken += taken;
      wanted -= taken;
    }
  }

  const claimed = lines
    .filter((line) => line.units_taken > 0)
    .map(({ line_id, sku, units_taken, units_left, value_left }) => ({
      line_id,
      sku,
      qty: fromThousandths(units_taken),
      amount_minor: shareOf(value_left, units_taken, units_left),
    }));
  const goods = lines.some(isGoods) ? lines.filter(isGoods) : lines;
  const is_last = linesThatKeepShipping(goods, (line) => line.paid_minor).every(
    (line) => line.units_taken === line.units_left,
  );
  const shipping_minor = with_shipping && is_last && ledger.order.channel === 'online' ? shippingLeft(ledger) : 0;

  const worth_minor = worthOf({ lines: claimed, shipping_minor });
  const left_minor = sum(paymentsLeft(ledger, policy, with_uncollected).map((source) => source.amount_minor));
  const rounding_minor = roundingToSettle(ledger, policy, { worth_minor, left_minor, is_last });
  const priced = claimMoney(ledger, worth_minor + rounding_minor, policy, { with_uncollected });
  if ('problem' in priced) return priced;
  return {
    claim: { ...priced.claim, lines: claimed, shipping_minor, ...(rounding_minor !== 0 && { rounding_minor }) },
  };
}

/**
 * Money that uses up no units, such as a price difference. For goods that will never be supplied, `with_uncollected`
 * draws first on cash that is still due at the door: that lowers the amount due, or is refunded if the door comes first.
 */
export function claimMoney(
  ledger: Ledger,
  amount_minor: number,
  policy: Policy,
  { with_uncollected = false } = {},
): Priced {
  const left = paymentsLeft(ledger, policy, with_uncollected);
  const refundable_minor = sum(left.map((source) => source.amount_minor));
  if (amount_minor > refundable_minor) {
    const cause = `they are worth ${amount_minor}, but ${refundable_minor} has been collected and not yet refunded`;
    const hint = ledger.order.status === 'delivered' ? '' : ' (cash on delivery counts once the order is delivered)';
    return { problem: { field: 'items', cause: cause + hint } };
  }
  return {
    claim: { lines: [], shipping_minor: 0, amount_minor, sources: takeInOrder(left, amount_minor) },
  };
}

/** What is owed where `claim`'s goods were replaced by cheaper ones. */
export function claimDifference(
  ledger: Ledger,
  amount_minor: number,
  { lines }: Claim,
  policy: Policy,
  options?: ClaimOptions,
): Priced {
  const priced = claimMoney(ledger, amount_minor, policy, options);
  return 'claim' in priced ? { claim: { ...priced.claim, for_line_ids: lines.map(({ line_id }) => line_id) } } : priced;
}

export function claimGoodwill(ledger: Ledger, amount_minor: number, policy: Policy): Priced {
  const left = Math.max(0, policy.payments.goodwill_limit_minor - drawnFrom(ledger, account.goodwill));
  if (amount_minor > left)
    return { problem: { field: 'amount_minor', cause: `this order has ${left} of goodwill left` } };
  const sources: Source[] = [{ account: account.goodwill, method: 'store_credit', amount_minor }];
  return { claim: { lines: [], shipping_minor: 0, amount_minor, sources } };
}

/** Lowering gives money back to the order, but the units stay used up. */
export const lowered = (claim: Claim, amount_minor: number): Claim => ({
  ...claim,
  amount_minor,
  sources: takeInOrder(claim.sources, amount_minor),
});

/** What a claim draws from each account. */
export function drawsOf(claim: Claim): Map<string, number> {
  const draws: [string, number][] = [
    ...claim.lines.flatMap((line): [string, number][] => [
      [account.units(line.line_id), toThousandths(line.qty)],
      [account.value(line.line_id), line.amount_minor],
    ]),
    [account.shipping, claim.shipping_minor],
    ...claim.sources.map((source): [string, number] => [source.account, source.amount_minor]),
  ];
  return new Map(draws.filter(([, amount]) => amount > 0));
}

function paymentsLeft(ledger: Ledger, { payments: { refund_first } }: Policy, with_uncollected: boolean): Source[] {
  const rank = (method: PaymentMethod) =>
    refund_first.includes(method) ? refund_first.indexOf(method) : refund_first.length;
  return [...paymentsOf(ledger.order).entries()]
    .filter(([, { collected }]) => collected || with_uncollected)
    .toSorted(([, a], [, b]) => Number(a.collected) - Number(b.collected) || rank(a.method) - rank(b.method))
    .map(([index, { method, amount_minor }]) => ({
      account: account.payment(index),
      method,
      amount_minor: amount_minor - drawnFrom(ledger, account.payment(index)),
    }));
}

function takeInOrder(sources: readonly Source[], amount_minor: number): Source[] {
  let wanted = amount_minor;
  return sources.flatMap((source) => {
    const taken = Math.min(wanted, source.amount_minor);
    wanted -= taken;
    return taken > 0 ? [{ ...source, amount_minor: taken }] : [];
  });
}

/** A remedy that the order already has, from any kind of case. */
export interface OtherRemedy {
  kind: RemedyKind;
  claim: Claim;
  /** Nobody has authorised it yet, so it may still be released. */
  undecided: boolean;
  /** It is for goods that the picker could not find. */
  case_kind: CaseKind;
}
