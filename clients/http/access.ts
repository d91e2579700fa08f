import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Db } from '../../activities/db/database.ts';
import { inLane } from '../../activities/db/lanes.ts';
import { holderOfKey } from '../../activities/services/access/keys.ts';
import { holderOfToken } from '../../activities/services/access/tokens.ts';
import { problem } from '../../policy/contracts/common.ts';
import type { Staff } from '../../policy/contracts/staff.ts';
import { Refusal } from '../../policy/refusal.ts';
import { type Permission, requirePermission, rolesThatMay } from '../../policy/staff/permissions.ts';
import { requireCsrfToken, sessionOf } from './session-cookie.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Whose key it is. Every query of a handler is scoped to this person's tenant. */
    staff: Staff;
  }
  interface FastifyContextConfig {
    permission?: Permission;
  }
}

export async function identify(db: Db, request: FastifyRequest): Promise<Staff | undefined> {
  const { authorization } = request.headers;
  if (authorization) return holderOfKey(db, /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '');

  const session = sessionOf(request);
  if (session === undefined) return undefined;
  const staff = await holderOfToken(db, session, ['session', 'demo_session']);
  if (staff) requireCsrfToken(request, session);
  return staff;
}

/** Guards every route that is then added to `api`: a key or a session, the request rate, and the permission that the route names. */
export async function guardRoutes(api: FastifyInstance, db: Db, requests_per_minute: number): Promise<void> {
  api.decorateRequest('staff');
  const holder = (request: { staff?: Staff }) => request.staff;
  await api.register(rateLimit, {
    global: false,
    max: requests_per_minute,
    timeWindow: '1 minute',
    keyGenerator: (request) => (holder(request) ? `${request.staff.tenant_id} ${request.staff.id}` : request.ip),
  });

  api.addHook('onRoute', (route) => {
    const permission = route.config?.permission;
    if (!permission) throw new Error(`${route.url} names no permission`);
    const { description, response } = route.schema ?? {};
    route.schema = {
      ...route.schema,
      description: [description, `Roles: ${rolesThatMay(permission).join(', ')}.`].filter(Boolean).join('\n\n'),
      security: [{ key: [] }],
      response: {
        ...(response as object),
        '4xx': { description: 'Refused', content: { 'application/problem+json': { schema: problem } } },
      },
    };
  });

  api.addHook('onRequest', async (request) => {
    const staff = await inLane(null, 'request', () => identify(db, request));
    if (staff) request.staff = staff;
  });
  api.addHook('onRequest', api.rateLimit());
  api.addHook('preHandler', ({ staff }, _reply, done) => inLane(staff.tenant_id, 'request', done));
  api.addHook('onRequest', async (request) => {
    if (!holder(request))
      throw new Refusal('unauthenticated', 'Sign in, or send a valid key as "Authorization: Bearer <key>"');
    requirePermission(request.staff, request.routeOptions.config.permission ?? 'administer');
  });
}
