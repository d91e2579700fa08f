import { z } from 'zod';
import { staffActor } from '../../../activities/core/tenants/audit.ts';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { listStaff } from '../../../activities/core/tenants/staff.ts';
import { putStaff, versionOf } from '../../../activities/services/access/staff.ts';
import { patchPolicy, viewPolicy } from '../../../activities/services/admin/policies.ts';
import { pageOf, pageQuery } from '../../../policy/contracts/common.ts';
import { policyPatch, policyView } from '../../../policy/contracts/policy.ts';
import { staffEdit, staffRecord } from '../../../policy/contracts/staff.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';
import { puttable } from '../validation.ts';

const tags = ['Policy and staff'];

export function adminRoutes(api: Api, { db }: HttpServices): void {
  const config = { permission: 'administer' } as const;
  const policy = { tags, response: { 200: policyView } };
  const versionQuery = z.object({ version: z.coerce.number().pipe(z.int32().min(1)).optional() });

  api.get(
    '/v1/policy',
    {
      config: { permission: 'read' },
      schema: { ...policy, summary: 'The policy in force, or an earlier version', querystring: versionQuery },
    },
    async ({ staff, query }) => viewPolicy(await loadTenant(db, staff.tenant_id, query.version)),
  );
  api.patch(
    '/v1/policy',
    {
      config,
      schema: {
        ...policy,
        summary: 'Make a new version by a JSON merge patch',
        body: policyPatch,
      },
    },
    ({ staff, body }) => patchPolicy(db, staff, body),
  );

  api.get(
    '/v1/staff',
    {
      config: { permission: 'read_staff' },
      schema: { tags, summary: 'List staff', querystring: pageQuery, response: { 200: pageOf(staffRecord) } },
    },
    async ({ staff, query }) => {
      const page = await listStaff(db, staff.tenant_id, query);
      return { ...page, items: page.items.map((each) => ({ ...each, version: versionOf(each) })) };
    },
  );
  api.put(
    '/v1/staff/:id',
    {
      config,
      schema: {
        tags,
        summary: 'Create or replace a staff member',
        params: idParams,
        body: puttable(staffEdit, staffRecord),
        response: { 200: staffRecord },
      },
    },
    async ({ staff, params, body }) => {
      await putStaff(db, staff.tenant_id, params.id, body, staffActor(staff));
      return { id: params.id, ...body, version: versionOf(body) };
    },
  );
}
