import type { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';

export function sendDownload(
  reply: FastifyReply,
  file: { name: string; content_type: string; content: Readable | Buffer | string },
): FastifyReply {
  const is_plain = /^[\w.-]+$/.test(file.name);
  const name = is_plain
    ? `filename="${file.name}"`
    : `filename*=UTF-8''${encodeURIComponent(file.name).replaceAll(/['()*]/g, '_')}`;
  return reply
    .type(file.content_type)
    .header('content-disposition', `attachment; ${name}`)
    .header('x-content-type-options', 'nosniff')
    .header('content-security-policy', "default-src 'none'; sandbox")
    .header('cache-control', 'private, no-store')
    .send(file.content);
}
