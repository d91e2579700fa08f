import { includedTax } from '../books/tax.ts';
import type { OrderInput, OrderLine, SuppliedLine } from '../contracts/retail.ts';
import { prorate, shareOf, sum } from '../money.ts';

/** A part of a line's price, with the tax that the till charged on it. */
export interface Charge {
  rate_pct: number | null;
  gross_minor: number;
  tax_minor: number;
}

export interface InOffer {
  line: SuppliedLine & { charged_as?: Charge[] };
  list_minor: number;
}

/** What one line of the receipt charged, as it is given out. */
interface Pot {
  rate_pct: number | null;
  price_minor: number;
  tax_minor: number;
  is_added: boolean;
}

function take(pot: Pot, most_minor: number): Pot {
  const price_minor = Math.min(most_minor, pot.price_minor);
  const tax_minor = price_minor && shareOf(pot.tax_minor, price_minor, pot.price_minor);
  pot.price_minor -= price_minor;
  pot.tax_minor -= tax_minor;
  return { ...pot, price_minor, tax_minor };
}

/** So whatever is kept of a "2+1" or a bundle is paid for. A price that moves to another line takes its tax along. */
export function shareByListValue(offer: InOffer[]): void {
  const weights = offer.map(({ list_minor }) => list_minor);
  if (sum(weights) === 0) return;
  const pots = offer.map(({ line: { paid_minor, tax_minor, tax_rate_pct: rate_pct = null } }): Pot => ({
    rate_pct,
    price_minor: paid_minor - tax_minor,
    tax_minor: tax_minor || includedTax(paid_minor, rate_pct),
    is_added: tax_minor > 0,
  }));
  // With no rate at all, the products may still give one later.
  const has_rates = pots.some(({ rate_pct }) => rate_pct !== null);
  const prices = prorate(sum(pots.map(({ price_minor }) => price_minor)), weights);
  const own = pots.map((pot, index) => take(pot, prices[index] ?? 0));

  for (const [index, { line }] of offer.entries()) {
    const parts = own.slice(index, index + 1);
    for (const pot of pots)
      parts.push(take(pot, (prices[index] ?? 0) - sum(parts.map(({ price_minor }) => price_minor))));
    line.tax_minor = sum(parts.map(({ is_added, tax_minor }) => (is_added ? tax_minor : 0)));
    line.paid_minor = (prices[index] ?? 0) + line.tax_minor;
    if (has_rates && line.paid_minor > 0) line.charged_as = byRate(parts);
  }
}

function byRate(parts: Pot[]): Charge[] {
  const paid = parts.filter(({ price_minor }) => price_minor > 0);
  return [...new Set(paid.map(({ rate_pct }) => rate_pct))].map((rate_pct) => {
    const at_rate = paid.filter((part) => part.rate_pct === rate_pct);
    const gross_minor = sum(
      at_rate.map(({ price_minor, tax_minor, is_added }) => price_minor + (is_added ? tax_minor : 0)),
    );
    return { rate_pct, gross_minor, tax_minor: sum(at_rate.map(({ tax_minor }) => tax_minor)) };
  });
}

/** The lines of offers whose free goods stay with the customer, and have no price that we know. */
export function unpricedOffers(
  { lines }: OrderInput,
  claim: { lines: { line_id: string; qty: number }[] },
): Set<string> {
  const is_kept = ({ line_id, qty }: OrderLine) =>
    (claim.lines.find((line) => line.line_id === line_id)?.qty ?? 0) < qty;
  const free = lines.filter(
    (line) => line.offer_id && line.unit_price_minor === 0 && line.list_price_minor == null && is_kept(line),
  );
  const offer_ids = new Set(free.map(({ offer_id }) => offer_id));
  return new Set(lines.flatMap(({ offer_id, line_id }) => (offer_ids.has(offer_id) ? line_id : [])));
}
