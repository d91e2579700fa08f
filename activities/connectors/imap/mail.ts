import { createHash } from 'node:crypto';
import EmailReplyParser from 'email-reply-parser';
import { type ParsedMail, simpleParser } from 'mailparser';
import { normaliseEmail } from '../../../policy/contacts.ts';
import { email } from '../../../policy/contracts/common.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { shorten } from '../../../policy/messages/shorten.ts';
import { splitWords } from '../../../policy/words.ts';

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
const AUTOMATIC =
  /^(?:auto-submitted:(?!\s*no\b)|precedence:\s*(?:bulk|list|junk|auto)|list-(?:id|unsubscribe):|x-auto(?:reply|respond)|x-auto-response-suppress:.*\b(?:all|oof)\b|return-path:\s*<>)/i;
/** A logo in a signature is smaller, and no photo is. */
const SMALLEST_PHOTO_BYTES = 20_000;
/** The parser's patterns are slow on a long line, and no reply needs more. */
const MOST_READ = { characters: 4 * LIMITS.text_length, per_line: 500 };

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
  const { address = '', name = '' } = mail?.from?.value[0] ?? {};
  if (!mail) return null;

  const follows = idsIn([mail.inReplyTo, ...[mail.references ?? []].flat().toReversed()].join(' ')).slice(0, 20);
  const lines = mail.headerLines.map(({ line }) => line.replaceAll(/\s+/g, ' '));
  const report = mail.attachments.find(({ contentType }) => contentType === 'message/delivery-status');
  if (report ? /^action:\s*failed/im.test(report.content.toString()) : mail.headers.has('x-failed-recipients')) {
    const returned = (source?.toString('latin1').match(/^message-id:\s*<.*>/gim) ?? []).flatMap(idsIn);
    return { bounced: [...new Set([...returned.slice(0, 5), ...follows.slice(0, 1)])] };
  }
  if (
    report ||
    !email.safeParse(address).success ||
    MACHINE.test(address) ||
    lines.some((line) => AUTOMATIC.test(line))
  )
    return null;

  const attached = mail.attachments.filter(({ related, size }) => !related || size >= SMALLEST_PHOTO_BYTES);
  return {
    written: {
      id: idsIn(mail.messageId ?? '')[0] ?? createHash('sha256').update(headers).digest('hex'),
      from: normaliseEmail(address),
      subject: storable((mail.subject ?? '').replaceAll(/\s+/g, ' '), 200),
      text: storable(ownWords(mail, name), LIMITS.text_length),
      follows,
      attachments: attached.slice(0, LIMITS.files_per_request).map(({ filename, content }, index) => ({
        name: storable(filename ?? '', 100) || `attachment-${index + 1}`,
        bytes: content,
      })),
      problems: [
        ...(whole ? [] : ['The mail was too large or damaged to read. Open it in the mailbox']),
        ...(attached.length > LIMITS.files_per_request
          ? [`Only the first ${LIMITS.files_per_request} attachments were kept`]
          : []),
      ],
    },
  };
}

/** A last line that is only the sender's name is a signature too. */
function ownWords({ text = '' }: ParsedMail, sender: string): string {
  const wrapped = text
    .slice(0, MOST_READ.characters)
    .replaceAll(new RegExp(`(.{${MOST_READ.per_line}}\\S{0,100}) ?`, 'g'), '$1\n');
  const lines = new EmailReplyParser().read(wrapped).getVisibleText().trim().split('\n');
  const signed = splitWords(lines.at(-1) ?? '');
  const is_name = lines.length > 1 && signed.length > 0 && signed.every((word) => splitWords(sender).includes(word));
  return (is_name ? lines.slice(0, -1) : lines).join('\n');
}
