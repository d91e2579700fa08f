import { currencyExponent, sum } from '../../../../policy/money.ts';

/** Shopify writes amounts as decimals of any length, such as "2400.0" for yen. Their sum, in minor units. */
export type ToMinor = (...amounts: (string | null)[]) => number;

export const minorUnitsOf =
  (currency: string): ToMinor =>
  (...amounts) =>
    sum(amounts.map((amount) => Math.round(Number(`${amount ?? 0}e${currencyExponent(currency)}`))));
