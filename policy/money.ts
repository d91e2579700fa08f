/** Quantities have up to three decimals, so arithmetic on them is done in whole thousandths. */
export const toThousandths = (qty: number): number => Math.round(qty * 1000);
export const fromThousandths = (thousandths: number): number => thousandths / 1000;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** `amount × part ÷ whole`, with a half rounded away from zero. BigInt keeps the product exact at any size. */
export function shareOf(amount: number, part: number, whole: number): number {
  if (amount < 0) return 0 - shareOf(-amount, part, whole);
  return Number((2n * BigInt(amount) * BigInt(part) + BigInt(whole)) / (2n * BigInt(whole)));
}

export const extendedPrice = (unit_price_minor: number, qty: number): number =>
  shareOf(unit_price_minor, toThousandths(qty), 1000);

/** Splits `amount` by weight so that the parts add up to it exactly (largest remainder first). */
export function prorate(amount: number, weights: readonly number[]): number[] {
  const whole = BigInt(sum(weights));
  if (whole === 0n) return weights.map(() => 0);
  const parts = weights.map((weight) => {
    const product = BigInt(amount) * BigInt(weight);
    return { floor: Number(product / whole), remainder: Number(product % whole) };
  });
  const spare = amount - sum(parts.map((part) => part.floor));
  const roundedUp = new Set(parts.toSorted((a, b) => b.remainder - a.remainder).slice(0, spare));
  return parts.map((part) => part.floor + (roundedUp.has(part) ? 1 : 0));
}

// ISO 4217's exponents. Intl's are for display, and differ for several currencies (IDR, HUF, IQD).
const NO_DECIMALS = 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF'.split(' ');
const THREE_DECIMALS = 'BHD IQD JOD KWD LYD OMR TND'.split(' ');

export function currencyExponent(currency: string): number {
  if (NO_DECIMALS.includes(currency)) return 0;
  return THREE_DECIMALS.includes(currency) ? 3 : 2;
}

// Making a format costs far more than using it.
const formats = new Map<string, Intl.NumberFormat>();

export function formatMoney(amount_minor: number, currency: string, locale = 'en'): string {
  const digits = currencyExponent(currency);
  const options = { currency, minimumFractionDigits: digits, maximumFractionDigits: digits };
  const format = formats.get(currency + locale) ?? new Intl.NumberFormat(locale, { style: 'currency', ...options });
  // A customer's language tag can be anything.
  if (formats.size < 200) formats.set(currency + locale, format);
  return format.format(amount_minor / 10 ** digits);
}

/** As files and other systems write an amount: `12.50`. */
export function toDecimal(amount_minor: number, currency: string): string {
  const digits = currencyExponent(currency);
  return (amount_minor / 10 ** digits).toFixed(digits);
}
