import type { Order } from '../../../policy/contracts/retail.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { paidLines } from '../../../policy/orders/paid-lines.ts';
import { conflict, notFound, refuseField } from '../../../policy/refusal.ts';
import { requireMayWork } from '../../../policy/staff/permissions.ts';
import { type PickFail, type SavedChoice, savedChoiceView } from '../../../policy/substitutions/contracts.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { applyEvent, type Recorded, recordEvent } from '../../core/cases/events.ts';
import { caseIdFor, openCase } from '../../core/cases/open.ts';
import { findCase } from '../../core/cases/queries.ts';
import { type CaseRow, type CaseScope, enterCase } from '../../core/cases/scope.ts';
import { reopenCase } from '../../core/outbox/conclude.ts';
import { findCustomer } from '../../core/retail/customers.ts';
import { productsBySku } from '../../core/retail/products.ts';
import { findOrFetchOrder } from '../../core/shop/sales.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { type Db, lockName } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { claimMissing, refundSkipped } from './record/goods.ts';
import { admitPickFail, joinLaterReport } from './record/reports.ts';
import { choiceMadeOn, saveChoice, savedChoicesOf } from './record/saved-choices.ts';
import { lockItsLedger, requestOf, stateOf } from './record/state.ts';

/** Opens the one case of this order and SKU. A report that differs from the first joins it. */
export async function reportPickFail(context: CommandContext, staff: Staff, request: PickFail): Promise<string> {
  const tenant = await loadTenant(context.db, staff.tenant_id);
  const order = await findOrFetchOrder(context.db, tenant, request.order_id);
  if (!order) throw refuseField('order_id', 'there is no such order', 'not_found');
  const { location_id } = order;
  requireMayWork(staff, 'substitution', [location_id]);

  const kind = 'substitution';
  const caller_id = JSON.stringify([order.id, request.sku]);
  const case_id = caseIdFor(tenant.id, kind, caller_id);
  const recorded = await context.db.transaction(async (trx) => {
    await lockName(trx, 'pick-fail', case_id);
    if (!(await findCase(trx, case_id))) {
      const opening = { caller_id, location_id, opened_by: staff.id, request, state: {}, summary: 'Goods not found' };
      return openCase(trx, tenant, { ...opening, kind, opened_by_agent: staff.is_agent }, (scope) =>
        admitPickFail(scope, request),
      );
    }
    return enterCase(trx, case_id, async (scope) => {
      const body = gistOf(request, order);
      const key = `pick-fail:${hashOf(body)}`;
      if (hashOf(body) === hashOf(gistOf(requestOf(scope), order))) return { case: scope.case, notice: null };
      const event = { key, type: 'pick_fail', actor: staffActor(staff), body };
      return applyEvent(scope, event, () => joinLaterReport(scope, request));
    });
  });
  return context.signal(recorded);
}

/** Naming the only line that has the SKU says nothing new. */
function gistOf({ sku, qty, line_id }: PickFail, order: Order) {
  const [first, second] = paidLines(order).filter((line) => line.sku === sku);
  return { qty, line_id: !second && line_id === first?.line_id ? null : (line_id ?? null) };
}

/** Cases are locked before their order, so call this before the order is touched. */
export const lockPickFails = ({ trx, tenant, case: { order_id } }: CaseScope): Promise<string[]> =>
  trx('cases')
    .where({ tenant_id: tenant.id, order_id, kind: 'substitution' })
    .orderBy('id')
    .forNoKeyUpdate()
    .pluck('id');

/** A pick-fail leaves its money to the stopped order's refund. If the order is delivered after all, it is owed again. */
export async function reclaimMissingGoods(trx: Db, case_ids: string[]): Promise<Recorded[]> {
  const reopened: Recorded[] = [];
  for (const case_id of case_ids) {
    await enterCase(trx, case_id, async (scope) => {
      const { resolution, reason } = stateOf(scope);
      if (resolution !== 'already_made_good' || reason === null) return;
      const ledger = await lockItsLedger(scope);
      const claim = await claimMissing(scope, ledger, { with_shipping: true });
      if (!claim) return;
      const notice = await recordEvent(scope, { key: 'stop undone', type: 'stop_undone' }, () => {
        reopenCase(scope);
        return refundSkipped(scope, ledger, claim, reason);
      });
      reopened.push({ case: scope.case, notice });
    });
  }
  return reopened;
}

export const listSavedChoices = async (db: Db, tenant_id: string, customer_id: string) =>
  (await savedChoicesOf(db, { tenant_id, customer_id })).map((row) => savedChoiceView.parse(row));

/** With null, the customer is asked again from now on. */
export async function setSavedChoice(
  db: Db,
  key: { tenant_id: string; customer_id: string; sku: string },
  choice: SavedChoice | null,
): Promise<void> {
  if (choice === null) {
    await db('substitution_choices').where(key).delete();
    return;
  }
  const { substitute_sku } = choice;
  if (!(await findCustomer(db, key.tenant_id, key.customer_id))) throw notFound('customer');
  if (substitute_sku === key.sku) throw refuseField('substitute_sku', 'is the product itself');
  if (substitute_sku && (await productsBySku(db, key.tenant_id, [substitute_sku])).size === 0)
    throw refuseField('substitute_sku', 'is not in the catalogue');
  await saveChoice(db, key, choice);
}

/** From the customer's page: do as they have just chosen, the next time that this product is missing. */
export async function rememberChoice(db: Db, aCase: CaseRow, remember: boolean): Promise<void> {
  const { tenant_id, customer_id, kind } = aCase;
  const choice = kind === 'substitution' && remember ? choiceMadeOn(aCase) : null;
  if (kind !== 'substitution' || customer_id === null || (remember && !choice))
    throw conflict('There is no choice to remember');
  await setSavedChoice(db, { tenant_id, customer_id, sku: stateOf({ case: aCase }).sku }, choice);
}
