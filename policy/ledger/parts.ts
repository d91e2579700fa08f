import { fromThousandths, shareOf, sum, toThousandths } from '../money.ts';
import { account } from './accounts.ts';
import { type Claim, type ClaimedLine, linesThatKeepShipping, lowered, type WantedItem, worthOf } from './claims.ts';

// Arithmetic on a claim that is already priced.

/** Takes each item's units out of `lines`. As in pricing, those that were paid least for go first. */
export function takeUnits(
  lines: readonly ClaimedLine[],
  items: readonly WantedItem[],
): { taken: ClaimedLine[][]; rest: ClaimedLine[] } {
  const left = lines.map((line) => ({ ...line }));
  const cheapest_first = left.toSorted((a, b) => a.amount_minor / a.qty - b.amount_minor / b.qty);
  const taken = items.map((): ClaimedLine[] => []);
  for (const [index, item] of [...items.entries()].toSorted(
    ([, a], [, b]) => Number(!a.line_id) - Number(!b.line_id),
  )) {
    let wanted = toThousandths(item.qty);
    for (const line of cheapest_first) {
      const there = toThousandths(line.qty);
      const units =
        line.sku === item.sku && (item.line_id ?? line.line_id) === line.line_id ? Math.min(wanted, there) : 0;
      if (units === 0) continue;
      const amount_minor = shareOf(line.amount_minor, units, there);
      taken[index]?.push({ ...line, qty: fromThousandths(units), amount_minor });
      Object.assign(line, { qty: fromThousandths(there - units), amount_minor: line.amount_minor - amount_minor });
      wanted -= units;
    }
  }
  return { taken, rest: left.filter(({ qty }) => qty > 0) };
}

/** One entry for each line, in the order of `lines`. */
function linesWithout(lines: readonly ClaimedLine[], others: readonly ClaimedLine[]): ClaimedLine[] {
  return lines.flatMap((line) => {
    const other = others.find(({ line_id }) => line_id === line.line_id);
    const qty = fromThousandths(toThousandths(line.qty) - toThousandths(other?.qty ?? 0));
    return qty > 0 ? [{ ...line, qty, amount_minor: line.amount_minor - (other?.amount_minor ?? 0) }] : [];
  });
}

export const valueOf = (lines: readonly ClaimedLine[]): number => sum(lines.map((line) => line.amount_minor));

export const bonusIn = ({ sources }: Claim): number =>
  sources.find((source) => source.account === account.bonus)?.amount_minor ?? 0;

const withoutBonus = (claim: Claim): Claim => lowered(claim, claim.amount_minor - bonusIn(claim));

/** The bonus comes last, so whoever lowers the claim takes it off first. */
export const withBonus = (claim: Claim, amount_minor: number): Claim =>
  amount_minor === 0
    ? claim
    : {
        ...claim,
        amount_minor: claim.amount_minor + amount_minor,
        sources: [...claim.sources, { account: account.bonus, method: 'store_credit', amount_minor }],
      };

export function lessFee(claim: Claim, fee_minor: number): Claim {
  const money = withoutBonus(claim);
  const charged = Math.min(fee_minor, money.amount_minor);
  if (charged === 0) return claim;
  return withBonus({ ...lowered(money, money.amount_minor - charged), fee_minor: charged }, bonusIn(claim));
}

/** The claim for only these of its goods. Shipping needs all that was paid for, a fee stays, and a bonus shrinks. */
export function narrowedTo(claim: Claim, items: readonly WantedItem[]): Claim {
  const { rest } = takeUnits(claim.lines, items);
  if (rest.length === 0) return claim;
  const lines = linesWithout(claim.lines, rest);
  const needed = linesThatKeepShipping(claim.lines, (line) => line.amount_minor);
  const shipping_minor = needed.some(({ line_id }) => rest.some((line) => line.line_id === line_id))
    ? 0
    : claim.shipping_minor;
  const worth_minor = worthOf({ lines, shipping_minor });
  const fee_minor = Math.min(claim.fee_minor ?? 0, worth_minor);
  const money = withoutBonus(claim);
  const { rounding_minor: _, ...unrounded } = money;
  const kept = { ...unrounded, lines, shipping_minor, ...(claim.fee_minor && { fee_minor }) };
  const bonus_minor = bonusIn(claim) && shareOf(bonusIn(claim), valueOf(lines), valueOf(claim.lines));
  return withBonus(lowered(kept, Math.min(worth_minor - fee_minor, money.amount_minor)), bonus_minor);
}

/** Splits off these goods at their full value, as far as that goes, so the rest bears any fee or lowering. */
export function splitClaim(
  claim: Claim,
  items: readonly WantedItem[],
  { takes_bonus }: { takes_bonus: boolean },
): { part: Claim; rest: Claim } {
  const { rest: rest_lines } = takeUnits(claim.lines, items);
  const lines = linesWithout(claim.lines, rest_lines);
  const money = withoutBonus(claim);
  const amount_minor = Math.min(valueOf(lines), money.amount_minor);
  const rest = lowered({ ...money, lines: rest_lines }, money.amount_minor - amount_minor);
  const sources = money.sources
    .map((source) => {
      const used = rest.sources.find((other) => other.account === source.account)?.amount_minor ?? 0;
      return { ...source, amount_minor: source.amount_minor - used };
    })
    .filter((source) => source.amount_minor > 0);
  return {
    part: withBonus({ lines, shipping_minor: 0, sources, amount_minor }, takes_bonus ? bonusIn(claim) : 0),
    rest: withBonus(rest, takes_bonus ? 0 : bonusIn(claim)),
  };
}
