/** Whether `tax_minor` is this rate of `net_minor`, give or take the rounding of each line. */
export const isRateOf = (rate_pct: number, net_minor: number, tax_minor: number, lines = 1): boolean =>
  Math.abs((net_minor * rate_pct) / 100 - tax_minor) <= lines;

/** The rate in whole or half percents that these figures show, if they show just one. */
export function roundRate(net_minor: number, tax_minor: number, lines = 1): number | undefined {
  if (net_minor <= 0) return undefined;
  const nearest = Math.round((200 * tax_minor) / net_minor) / 2;
  const [only, another] = [nearest, nearest - 0.5, nearest + 0.5].filter((rate) =>
    isRateOf(rate, net_minor, tax_minor, lines),
  );
  return another === undefined ? only : undefined;
}

/** "BTW 21%" names 21. */
export function rateIn(tax_name: string | undefined): number | undefined {
  const [, rate] = /(?<![\d.,])(\d{1,2}(?:[.,]\d{1,3})?) ?%/.exec(tax_name ?? '') ?? [];
  return rate === undefined ? undefined : Number(rate.replace(',', '.'));
}
