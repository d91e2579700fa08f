import { z } from 'zod';
import { staffActor } from '../../../activities/core/tenants/audit.ts';
import { keysOfTenant } from '../../../activities/services/access/keys.ts';
import { invite, revokeSignIn } from '../../../activities/services/access/sign-in.ts';
import { createKey, revokeKey } from '../../../activities/services/access/staff.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import { invitationView, keyView } from '../../../policy/contracts/sessions.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function credentialRoutes(api: Api, services: HttpServices): void {
  const { db, publicUrl } = services;
  const routes = routesOf(api, services, 'Policy and staff');

  routes.post('/v1/staff/:id/invitation', 'administer', 'A link with which they set a password', {
    returns: invitationView,
    handle: ({ staff, params }) => invite(db, publicUrl(), staff.tenant_id, params.id, staffActor(staff)),
  });
  routes.delete('/v1/staff/:id/sign-in', 'administer', 'End their sessions and remove their password', {
    handle: async ({ staff, params }) => {
      await revokeSignIn(db, staff, params.id);
      return {};
    },
  });

  routes.post('/v1/staff/:id/keys', 'administer', 'Create a key, which is shown only this once', {
    returns: z.object({ id: z.string(), key: z.string() }),
    handle: ({ staff, params }) => createKey(db, staff.tenant_id, params.id, staffActor(staff)),
  });
  routes.get('/v1/keys', 'administer', 'List keys', {
    returns: pageOf(keyView),
    handle: async ({ staff }) => ({
      items: (await keysOfTenant(db, staff.tenant_id)).map((key) => ({
        ...key,
        created_at: key.created_at.toISOString(),
        revoked_at: key.revoked_at?.toISOString() ?? null,
      })),
      next_cursor: null,
    }),
  });
  routes.delete('/v1/keys/:id', 'administer', 'Revoke a key', {
    handle: async ({ staff, params }) => {
      await revokeKey(db, params.id, staff);
      return {};
    },
  });
}
