import { conflict } from '../../../policy/refusal.ts';
import { insertTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { readPolicyFiles } from '../../files/policy-files.ts';
import { invite } from '../access/sign-in.ts';
import { createKey, putStaff } from '../access/staff.ts';
import { applyPolicy } from '../admin/policies.ts';

/** Stores a tenant with its policy and first admin, or nothing. `policyOf` is called only once the name is known to be free. */
export const createTenant = (
  db: Db,
  { tenant, admin, base_url }: { tenant: string; admin: string; base_url: string },
  policyOf: () => ReturnType<typeof readPolicyFiles>,
) =>
  db.transaction(async (trx) => {
    if (!(await insertTenant(trx, tenant, false)))
      throw conflict(`${tenant} already exists. For a new sign-in link, run "makegood invite".`);
    await applyPolicy(trx, tenant, await policyOf());
    await putStaff(trx, tenant, admin, { role: 'admin' }, 'cli');
    return { invitation: await invite(trx, base_url, tenant, admin, 'cli'), ...(await createKey(trx, tenant, admin)) };
  });
