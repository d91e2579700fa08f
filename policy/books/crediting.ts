import type { CreditedPart, LineKind, Order } from '../contracts/retail.ts';
import { account } from '../ledger/accounts.ts';
import type { Claim } from '../ledger/claims.ts';
import { prorate, shareOf, sum } from '../money.ts';
import { ledgerLines, shippingPaid } from '../orders/paid-lines.ts';
import { taxCharged, taxesOf } from './tax.ts';

// Which of a sale's prices, and so which of its tax, a refund or an exchange gives back.

export interface NoteLine extends CreditedPart {
  /** `other` is money that no line of the sale explains. */
  kind: LineKind | 'shipping' | 'return_fee' | 'rounding' | 'other';
  sku: string | null;
  name: string;
  /** 0 where only the price is lowered. */
  qty: number;
}

export interface Crediting {
  order: Order;
  /** The lines of the order's earlier notes. */
  earlier: readonly NoteLine[];
  /** By SKU, for lines that were stored before their product had a rate. */
  rates: ReadonlyMap<string, { tax_rate_pct?: number | null | undefined }>;
}

const OUTSIDE_TAX: (LineKind | undefined)[] = ['tip', 'gift_card', 'deposit'];

/** Each line and the shipping, with what is left to give back of its price and of its tax. */
function leftToCredit({ order, earlier, rates }: Crediting): NoteLine[] {
  const given = new Map<string | null, CreditedPart[]>();
  const exchanged = order.amendments.flatMap(({ replaces = [] }) => replaces);
  for (const part of [...earlier.filter((line) => line.line_id !== null || line.kind === 'shipping'), ...exchanged])
    given.set(part.line_id, [...(given.get(part.line_id) ?? []), part]);

  const shipping = { kind: 'shipping', line_id: null, sku: null, name: 'Shipping', tax_minor: 0 } as const;
  return [
    ...ledgerLines(order).flatMap(
      ({ charged_as, ...line }) =>
        charged_as?.map(({ rate_pct, gross_minor, tax_minor }) => ({
          ...line,
          is_part: true,
          paid_minor: gross_minor,
          tax_minor,
          tax_rate_pct: rate_pct,
        })) ?? {
          ...line,
          tax_rate_pct:
            line.tax_rate_pct ??
            rates.get(line.sku)?.tax_rate_pct ??
            (OUTSIDE_TAX.includes(line.kind) && !line.tax_minor ? 0 : null),
        },
    ),
    { ...shipping, paid_minor: shippingPaid(order), tax_rate_pct: order.shipping_tax_rate_pct ?? null },
  ].map((line) => {
    const { kind = 'goods', line_id, sku, name, tax_rate_pct: rate_pct } = line;
    const parts = (given.get(line_id) ?? []).filter((part) => !('is_part' in line) || part.rate_pct === rate_pct);
    // What went back while the rate was unknown took its share of the tax with it.
    const taxOf = (part: CreditedPart) =>
      part.rate_pct === null && !line.tax_minor
        ? taxCharged({ ...line, paid_minor: part.gross_minor })
        : part.tax_minor;
    const gross_minor = Math.max(0, line.paid_minor - sum(parts.map((part) => part.gross_minor)));
    const tax_minor = Math.min(gross_minor, Math.max(0, taxCharged(line) - sum(parts.map(taxOf))));
    return { kind, line_id, sku, name: name || (sku ?? ''), qty: 0, rate_pct, gross_minor, tax_minor };
  });
}

/**
 * Spreads `gross_minor` over the claim's goods, then over the lines whose price it lowers, then over whatever is left.
 * Each part takes its share of the tax that its line has left, so that the parts add up to the tax that was charged.
 */
export function creditedLines(crediting: Crediting, claim: Claim, gross_minor: number): NoteLine[] {
  const lines = leftToCredit(crediting);
  const by_id = new Map<string | null, NoteLine[]>();
  for (const line of lines) by_id.set(line.line_id, [...(by_id.get(line.line_id) ?? []), line]);
  const claimed = new Map<string | null, { qty: number; amount_minor: number }>(
    claim.lines.map((line) => [line.line_id, line]),
  );
  if (claim.shipping_minor > 0) claimed.set(null, { qty: 1, amount_minor: claim.shipping_minor });

  // A line of an offer may stand here once for each rate.
  const asked = new Map(
    [...claimed].flatMap(([line_id, { qty, amount_minor }]) => {
      const parts = by_id.get(line_id) ?? [];
      const shares = prorate(
        amount_minor,
        parts.map((part) => part.gross_minor),
      );
      return parts.map(
        (part, index) => [part, { qty: index === 0 ? qty : 0, amount_minor: shares[index] ?? 0 }] as const,
      );
    }),
  );
  const taken = lines.map(() => 0);
  let left = gross_minor;
  for (const mostOf of [
    (line: NoteLine) => asked.get(line)?.amount_minor ?? 0,
    (line: NoteLine) => (claim.for_line_ids?.includes(line.line_id ?? '') ? Infinity : 0),
    () => Infinity,
  ]) {
    const room = lines.map((line, index) => Math.min(mostOf(line), line.gross_minor - (taken[index] ?? 0)));
    const shares = prorate(Math.min(left, sum(room)), room);
    for (const [index, share] of shares.entries()) taken[index] = (taken[index] ?? 0) + share;
    left -= sum(shares);
    if (left === 0) break;
  }

  const parts = lines.flatMap((line, index) => {
    const [share = 0, qty] = [taken[index], asked.get(line)?.qty ?? 0];
    const tax_minor = share && shareOf(line.tax_minor, share, line.gross_minor);
    return share > 0 || qty > 0 ? { ...line, qty, gross_minor: share, tax_minor } : [];
  });
  return left > 0 ? [...parts, { ...unlisted('other', 'Other'), gross_minor: left, rate_pct: null }] : parts;
}

const unlisted = (kind: NoteLine['kind'], name: string) => ({
  kind,
  name,
  line_id: null,
  sku: null,
  qty: 1,
  tax_minor: 0,
});

/** What a claim gives back of the sale. Goodwill and a bonus were never paid for anything. */
export const paidBackBy = ({ sources }: Claim): number =>
  sum(
    sources.flatMap((source) =>
      source.account === account.bonus || source.account === account.goodwill ? [] : source.amount_minor,
    ),
  );

/** They add up to what is paid back. A return fee bears the rates of the goods that it is kept from. */
export function noteLines(crediting: Crediting, claim: Claim): NoteLine[] {
  const { fee_minor = 0, rounding_minor = 0 } = claim;
  const lines = creditedLines(crediting, claim, Math.max(0, paidBackBy(claim) + fee_minor - rounding_minor));
  const taxes = taxesOf(lines);
  const fees = prorate(
    fee_minor,
    taxes.map((at) => at.net_minor + at.tax_minor),
  );
  const fee_lines = taxes.flatMap(({ rate_pct, net_minor, tax_minor }, index) => {
    const gross_minor = 0 - (fees[index] ?? 0);
    if (gross_minor === 0) return [];
    return {
      ...unlisted('return_fee', 'Return fee'),
      rate_pct,
      gross_minor,
      tax_minor: shareOf(gross_minor, tax_minor, net_minor + tax_minor),
    };
  });
  const rounded = paidBackBy(claim) - sum([...lines, ...fee_lines].map((line) => line.gross_minor));
  return [
    ...lines,
    ...fee_lines,
    ...(rounded === 0 ? [] : [{ ...unlisted('rounding', 'Cash rounding'), rate_pct: 0, gross_minor: rounded }]),
  ];
}
