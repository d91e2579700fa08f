import { taxCharged } from '../books/tax.ts';
import { extendedPrice, shareOf } from '../money.ts';

interface Catalogued {
  cost_minor?: number | null;
  tax_rate_pct?: number | null;
}

/** What goods cost the shop. Without a cost on record it is what was paid, less the tax in `sold`, which comes back anyway. */
export function costOfGoods(
  { qty, amount_minor }: { qty: number; amount_minor: number },
  { cost_minor, tax_rate_pct }: Catalogued = {},
  sold?: Parameters<typeof taxCharged>[0],
): number {
  if (cost_minor != null) return extendedPrice(cost_minor, qty);
  if (!sold?.paid_minor) return amount_minor;
  const tax_minor = taxCharged({ ...sold, tax_rate_pct: sold.tax_rate_pct ?? tax_rate_pct });
  return amount_minor - shareOf(tax_minor, amount_minor, sold.paid_minor);
}
