import { whyMayNotDecide } from '../../../policy/approvals/who-decides.ts';
import type { ApproversView } from '../../../policy/contracts/setup.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { rolesThatMay } from '../../../policy/staff/permissions.ts';
import { staffWithRoles } from '../../core/tenants/staff.ts';
import type { Db } from '../../db/database.ts';

/** Who could decide what this person asks for at the location. */
export async function approversFor(db: Db, asker: Staff, location_id: string | null): Promise<ApproversView> {
  const roles = rolesThatMay('decide');
  const deputy_ids = asker.deputy_id && roles.includes(asker.role) ? [asker.deputy_id] : [];
  const asked = { roles, location_id, requested_by: asker.id, deputy_ids };
  const able = (await staffWithRoles(db, asker.tenant_id, roles)).filter((staff) => !whyMayNotDecide(staff, asked));
  return { roles: roles.filter((role) => able.some((staff) => staff.role === role)) };
}
