import type { Staff } from '../../../policy/contracts/staff.ts';
import type { RollUpRequest, RollUpView } from '../../../policy/late-orders/contracts.ts';
import { whyUnstoppable } from '../../../policy/late-orders/stopping.ts';
import { notFound } from '../../../policy/refusal.ts';
import { worksAt } from '../../../policy/staff/permissions.ts';
import { policyAt } from '../../../policy/versions/at-location.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { findOrder } from '../../core/retail/orders.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { findRollUp } from './record/roll-ups.ts';
import { stateOf } from './record/state.ts';

/** Whether the customer's page should offer to stop a late order. */
export async function mayStillCancel(db: Db, row: CaseRow): Promise<boolean> {
  const { at_risk, cancellation } = stateOf({ case: row });
  if (!at_risk || cancellation !== null || row.outcome !== null || row.order_id === null) return false;
  const order = await findOrder(db, row.tenant_id, row.order_id);
  const { late_orders } = policyAt((await loadTenant(db, row.tenant_id, row.policy_version)).policy, row.location_id);
  return order !== undefined && whyUnstoppable(order, { recall: late_orders.cancel_until === 'delivery' }) === null;
}

export async function readRollUp(
  { db }: CommandContext,
  staff: Staff,
  which: Required<RollUpRequest>,
): Promise<RollUpView> {
  const found = await findRollUp(db, { tenant_id: staff.tenant_id, ...which });
  if (!found || !worksAt(staff, which.location_id)) throw notFound('roll-up');
  return found;
}
