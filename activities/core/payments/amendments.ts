import { creditedLines, type NoteLine } from '../../../policy/books/crediting.ts';
import { type Amendment, creditedPart, type Payment, type SuppliedLine } from '../../../policy/contracts/retail.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { formatMoney, sum } from '../../../policy/money.ts';
import { isOnItsWay } from '../../../policy/orders/delivery.ts';
import { amountDue } from '../../../policy/orders/paid-lines.ts';
import { creditingOf } from '../books/notes.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import { audit, type CaseScope } from '../cases/scope.ts';
import { lowerRemedy } from '../ledger/remedies.ts';
import { tellStaff } from '../outbox/queue.ts';
import { findOrder } from '../retail/orders.ts';
import type { ProductRow } from '../retail/products.ts';
import { refreshRemedy } from './attempts.ts';

/** The caller holds the order's lock. The floor hears of any change to what is due at the door. */
export async function amendOrder(
  scope: CaseScope,
  order_id: string,
  change: Partial<Omit<Amendment, 'case_id' | 'at'>>,
): Promise<void> {
  const { trx, tenant, now } = scope;
  const document: Amendment = { case_id: scope.case.id, at: now.toISOString(), lines: [], payment: null, ...change };
  await trx('order_amendments').insert({ tenant_id: tenant.id, order_id, document });

  if (!change.waived_minor && change.payment?.method !== 'cash_on_delivery') return;
  const order = await findOrder(trx, tenant.id, order_id);
  if (!order || !isOnItsWay(order)) return;
  await tellStaff(scope, phrase('amount_due_changed', { order_id, due: { minor: amountDue(order) } }), {
    role: 'floor',
  });
}

export const linesFor = ({ id }: RemedyRow, goods: Omit<SuppliedLine, 'line_id'>[]): SuppliedLine[] =>
  goods.map((line, index) => ({ ...line, line_id: `${id}-line-${index + 1}` }));

/** The same goods again, another size, and goods with tax on top were priced at the rate of what they replace. */
function rateOf(
  { sku, tax_minor }: SuppliedLine,
  replaced: NoteLine[],
  products: Map<string, ProductRow>,
): number | null {
  const { style_id, tax_rate_pct = null } = products.get(sku) ?? {};
  const like =
    replaced.find((old) => old.sku === sku) ??
    replaced.find((old) => tax_minor > 0 || (style_id && products.get(old.sku ?? '')?.style_id === style_id));
  return like ? like.rate_pct : tax_rate_pct;
}

/**
 * Settles an authorised exchange by supplying other goods. No money moves: the old units are used up, and their value
 * carries forward to new lines on the order, with whatever the customer paid on top.
 */
export async function settleWithGoods(
  scope: CaseScope,
  remedy: RemedyRow,
  goods: Omit<SuppliedLine, 'line_id'>[],
  payment: Payment | null,
): Promise<SuppliedLine[]> {
  const { trx } = scope;
  const { tenant_id, order_id } = remedy;
  const carried = `${formatMoney(remedy.amount_minor, remedy.currency)} of returned goods goes towards the new ones`;
  await refreshRemedy(scope, await lowerRemedy(scope, remedy, 0, carried));

  const crediting = await creditingOf(
    trx,
    remedy,
    goods.map(({ sku }) => sku),
  );
  const carried_minor = sum(goods.map(({ paid_minor }) => paid_minor)) - (payment?.amount_minor ?? 0);
  const replaced = creditedLines(crediting, remedy.claim, Math.max(0, carried_minor));
  const lines = linesFor(remedy, goods).map((line) => ({
    ...line,
    tax_rate_pct: rateOf(line, replaced, crediting.rates),
  }));
  await amendOrder(scope, order_id, { lines, payment, replaces: replaced.map((part) => creditedPart.parse(part)) });
  await trx('orders')
    .where({ tenant_id, id: order_id })
    .update({ skus: trx.raw('skus || ?::text[]', [lines.map(({ sku }) => sku)]) });
  await audit(scope, {
    action: 'order.amended',
    summary: `Supplied ${lines.map(({ qty, sku }) => `${qty} × ${sku}`).join(', ')}`,
    result: { remedy_id: remedy.id, carried_minor: remedy.amount_minor, paid_on_top_minor: payment?.amount_minor ?? 0 },
  });
  return lines;
}
