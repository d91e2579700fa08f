import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import type { ReturnItem } from '../../../../policy/returns/contracts.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { requestOf } from './state.ts';

/** The goods brought back, under the names that they were sold by. */
export async function namedItems(
  { trx, case: aCase }: Pick<CaseScope, 'trx' | 'case'>,
  items: readonly ReturnItem[] = requestOf({ case: aCase }).items,
) {
  const order = aCase.order_id === null ? undefined : await findOrder(trx, aCase.tenant_id, aCase.order_id);
  const sold = new Map(order && paidLines(order).map((line) => [line.sku, line.name]));
  const products = await productsBySku(
    trx,
    aCase.tenant_id,
    items.map((item) => item.sku),
  );
  return items.map(({ sku, qty }) => ({ sku, qty, name: sold.get(sku) || products.get(sku)?.name || sku }));
}
