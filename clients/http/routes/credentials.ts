import { z } from 'zod';
import { staffActor } from '../../../activities/core/tenants/audit.ts';
import { keysOfTenant } from '../../../activities/services/access/keys.ts';
import { invite, revokeSignIn } from '../../../activities/services/access/sign-in.ts';
import { createKey, revokeKey } from '../../../activities/services/access/staff.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import { invitationView, keyView } from '../../../policy/contracts/sessions.ts';
import { type Api, type HttpServices, idParams } from '../api.ts';

const tags = ['Policy and staff'];

export function credentialRoutes(api: Api, { db, publicUrl }: HttpServices): void {
  const config = { permission: 'administer' } as const;
  const one = { tags, params: idParams };

  api.post(
    '/v1/staff/:id/invitation',
    { config, schema: { ...one, summary: 'A link with which they set a password', response: { 200: invitationView } } },
    ({ staff, params }) => invite(db, publicUrl(), staff.tenant_id, params.id, staffActor(staff)),
  );
  api.delete(
    '/v1/staff/:id/sign-in',
    { config, schema: { ...one, summary: 'End their sessions and remove their password' } },
    async ({ staff, params }) => {
      await revokeSignIn(db, staff, params.id);
      return {};
    },
  );

  api.post(
    '/v1/staff/:id/keys',
    {
      config,
      schema: {
        ...one,
        summary: 'Create a key, which is shown only this once',
        response: { 200: z.object({ id: z.string(), key: z.string() }) },
      },
    },
    ({ staff, params }) => createKey(db, staff.tenant_id, params.id, staffActor(staff)),
  );
  api.get(
    '/v1/keys',
    { config, schema: { tags, summary: 'List keys', response: { 200: pageOf(keyView) } } },
    async ({ staff }) => ({
      items: (await keysOfTenant(db, staff.tenant_id)).map((key) => ({
        ...key,
        created_at: key.created_at.toISOString(),
        revoked_at: key.revoked_at?.toISOString() ?? null,
      })),
      next_cursor: null,
    }),
  );
  api.delete('/v1/keys/:id', { config, schema: { ...one, summary: 'Revoke a key' } }, async ({ staff, params }) => {
    await revokeKey(db, params.id, staff);
    return {};
  });
}
