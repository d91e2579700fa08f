import { type Claim, linesThatKeepShipping, lowered, worthOf } from '../ledger/claims.ts';
import { fromThousandths, shareOf, toThousandths } from '../money.ts';

/** Units in thousandths, by SKU. */
export type Parcel = Map<string, number>;

export function parcelOf(items: readonly { sku: string; qty: number }[]): Parcel {
  const parcel: Parcel = new Map();
  for (const { sku, qty } of items) parcel.set(sku, (parcel.get(sku) ?? 0) + toThousandths(qty));
  return parcel;
}

/** The part of an announced return that is in the parcel, and what is left in the parcel after it. */
export function arrivedPart(announced: Claim, parcel: Parcel): { claim: Claim; complete: boolean; rest: Parcel } {
  const rest = new Map(parcel);
  const counted = announced.lines.map((line) => ({ line, expected: toThousandths(line.qty), units: 0 }));
  // As at the till, the units that were paid least for come back first.
  for (const each of counted.toSorted((a, b) => a.line.amount_minor / a.expected - b.line.amount_minor / b.expected)) {
    const found = rest.get(each.line.sku) ?? 0;
    each.units = Math.min(each.expected, found);
    if (each.units > 0) rest.set(each.line.sku, found - each.units);
  }
  const lines = counted
    .filter(({ units }) => units > 0)
    .map(({ line, units, expected }) => ({
      ...line,
      qty: fromThousandths(units),
      amount_minor: shareOf(line.amount_minor, units, expected),
    }));
  const allHere = (some: typeof counted) => some.every(({ units, expected }) => units === expected);
  const complete = allHere(counted);
  const needed = linesThatKeepShipping(counted, ({ line }) => line.amount_minor);
  const shipping_minor = allHere(needed) ? announced.shipping_minor : 0;
  const worth_minor = worthOf({ lines, shipping_minor });
  const claim = lowered({ ...announced, lines, shipping_minor }, Math.min(worth_minor, announced.amount_minor));
  return { claim, complete, rest };
}
