import { referenceOf } from '../../../../policy/case-protocol.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { KindModule } from '../../../core/cases/kind.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { stateOf } from './state.ts';

// Goods that came back, and that a report may be about.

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
