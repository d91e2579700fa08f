import * as oidc from 'openid-client';
import { z } from 'zod';
import type { Finding } from '../../../policy/finding.ts';
import { fault, isInTheClear, ok } from '../findings.ts';
import { secret } from '../settings.ts';

export const oidcVariables = {
  OIDC_ISSUER: z
    .url({ protocol: /^https?$/, error: 'must be an https URL', abort: true })
    .refine((url) => !isInTheClear(new URL(url)), 'must be an https URL')
    .optional()
    .describe('Your OpenID provider. It must send people back to `PUBLIC_URL/sso/callback`'),
  OIDC_CLIENT_ID: z.string().trim().optional().describe("Makegood's client there"),
  OIDC_CLIENT_SECRET: secret.describe("That client's secret"),
};

export const SSO_CALLBACK = '/sso/callback';

/** What ties the provider's answer to the browser that asked. */
export const signInAttempt = z.object({ state: z.string(), nonce: z.string(), verifier: z.string() });
export type SignInAttempt = z.infer<typeof signInAttempt>;

export interface IdentityProvider {
  begin(public_url: string): Promise<{ url: string; attempt: SignInAttempt }>;
  /** `email` is absent if the provider does not stand by it. */
  finish(callback: URL, attempt: SignInAttempt): Promise<{ subject: string; email: string | undefined }>;
  check(public_url?: string): Promise<Finding[]>;
}

export function identityProvider(given: z.output<z.ZodObject<typeof oidcVariables>>): IdentityProvider | undefined {
  const { OIDC_ISSUER: issuer, OIDC_CLIENT_ID: client_id, OIDC_CLIENT_SECRET: client_secret } = given;
  if (!issuer || !client_id || !client_secret) return undefined;

  // The settings admit plain HTTP only on this machine.
  const execute = issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [];
  const discover = () =>
    oidc.discovery(new URL(issuer), client_id, {}, oidc.ClientSecretBasic(client_secret), { execute, timeout: 8 });

  return {
    async begin(public_url) {
      const attempt = { state: oidc.randomState(), nonce: oidc.randomNonce(), verifier: oidc.randomPKCECodeVerifier() };
      const url = oidc.buildAuthorizationUrl(await discover(), {
        redirect_uri: public_url + SSO_CALLBACK,
        scope: 'openid email',
        state: attempt.state,
        nonce: attempt.nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(attempt.verifier),
        code_challenge_method: 'S256',
      });
      return { url: url.href, attempt };
    },

    async finish(callback, { state, nonce, verifier }) {
      const config = await discover();
      const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier, idTokenExpected: true };
      const tokens = await oidc.authorizationCodeGrant(config, callback, checks);
      const claims = tokens.claims();
      if (!claims) throw new Error('The provider sent no ID token');
      const { email, email_verified } = claims.email
        ? claims
        : await oidc.fetchUserInfo(config, tokens.access_token, claims.sub);
      // A company's own directory often does not say, since its admins set the address.
      const is_trusted = typeof email === 'string' && email_verified !== false && email_verified !== 'false';
      return { subject: `${claims.iss} ${claims.sub}`, email: is_trusted ? email : undefined };
    },

    check: (public_url = 'PUBLIC_URL') =>
      discover().then(
        () => [ok(`${issuer} answers. It must send people back to ${public_url}${SSO_CALLBACK}`)],
        () => [fault(`${issuer} does not answer as an OpenID provider`, 'Check OIDC_ISSUER and the network')],
      ),
  };
}
