import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import staticFiles from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { packagePath } from '../../activities/files/package-root.ts';
import { Refusal } from '../../policy/refusal.ts';

const BUILT = packagePath('dist/console');
const API_PATH = /^\/(v1|webhooks|slack)\//;

/** Only our own files run. The nonce admits the style tags that the component library writes. */
const contentSecurityPolicy = (nonce: string, frame_ancestors: string[]) =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' blob: data:",
    "font-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    `frame-ancestors ${frame_ancestors.join(' ') || "'none'"}`,
  ].join('; ');

/** The console's page, or the customer's. No site may frame it but those in `frame_ancestors`. */
export async function sendConsolePage(
  reply: FastifyReply,
  frame_ancestors: string[] = [],
  file = 'index.html',
): Promise<FastifyReply> {
  const nonce = randomBytes(16).toString('base64');
  const page = await readFile(`${BUILT}/${file}`, 'utf8');
  return reply
    .type('text/html; charset=utf-8')
    .headers({
      'content-security-policy': contentSecurityPolicy(nonce, frame_ancestors),
      'cache-control': 'no-store',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
    })
    .send(page.replaceAll('CSP_NONCE', nonce));
}

/** The page is sent all the same, and says so in the visitor's words. */
export const asMissingPage =
  (reply: FastifyReply) =>
  (error: unknown): undefined => {
    if (!(error instanceof Refusal)) throw error;
    reply.statusCode = 404;
  };

export async function serveConsole(app: FastifyInstance): Promise<void> {
  // Each asset's name holds a hash of its content.
  await app.register(staticFiles, {
    root: `${BUILT}/assets`,
    prefix: '/assets/',
    immutable: true,
    maxAge: '1y',
    decorateReply: false,
  });
  const hidden = { schema: { hide: true } };
  for (const url of ['/', '/cases/:id']) app.get(url, hidden, (_request, reply) => sendConsolePage(reply));
  // The console routes every other address that a browser opens, while a program's mistyped one stays a 404.
  app.get('/*', hidden, async ({ url, headers }, reply) =>
    headers.accept?.includes('text/html') && !API_PATH.test(url) ? sendConsolePage(reply) : reply.callNotFound(),
  );
}
