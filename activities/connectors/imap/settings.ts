import { unescape } from 'node:querystring';
import { z } from 'zod';
import { timeoutUpTo } from '../settings.ts';

export const imapVariables = {
  IMAP_URL: z
    .url({ protocol: /^imaps?$/, hostname: /./, error: 'must be a URL such as imaps://user:password@host/INBOX' })
    .refine((url) => URL.parse(url)?.username, 'must have a user and a password')
    .optional()
    .describe('The mailbox to read, as `imaps://user:password@host/INBOX`'),
  IMAP_ADDRESS: z.email().optional().describe('Where replies are to go, if not to `SMTP_FROM`'),
  IMAP_POLL_EVERY: timeoutUpTo('600s').prefault('15s').describe('How often it is read; at most `600s`'),
};
export type ImapVariables = z.output<z.ZodObject<typeof imapVariables>>;

export interface Mailbox {
  /** The same for every spelling of its URL, and without the password. */
  key: string;
  host: string;
  port: number;
  secure: boolean;
  auth: { user: string; pass: string };
  folder: string;
  /** Where replies are to go, if not to the address that we send from. */
  address: string | undefined;
  every_ms: number;
}

export function mailboxOf({ IMAP_URL, IMAP_ADDRESS, IMAP_POLL_EVERY }: ImapVariables): Mailbox | undefined {
  if (!IMAP_URL) return undefined;
  const { protocol, hostname, port, username, password, pathname } = new URL(IMAP_URL);
  const [host, secure, user] = [hostname.toLowerCase(), protocol === 'imaps:', unescape(username)];
  const folder = unescape(pathname.slice(1)) || 'INBOX';
  return {
    key: `imap:${user}@${host}/${folder}`.toLowerCase(),
    host,
    port: Number(port || (secure ? 993 : 143)),
    secure,
    auth: { user, pass: unescape(password) },
    folder,
    address: IMAP_ADDRESS,
    every_ms: IMAP_POLL_EVERY,
  };
}
