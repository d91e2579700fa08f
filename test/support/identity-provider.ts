import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { afterAll } from 'vitest';

/**
 * A real OpenID provider, on another host name than ours, so that its cookies are its own. Any password signs in the
 * `accounts` that a test adds. Call `admit` once Makegood's address is known.
 */
export async function useIdentityProvider() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => void server.close());
  const issuer = `http://localhost:${server.address().port}`;
  const accounts = new Map();

  function admit(url) {
    const provider = new Provider(issuer, {
      clients: [{ client_id: 'makegood', client_secret: 'a-secret', redirect_uris: [`${url}/sso/callback`] }],
      claims: { email: ['email', 'email_verified'] },
      pkce: { required: () => true },
      findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts.get(sub) }) }),
    });
    // Its own pages would fetch a font from the internet.
    provider.use(async (context, next) => {
      await next();
      if (typeof context.body === 'string') context.body = context.body.replaceAll(/@import[^;]*;/g, '');
    });
    server.on('request', provider.callback());
  }
  return { env: { OIDC_ISSUER: issuer, OIDC_CLIENT_ID: 'makegood', OIDC_CLIENT_SECRET: 'a-secret' }, accounts, admit };
}
