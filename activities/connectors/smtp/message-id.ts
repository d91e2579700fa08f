import type { MessageRow } from '../capabilities/message.ts';

// A reply quotes the Message-ID of the mail that it answers. Ours holds a secret, which only that mail's reader has.

export const mailIdOf = ({ id, secret }: MessageRow, domain: string): string =>
  `<${secret}.${Buffer.from(id).toString('base64url')}@${domain}>`;

export function readMailId(mail_id: string): { id: string; secret: string } | null {
  const [, secret, id] = /^<([\da-f]{32})\.([\w-]+)@/.exec(mail_id) ?? [];
  return secret && id ? { id: Buffer.from(id, 'base64url').toString().replaceAll('\0', ''), secret } : null;
}
