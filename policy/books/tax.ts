import type { CreditedPart, SuppliedLine } from '../contracts/retail.ts';
import { shareOf, sum, toThousandths } from '../money.ts';

/** The tax within a price that includes it. None can be told from an unknown rate. */
export const includedTax = (gross_minor: number, rate_pct: number | null | undefined): number =>
  rate_pct ? shareOf(gross_minor, toThousandths(rate_pct), toThousandths(100 + rate_pct)) : 0;

export const taxCharged = ({
  paid_minor,
  tax_minor,
  tax_rate_pct,
  charged_as,
}: Pick<SuppliedLine, 'paid_minor' | 'tax_minor' | 'tax_rate_pct'> & {
  charged_as?: { tax_minor: number }[];
}): number =>
  charged_as ? sum(charged_as.map((part) => part.tax_minor)) : tax_minor || includedTax(paid_minor, tax_rate_pct);

export interface TaxAtRate {
  rate_pct: number | null;
  net_minor: number;
  tax_minor: number;
}

/** Highest first, and the unknown rate last. */
export function taxesOf(parts: readonly Omit<CreditedPart, 'line_id'>[]): TaxAtRate[] {
  return [...new Set(parts.map(({ rate_pct }) => rate_pct))]
    .toSorted((a, b) => (b ?? -1) - (a ?? -1))
    .map((rate_pct) => {
      const at_rate = parts.filter((part) => part.rate_pct === rate_pct);
      const tax_minor = sum(at_rate.map((part) => part.tax_minor));
      return { rate_pct, net_minor: sum(at_rate.map((part) => part.gross_minor)) - tax_minor, tax_minor };
    });
}

export const rateInWords = (rate_pct: number | null): string => (rate_pct === null ? 'unknown' : `${rate_pct}%`);
