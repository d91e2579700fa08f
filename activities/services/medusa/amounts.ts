import { currencyExponent, sum } from '../../../policy/money.ts';
import type { Taxed } from './records.ts';

/** Takes off the dust that adding decimals leaves. */
export const exactly = (amount: number): number => Number(amount.toFixed(8));

export const toMinor = (amount: number, currency: string): number =>
  Math.round(exactly(amount * 10 ** currencyExponent(currency.toUpperCase())));

/** Rounds the running total, and not each part. The parts then add up, and one that needs no rounding gets none. */
export function partsInMinor(amounts: number[], currency: string): number[] {
  let total = 0;
  return amounts.map((amount) => -toMinor(total, currency) + toMinor((total += amount), currency));
}

export const rateOf = ({ tax_lines }: Taxed): number => sum(tax_lines.map(({ rate }) => rate));

/** What a price came to with its discounts and its tax. Medusa's own totals shrink with every return. */
export function charged(price: number, taxed: Taxed): { total: number; before_tax: number } {
  const factor = 1 + rateOf(taxed) / 100;
  const net = (amount: number, is_tax_inclusive?: boolean | null) => (is_tax_inclusive ? amount / factor : amount);
  const discount = sum(taxed.adjustments.map(({ amount, is_tax_inclusive }) => net(amount, is_tax_inclusive)));
  const before_tax = net(price, taxed.is_tax_inclusive) - discount;
  return { total: before_tax * factor, before_tax };
}

export const totalOf = (parts: { amount: number }[]): number => sum(parts.map(({ amount }) => amount));
