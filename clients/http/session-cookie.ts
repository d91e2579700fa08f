import { timingSafeEqual } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { hashOf } from '../../activities/files/hashes.ts';
import type { IssuedToken } from '../../activities/services/access/tokens.ts';
import { forbidden } from '../../policy/refusal.ts';

const NAME = 'makegood_session';

export const sessionOf = (request: FastifyRequest): string | undefined => request.cookies[NAME];

export function setSession(reply: FastifyReply, { token, expires_at }: IssuedToken, public_url: string): void {
  const secure = public_url.startsWith('https:');
  // Lax, so that a link from a Slack card arrives signed in. The CSRF token guards everything that writes.
  void reply.setCookie(NAME, token, { path: '/', httpOnly: true, sameSite: 'lax', secure, expires: expires_at });
}

export const clearSession = (reply: FastifyReply): void => void reply.clearCookie(NAME, { path: '/' });

/** Another site can make a browser send the cookie, but can read neither it nor this. */
export const csrfTokenOf = (session: string): string => hashOf(['csrf', session]);

export function requireCsrfToken(request: FastifyRequest, session: string): void {
  if (request.method === 'GET' || request.method === 'HEAD') return;
  const digest = (value: unknown) => Buffer.from(hashOf(value ?? ''));
  if (!timingSafeEqual(digest(request.headers['x-csrf-token']), digest(csrfTokenOf(session)))) {
    throw forbidden('The x-csrf-token header is missing or wrong. Reload the page.');
  }
}
