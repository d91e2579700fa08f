import { createHash } from 'node:crypto';
import { simpleParser } from 'mailparser';
import { normaliseEmail } from '../../../policy/contacts.ts';
import { email } from '../../../policy/contracts/common.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { shorten } from '../../../policy/messages/shorten.ts';
import { ownWords } from './own-words.ts';

export interface Written {
  /** Its Message-ID, or a hash of its headers if it has none. */
  id: string;
  from: string;
  subject: string;
  /** Without what it quotes, and without its signature. */
  text: string;
  /** The Message-IDs that it follows, the nearest first. */
  follows: string[];
  attachments: { name: string; bytes: Buffer }[];
  problems: string[];
}

export type Mail = { written: Written } | { bounced: string[] };

const MESSAGE_ID = /<[!-;=?-~]{3,400}>/g;
const MACHINE = /^(?:mailer-daemon|postmaster|(?:do[-_.]?not|no)[-_.]?reply)\b/i;
const AUTO_REPLY = /^(?:auto-submitted:\s*auto-replied|precedence:\s*auto|x-auto(?:reply|respond)|return-path:\s*<>)/i;
const GENERATED =
  /^(?:auto-submitted:(?!\s*no\b)|precedence:\s*(?:bulk|junk)|x-auto-response-suppress:.*\b(?:all|oof)\b)/i;
const FROM_LIST = /^(?:precedence:\s*list|list-(?:id|unsubscribe):)/i;
/** A shop's address may be a group, so such mail can be a customer's. */
export const THROUGH_A_LIST = 'It came through a mailing list, so nothing answers it automatically';
/** A logo in a signature is smaller, and no photo is. */
const SMALLEST_PHOTO_BYTES = 20_000;

const idsIn = (text: string): string[] => text.match(MESSAGE_ID) ?? [];
const storable = (text: string, length: number) => shorten(text.replaceAll(/[\0\p{Surrogate}]/gu, '').trim(), length);
const parse = (bytes: Buffer) =>
  simpleParser(bytes, {
    skipTextToHtml: true,
    skipImageLinks: true,
    keepDeliveryStatus: true,
    maxHtmlLengthToParse: 1_000_000,
  });

/** Null for mail that no person wrote. Without a `source` that can be read, it goes by the headers. */
export async function readMail(headers: Buffer, source?: Buffer): Promise<Mail | null> {
  const whole = source && (await parse(source).catch(() => undefined));
  const mail = whole ?? (await parse(headers).catch(() => undefined));
  if (!mail) return null;

  const follows = idsIn([mail.inReplyTo, ...[mail.references ?? []].flat().toReversed()].join(' ')).slice(0, 20);
  const lines = mail.headerLines.map(({ line }) => line.replaceAll(/\s+/g, ' '));
  const report = mail.attachments.find(({ contentType }) => contentType === 'message/delivery-status');
  if (report ? /^action:\s*failed/im.test(report.content.toString()) : mail.headers.has('x-failed-recipients')) {
    const returned = (source?.toString('latin1').match(/^message-id:\s*<.*>/gim) ?? []).flatMap(idsIn);
    return { bounced: [...new Set([...returned.slice(0, 5), ...follows.slice(0, 1)])] };
  }
  const has = (header: RegExp) => lines.some((line) => header.test(line));
  const [from, reply_to] = [mail.from?.value[0], mail.replyTo?.value[0]];
  // A contact form writes for the person in its Reply-To.
  const is_machine = MACHINE.test(from?.address ?? '') || has(GENERATED);
  const is_form = is_machine && !has(FROM_LIST) && reply_to?.address?.split('@')[1] !== from?.address?.split('@')[1];
  const { address = '', name = '' } = (is_machine ? (is_form ? reply_to : undefined) : from) ?? {};
  if (report || has(AUTO_REPLY) || !email.safeParse(address).success || MACHINE.test(address)) return null;

  const attached = mail.attachments.filter(({ related, size }) => !related || size >= SMALLEST_PHOTO_BYTES);
  return {
    written: {
      id: idsIn(mail.messageId ?? '')[0] ?? createHash('sha256').update(headers).digest('hex'),
      from: normaliseEmail(address),
      subject: storable((mail.subject ?? '').replaceAll(/\s+/g, ' '), 200),
      text: storable(ownWords(mail.text ?? '', name), LIMITS.text_length),
      follows,
      attachments: attached.slice(0, LIMITS.files_per_request).map(({ filename, content }, index) => ({
        name: storable(filename ?? '', 100) || `attachment-${index + 1}`,
        bytes: content,
      })),
      problems: [
        ...(has(FROM_LIST) ? [THROUGH_A_LIST] : []),
        ...(whole ? [] : ['The mail was too large or damaged to read. Open it in the mailbox']),
        ...(attached.length > LIMITS.files_per_request
          ? [`Only the first ${LIMITS.files_per_request} attachments were kept`]
          : []),
      ],
    },
  };
}
