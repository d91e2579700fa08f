import rateLimit from '@fastify/rate-limit';
import type { FastifyReply } from 'fastify';
import { hasCases } from '../../../activities/core/cases/queries.ts';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import {
  acceptInvitation,
  followDemoLink,
  signIn,
  switchDemoSession,
} from '../../../activities/services/access/sign-in.ts';
import { dropToken, holderOfToken, type IssuedToken } from '../../../activities/services/access/tokens.ts';
import { DEMO_TENANTS } from '../../../activities/services/admin/tenants.ts';
import {
  acceptInvitationInput,
  demoLinkInput,
  demoSwitchInput,
  type SessionView,
  sessionView,
  signInInput,
} from '../../../policy/contracts/sessions.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { permissionsOf } from '../../../policy/staff/permissions.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';
import { clearSession, csrfTokenOf, sessionOf, setSession } from '../session-cookie.ts';

const tags = ['Signing in'];
const answer = { tags, response: { 200: sessionView } };

async function viewSession(
  { db, hasModel }: HttpServices,
  staff: Staff,
  session: string | undefined,
): Promise<SessionView> {
  const { id, demo, policy } = await loadTenant(db, staff.tenant_id);
  const { name, currency, locale, time_zone } = policy;
  const from_demo_link = session !== undefined && (await holderOfToken(db, session, ['demo_session'])) !== undefined;
  return {
    staff,
    permissions: permissionsOf(staff),
    tenant: {
      id,
      name,
      currency,
      locale,
      time_zone,
      demo,
      offline_model: !hasModel(id),
      is_new: !(await hasCases(db, id)),
    },
    csrf_token: session === undefined ? null : csrfTokenOf(session),
    demo_tenants: from_demo_link ? Object.keys(DEMO_TENANTS) : [],
  };
}

async function begin(services: HttpServices, reply: FastifyReply, issued: IssuedToken): Promise<SessionView> {
  const staff = await holderOfToken(services.db, issued.token, ['session', 'demo_session']);
  if (!staff) throw new Error('The new session is missing');
  setSession(reply, issued, services.publicUrl());
  return viewSession(services, staff, issued.token);
}

/** The ways to get a session. They take JSON alone, which another site's form cannot send. */
export async function signInRoutes(api: Api, services: HttpServices): Promise<void> {
  const { db } = services;
  await api.register(rateLimit, { max: 120, timeWindow: '1 minute' });

  api.post(
    '/v1/sign-in',
    { schema: { ...answer, summary: 'Sign in with a password', body: signInInput } },
    async ({ body }, reply) => begin(services, reply, await signIn(db, body)),
  );
  api.post(
    '/v1/sign-in/invitation',
    { schema: { ...answer, summary: 'Set a password and sign in', body: acceptInvitationInput } },
    async ({ body }, reply) => begin(services, reply, await acceptInvitation(db, body)),
  );
  api.post(
    '/v1/sign-in/demo',
    { schema: { ...answer, summary: 'Follow the link that the demo prints', body: demoLinkInput } },
    async ({ body }, reply) => begin(services, reply, await followDemoLink(db, body.token)),
  );
}

export function sessionRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Signing in');

  routes.get('/v1/session', 'read', 'Who you are, and what you may do', {
    returns: sessionView,
    handle: (request) =>
      viewSession(services, request.staff, request.headers.authorization ? undefined : sessionOf(request)),
  });
  routes.post('/v1/session/switch', 'read', 'Become another demo role or tenant', {
    returns: sessionView,
    body: demoSwitchInput,
    handle: async (request, reply) =>
      begin(
        services,
        reply,
        await switchDemoSession(services.db, sessionOf(request) ?? '', request.body.tenant_id, request.body.role),
      ),
  });
  routes.delete('/v1/session', 'read', 'Sign out', {
    handle: async (request, reply) => {
      await dropToken(services.db, sessionOf(request) ?? '');
      clearSession(reply);
      return {};
    },
  });
}
