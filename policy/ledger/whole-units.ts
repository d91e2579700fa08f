import type { ProductInput } from '../contracts/retail.ts';
import { sum, toThousandths } from '../money.ts';
import { paidLines } from '../orders/paid-lines.ts';
import type { FieldProblem } from '../refusal.ts';
import { type Ledger, thousandthsLeft } from './accounts.ts';
import type { WantedItem } from './claims.ts';

const fractionOf = (thousandths: number) => thousandths % toThousandths(1);

export const isWhole = ({ qty }: { qty: number }): boolean => fractionOf(toThousandths(qty)) === 0;

/** The first item that asks for a part of something that comes only whole, such as half a pair of shoes. */
export function splitUnit(
  ledger: Ledger,
  items: readonly WantedItem[],
  products: ReadonlyMap<string, Pick<ProductInput, 'sold_by'>>,
): FieldProblem | null {
  const index = items.findIndex((item) => {
    const lines = paidLines(ledger.order).filter(({ sku }) => sku === item.sku);
    const sold_by = products.get(item.sku)?.sold_by ?? (lines.every(isWhole) ? 'unit' : 'weight');
    if (isWhole(item) || lines.length === 0 || sold_by === 'weight') return false;
    // Where a part has already been made good, the rest of that unit can follow.
    const left = lines
      .filter(({ line_id }) => !item.line_id || line_id === item.line_id)
      .map((line) => thousandthsLeft(ledger, line));
    return fractionOf(toThousandths(item.qty)) !== fractionOf(sum(left));
  });
  const item = items[index];
  if (!item) return null;
  return {
    field: `items.${index}.qty`,
    cause: `${item.sku} is sold by the unit, so give a whole number and not ${item.qty}`,
  };
}
