import type { RemedyKind } from '../contracts/cases.ts';
import type { Policy } from '../contracts/policy.ts';
import { fromThousandths, sum } from '../money.ts';
import { ledgerLines, paymentsOf } from '../orders/paid-lines.ts';
import { account, capacities, drawnFrom, type Ledger, shippingLeft } from './accounts.ts';
import type { Claim } from './claims.ts';

/**
 * What to add to goods of `worth_minor` where the order has `left_minor` of money. The last goods settle the rounding
 * of the sale and of earlier payouts, so that all returns together give back what was paid.
 */
export function roundingToSettle(
  ledger: Ledger,
  { payments: { cash_step_minor } }: Policy,
  { worth_minor, left_minor, is_last }: { worth_minor: number; left_minor: number; is_last: boolean },
): number {
  const { order } = ledger;
  const at_sale = order.rounding_minor ?? 0;
  const step = paymentsOf(order).some(({ method }) => method === 'cash') ? cash_step_minor : 1;
  if (at_sale === 0 && step === 1) return 0;

  const lines = ledgerLines(order);
  const units_back = sum(
    lines.map(({ line_id }) => Math.ceil(fromThousandths(drawnFrom(ledger, account.units(line_id))))),
  );
  // Any more than this was a fee, a lowered refund or a refund elsewhere.
  const most = Math.abs(at_sale) + (step - 1) * units_back;
  const kept = sum(lines.map(({ line_id, paid_minor }) => paid_minor - drawnFrom(ledger, account.value(line_id))));
  const spare = left_minor - kept - shippingLeft(ledger);
  const wanted = is_last ? (Math.abs(spare) <= most ? spare : at_sale) : 0;
  const room = left_minor - worth_minor;
  return room < -most ? 0 : Math.max(-worth_minor, Math.min(wanted, room));
}

/**
 * Cash goes out in the tenant's step, unless it is all that its payment has left. A claim that is `reserved` already
 * cannot grow, so it is rounded down.
 */
export function roundCash(
  ledger: Ledger,
  { kind, claim }: { kind: RemedyKind; claim: Claim },
  { payments: { cash_step_minor: step } }: Policy,
  { reserved = false } = {},
): Claim {
  if (kind !== 'refund' || step === 1) return claim;
  const sources = claim.sources.map((source) => {
    if (source.method !== 'cash' || source.amount_minor % step === 0) return source;
    const spare =
      (capacities(ledger.order).get(source.account) ?? 0) -
      drawnFrom(ledger, source.account) -
      (reserved ? 0 : source.amount_minor);
    if (spare === 0) return source;
    const down = source.amount_minor - (source.amount_minor % step);
    const nearest = Math.round(source.amount_minor / step) * step;
    return { ...source, amount_minor: reserved ? down : Math.min(nearest, source.amount_minor + spare) };
  });
  const amount_minor = sum(sources.map((source) => source.amount_minor));
  // Less than half a step is still owed, and a person can hand it over or not.
  if (amount_minor === claim.amount_minor || sources.some((source) => source.amount_minor === 0)) return claim;
  return {
    ...claim,
    sources,
    amount_minor,
    rounding_minor: (claim.rounding_minor ?? 0) + amount_minor - claim.amount_minor,
  };
}

/** For a quote: the claim as it is reserved, then as `changed`, and then as it is paid. */
export function roundedAsPaid(
  ledger: Ledger,
  proposed: { kind: RemedyKind; claim: Claim },
  policy: Policy,
  change: (claim: Claim) => Claim,
): Claim {
  const claim = change(roundCash(ledger, proposed, policy));
  return roundedInPayment(ledger, claim, { ...proposed, claim }, policy);
}

/** For a quote: `part` as it is paid, once the `whole` that it is split from has been reserved. */
export function roundedInPayment(
  ledger: Ledger,
  whole: Claim,
  part: { kind: RemedyKind; claim: Claim },
  policy: Policy,
): Claim {
  const drawn = new Map(ledger.drawn);
  for (const { account: name, amount_minor } of whole.sources)
    drawn.set(name, { reserved: drawnFrom(ledger, name) + amount_minor, settled: 0 });
  return roundCash({ ...ledger, drawn }, part, policy, { reserved: true });
}
