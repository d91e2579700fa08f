import type { Claim } from '../ledger/claims.ts';
import { splitClaim } from '../ledger/parts.ts';
import type { Resolution } from './contracts.ts';
import { type Item, leadResolution } from './items.ts';

export interface Share {
  kind: Resolution;
  claim: Claim;
}

/** What is split off a return's one remedy, in this order. An exchange goes first, so that it keeps its full value. */
export const splitsOf = (items: readonly Item[]): { kind: Resolution; items: Item[] }[] =>
  (['exchange', 'store_credit'] as const)
    .map((kind) => ({ kind, items: items.filter(({ resolution }) => resolution === kind) }))
    .filter((split) => split.items.length > 0 && split.kind !== leadResolution(items));

export const splitOff = (claim: Claim, { kind, items }: { kind: Resolution; items: Item[] }) =>
  splitClaim(claim, items, { takes_bonus: kind === 'store_credit' });

/** The claim, divided by what the customer chose for each item. */
export function sharesOf(claim: Claim, items: readonly Item[]): Share[] {
  const shares: Share[] = [];
  let left = claim;
  for (const split of splitsOf(items)) {
    const { part, rest } = splitOff(left, split);
    shares.push({ kind: split.kind, claim: part });
    left = rest;
  }
  return [{ kind: leadResolution(items), claim: left }, ...shares];
}
