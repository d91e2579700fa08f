import { type OrderInput, orderInput } from '../../../../policy/contracts/retail.ts';
import { extendedPrice, sum } from '../../../../policy/money.ts';
import { refuseField } from '../../../../policy/refusal.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { requestOf } from './state.ts';

/** The goods as a sale at today's prices. With no sale found, store credit for them needs a ledger to stand in. */
export async function saleAtTodaysPrices(scope: CaseScope): Promise<OrderInput> {
  const { trx, tenant, now } = scope;
  const { items, location_id } = requestOf(scope);
  const products = await productsBySku(
    trx,
    tenant.id,
    items.map(({ sku }) => sku),
  );
  const lines = items.map(({ sku, qty, line_id }, index) => {
    const product = products.get(sku);
    if (!product)
      throw refuseField('order_id', `${sku} is not in the catalogue, so it has no price today. Name its sale`);
    return { line_id: line_id ?? `${index + 1}`, sku, qty, name: product.name, unit_price_minor: product.price_minor };
  });
  const amount_minor = sum(lines.map(({ unit_price_minor, qty }) => extendedPrice(unit_price_minor, qty)));
  return orderInput.parse({
    location_id,
    channel: 'store',
    currency: tenant.policy.currency,
    status: 'delivered',
    placed_at: now.toISOString(),
    lines,
    payments: [{ method: 'other', amount_minor }],
  });
}
