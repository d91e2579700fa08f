import { z } from 'zod';
import { staffActor } from '../../../activities/core/tenants/audit.ts';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { requireStaff } from '../../../activities/core/tenants/staff.ts';
import { putStaff, removeStaff, versionOf, viewStaff } from '../../../activities/services/access/staff.ts';
import { patchPolicy, viewPolicy } from '../../../activities/services/admin/policies.ts';
import { pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import { policyPatch, policyView } from '../../../policy/contracts/policy.ts';
import { listedStaff, staffEdit, staffRecord } from '../../../policy/contracts/staff.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';
import { puttable } from '../validation.ts';

export function adminRoutes(api: Api, services: HttpServices): void {
  const { db } = services;
  const routes = routesOf(api, services, 'Policy and staff');
  const versionQuery = z.object({ version: z.coerce.number().pipe(z.int32().min(1)).optional() });

  routes.get('/v1/policy', 'read', 'The policy in force, or an earlier version', {
    returns: policyView,
    query: versionQuery,
    handle: async ({ staff, query }) => viewPolicy(await loadTenant(db, staff.tenant_id, query.version)),
  });
  routes.patch('/v1/policy', 'administer', 'Make a new version by a JSON merge patch', {
    returns: policyView,
    body: policyPatch,
    handle: ({ staff, body }) => patchPolicy(db, staff, body),
  });

  routes.get('/v1/staff', 'read_staff', 'List staff', {
    query: pageQuery,
    returns: pageOf(listedStaff),
    handle: ({ staff, query }) =>
      viewStaff(db, staff.tenant_id, query, services.connectors.identityProvider(staff.tenant_id) !== undefined),
  });

  routes.delete('/v1/staff/:id', 'administer', 'Remove someone, and free the work that they had claimed', {
    handle: async ({ staff, params }) => {
      await removeStaff(services, staff, params.id);
      return {};
    },
  });
  routes.put('/v1/staff/:id', 'administer', 'Create or replace a staff member', {
    body: puttable(staffEdit, listedStaff),
    returns: staffRecord,
    handle: async ({ staff, params, body }) => {
      await putStaff(db, staff.tenant_id, params.id, body, staffActor(staff));
      const { email } = await requireStaff(db, staff.tenant_id, params.id);
      return { id: params.id, ...body, version: versionOf({ ...body, email }) };
    },
  });
}
