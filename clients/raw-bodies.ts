import type { FastifyInstance } from 'fastify';

/** Every route of this plugin gets its body as bytes, whatever its content type. */
export function takeRawBodies(
  api: Pick<FastifyInstance, 'removeAllContentTypeParsers' | 'addContentTypeParser'>,
): void {
  api.removeAllContentTypeParsers();
  api.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes));
}
