import { referenceOf } from '../../../../policy/case-protocol.ts';
import { goodsOf } from '../../../../policy/issues/facts.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { KindModule } from '../../../core/cases/kind.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import type { Db } from '../../../db/database.ts';
import { type Account, goodsMeant } from './sources.ts';
import { stateOf } from './state.ts';

// The goods that a report may be about.

export async function goodsIn(db: Db, tenant_id: string, account: Account) {
  const order = account.order_id === null ? undefined : await findOrder(db, tenant_id, account.order_id);
  const skus = goodsMeant(order, account);
  const catalogue = await productsBySku(db, tenant_id, skus);
  const sold = order ? goodsOf(order) : [];
  const names = skus.map((sku) => sold.find((each) => each.sku === sku)?.name ?? catalogue.get(sku)?.name ?? sku);
  return { order, skus, names };
}

export const reportsOnGoods: NonNullable<KindModule['concernsAbout']> = async (db, aCase, { sku, order_id }) => {
  const { tenant_id, id, parent_id } = aCase;
  const reports = await db('cases')
    .where({ tenant_id })
    .whereRaw(
      `kind = 'safety_report' and outcome is distinct from 'no_harm'
       and (order_id = :order_id or request ->> 'source_id' = any(:sources))`,
      { order_id, sources: [id, parent_id ?? id] },
    )
    .orderBy('position');
  return reports.flatMap((report) => {
    const { skus } = stateOf({ case: report });
    if (skus.length > 0 && !skus.includes(sku)) return [];
    return {
      kind: 'safety_report' as const,
      case_id: report.id,
      reference: referenceOf(report.id),
      not_for_sale: false,
    };
  });
};

/** A model, or a later message, may tell of harm only after the till has put the goods back. */
export async function fetchBackRestocked(scope: CaseScope): Promise<void> {
  const { tenant_id, order_id: order } = scope.case;
  if (order === null) return;
  const { skus, names } = stateOf(scope);
  const restocked = await scope
    .trx('returned_goods')
    .where({ tenant_id, order_id: order })
    .whereIn('sku', skus)
    .whereRaw("coalesce(released_as, disposition) = 'restock'");
  for (const { sku, qty, location_id } of restocked) {
    const goods = `${qty} × ${names[skus.indexOf(sku)] ?? sku}`;
    await assignTask(scope, phrase('safety_restocked', { goods, order }), { role: 'floor', location_id, urgent: true });
  }
}
