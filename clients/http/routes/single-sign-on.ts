import rateLimit from '@fastify/rate-limit';
import { z } from 'zod';
import { signInAttempt, SSO_CALLBACK } from '../../../activities/connectors/oidc/index.ts';
import { signInByProvider } from '../../../activities/services/access/single-sign-on.ts';
import { tenantNamed } from '../../../activities/services/access/tokens.ts';
import { id, text } from '../../../policy/contracts/common.ts';
import type { Api, HttpServices } from '../api.ts';
import { setSession } from '../session-cookie.ts';

const COOKIE = 'makegood_sso';
const SECONDS_TO_SIGN_IN = 600;

/** Only a page of the console, so that a link cannot send someone elsewhere once they are signed in. */
const page = text(500)
  .regex(/^\/(?![/\\])[\w/.%-]*$/)
  .catch('/');
const begun = z.object({ shop: id, to: page, attempt: signInAttempt });

export async function singleSignOnRoutes(api: Api, { db, log, connectors, publicUrl }: HttpServices): Promise<void> {
  await api.register(rateLimit, { max: 120, timeWindow: '1 minute' });

  async function providerOf(shop: string) {
    const tenant_id = await tenantNamed(db, shop);
    const provider = tenant_id && connectors.identityProvider(tenant_id);
    return provider ? { tenant_id, provider } : undefined;
  }

  api.get(
    '/v1/sign-in/ways',
    {
      schema: {
        tags: ['Signing in'],
        summary: 'Whether a shop has single sign-on, which a browser begins at /sso?shop=',
        querystring: z.object({ shop: id }),
        response: { 200: z.object({ single_sign_on: z.boolean() }) },
      },
    },
    async ({ query }) => ({ single_sign_on: (await providerOf(query.shop)) !== undefined }),
  );

  api.get(
    '/sso',
    { schema: { hide: true, querystring: z.object({ shop: id, to: page }) } },
    async ({ query }, reply) => {
      const found = await providerOf(query.shop);
      const started = await found?.provider
        .begin(publicUrl())
        .catch((err: unknown) => log.warn({ err }, 'The identity provider did not answer'));
      if (!started) return reply.redirect('/?sso=failed');
      const options = {
        path: '/sso',
        httpOnly: true,
        sameSite: 'lax',
        secure: publicUrl().startsWith('https:'),
        maxAge: SECONDS_TO_SIGN_IN,
      } as const;
      return reply
        .setCookie(COOKIE, JSON.stringify({ ...query, attempt: started.attempt }), options)
        .redirect(started.url);
    },
  );

  api.get(SSO_CALLBACK, { schema: { hide: true } }, async ({ url, cookies }, reply) => {
    void reply.clearCookie(COOKIE, { path: '/sso' });
    try {
      const { shop, to, attempt } = begun.parse(JSON.parse(cookies[COOKIE] ?? ''));
      const found = await providerOf(shop);
      const session =
        found &&
        (await signInByProvider(db, found.tenant_id, await found.provider.finish(new URL(publicUrl() + url), attempt)));
      if (!session) return await reply.redirect('/?sso=unknown');
      setSession(reply, session, publicUrl());
      return await reply.redirect(to);
    } catch (error) {
      log.warn({ cause: (error as Error).name, code: (error as { code?: string }).code }, 'A single sign-on failed');
      return reply.redirect('/?sso=failed');
    }
  });
}
