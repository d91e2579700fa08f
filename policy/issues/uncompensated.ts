import type { RemedyKind } from '../contracts/cases.ts';
import type { Policy } from '../contracts/policy.ts';
import { type Ledger, thousandthsLeft } from '../ledger/accounts.ts';
import {
  type Claim,
  type ClaimedLine,
  claimGoodwill,
  claimItems,
  claimMoney,
  type OtherRemedy,
} from '../ledger/claims.ts';
import { fromThousandths, sum, toThousandths } from '../money.ts';
import { paidLines } from '../orders/paid-lines.ts';
import type { AffectedItem, IssueType } from './contracts.ts';
import { goodsOf } from './facts.ts';

/** What of a complaint the ledger has not made good yet. */
export interface UncompensatedAmount {
  lines: ClaimedLine[];
  value_minor: number;
  /** How much of it other remedies cover. */
  made_good: 'none' | 'perhaps' | 'all';
  /** Some of that cover may yet fall away. */
  undecided: boolean;
}

export const isForDelay = ({ kind, claim }: Pick<OtherRemedy, 'kind' | 'claim'>): boolean =>
  kind === 'goodwill' && claim.lines.length === 0;

export function uncompensatedForDelay(others: OtherRemedy[]): UncompensatedAmount {
  const for_delay = others.filter((other) => isForDelay(other) && other.claim.amount_minor > 0);
  const made_good = for_delay.length > 0 ? 'all' : 'none';
  return { lines: [], value_minor: 0, made_good, undecided: for_delay.every(({ undecided }) => undecided) };
}

/** An item without a quantity stands for all that was ordered. */
export function quantitiesOf(items: AffectedItem[], order: Ledger['order']): Record<string, number> {
  const goods = goodsOf(order);
  return Object.fromEntries(
    items.map(({ sku, qty }) => [sku, qty ?? goods.find((each) => each.sku === sku)?.qty ?? 0]),
  );
}

/** `asked_qty` is what earlier issues ask for, which is theirs to price. */
export function uncompensatedForGoods(
  type: IssueType,
  affected_qty: Record<string, number>,
  {
    ledger,
    others,
    policy,
    asked_qty,
  }: { ledger: Ledger; others: OtherRemedy[]; policy: Policy; asked_qty?: ReadonlyMap<string, number> },
): UncompensatedAmount {
  const supplied = paidLines(ledger.order);
  const items = Object.entries(affected_qty)
    .map(([sku, qty]) => ({ sku, said: toThousandths(qty), asked: toThousandths(asked_qty?.get(sku) ?? 0) }))
    .filter(({ said, asked }) => asked === 0 || said > asked);
  const unitsIn = (remedies: OtherRemedy[], sku: string) =>
    sum(
      remedies.flatMap(({ claim }) =>
        claim.lines.filter((line) => line.sku === sku).map(({ qty }) => toThousandths(qty)),
      ),
    );
  const pick_fails = others.filter(({ case_kind }) => case_kind === 'substitution');

  const claimed = items.map(({ sku, said, asked }) => {
    const left = sum(supplied.filter((line) => line.sku === sku).map((line) => thousandthsLeft(ledger, line)));
    // The unit that the customer misses is the one that the picker could not find, even if the line has others.
    const explained = type === 'MISSING_ITEM' || type === 'WRONG_ITEM' ? unitsIn(pick_fails, sku) : 0;
    return { sku, qty: fromThousandths(Math.max(0, Math.min(said - Math.max(explained, asked), left))) };
  });
  const wanted = claimed.filter(({ qty }) => qty > 0);
  const lines = priceGoods(ledger, wanted, policy);
  const overlapping = others.filter((other) => items.some(({ sku }) => unitsIn([other], sku) > 0));
  const uncertain = overlapping.some((other) => wanted.some(({ sku }) => unitsIn([other], sku) > 0));
  return {
    lines,
    value_minor: sum(lines.map(({ amount_minor }) => amount_minor)),
    made_good: items.length > 0 && wanted.length === 0 ? 'all' : uncertain ? 'perhaps' : 'none',
    undecided: overlapping.some(({ undecided }) => undecided),
  };
}

/** Goodwill for goods uses them up too, or a return could pay for them again. */
export function claimUncompensated(
  { lines }: UncompensatedAmount,
  { kind, amount_minor }: { kind: RemedyKind; amount_minor: number },
  { ledger, policy }: { ledger: Ledger; policy: Policy },
): { kind: RemedyKind; claim: Claim } {
  const priced = (kind === 'goodwill' ? claimGoodwill : claimMoney)(ledger, amount_minor, policy);
  if ('problem' in priced) throw new Error(priced.problem.cause);
  return { kind, claim: { ...priced.claim, lines } };
}

/** What was paid for the goods, whatever money the order has left. */
function priceGoods({ order, drawn }: Ledger, items: { sku: string; qty: number }[], policy: Policy): ClaimedLine[] {
  const payments = [{ method: 'other' as const, amount_minor: Number.MAX_SAFE_INTEGER }];
  const priced = claimItems({ order: { ...order, payments }, drawn }, items, policy, { with_shipping: false });
  if ('problem' in priced) throw new Error(priced.problem.cause);
  return priced.claim.lines;
}
