import { connect, type Socket } from 'node:net';
import { createTransport } from 'nodemailer';
import type { SendResult, Transport } from '../capabilities/messaging.ts';
import type { Mailbox } from '../imap/settings.ts';
import type { MessagingVariables } from '../settings.ts';
import { mailIdOf } from './message-id.ts';

export interface SmtpSettings {
  url: string;
  from: string;
  timeout_ms: number;
}

export const smtpSettings = ({ SMTP_URL, SMTP_FROM, MESSAGE_TIMEOUT }: MessagingVariables): SmtpSettings | undefined =>
  SMTP_URL && SMTP_FROM ? { url: SMTP_URL, from: SMTP_FROM, timeout_ms: MESSAGE_TIMEOUT } : undefined;

/** Mail clients thread by the first reference and the last few. */
const LATEST_REFERENCES = 9;

export function smtpTransport(settings: SmtpSettings, mailbox?: Mailbox): Transport {
  const domain = settings.from.replace(/^.*@|>$/g, '');
  return {
    name: 'smtp',
    attaches_files: true,
    readsReplies: () => mailbox !== undefined,
    async send(message, address, { files, thread, link, reply_to, answers }) {
      const messageId = mailIdOf(message, domain);
      const name = (message.audience !== 'staff' && message.recipient.name) || '';
      const mail = {
        messageId,
        from: settings.from,
        to: { name, address },
        replyTo: mailbox && message.audience !== 'staff' ? mailbox.address : reply_to,
        subject: answers?.subject ? answers.subject.replace(/^(?:(?:re|aw|antw): *)*/i, 'Re: ') : message.subject,
        text: link ? `${message.text}\n\n${link}` : message.text,
        inReplyTo: answers?.mail_id ?? thread.at(-1),
        references: [
          ...new Set([
            ...thread.slice(0, 1),
            ...thread.slice(-LATEST_REFERENCES),
            ...(answers ? [answers.mail_id] : []),
          ]),
        ],
        headers: { 'Auto-Submitted': 'auto-generated', 'Content-Language': message.language },
        attachments: files.map((file) => ({
          filename: file.name,
          contentType: file.content_type,
          content: file.bytes,
        })),
      };
      const session = openSession(settings);
      try {
        await session.mailer.sendMail(mail);
        return { status: 'sent', provider_ref: messageId };
      } catch (error) {
        return refused(error as SmtpError, session.handedOver());
      } finally {
        session.close();
      }
    },
  };
}

/** Nodemailer times each step, not the whole, so we own the socket and cut it at the deadline. */
export function openSession({ url, timeout_ms }: SmtpSettings) {
  const signal = AbortSignal.timeout(timeout_ms);
  let socket: Socket | undefined;
  let handed_over = false;
  const mailer = createTransport({
    url,
    disableFileAccess: true,
    disableUrlAccess: true,
    getSocket({ host, port, secure }, done) {
      const connection = connect({ host, port: Number(port ?? (secure ? 465 : 587)), signal });
      socket = connection.once('error', done).once('connect', () => {
        connection.off('error', done).on('error', () => {});
        done(null, { connection });
      });
    },
  });
  mailer.use('stream', (mail, done) => {
    mail.message.processFunc((body) => body.once('end', () => (handed_over = true)));
    done();
  });
  return { mailer, handedOver: () => handed_over, close: () => socket?.destroySoon() };
}

export interface SmtpError {
  code?: string;
  responseCode?: number;
}

function refused({ code = 'Error', responseCode }: SmtpError, handed_over: boolean): SendResult {
  if (responseCode) return { status: responseCode < 500 ? 'busy' : 'failed', code: String(responseCode) };
  if (code === 'EENVELOPE' || code === 'EMESSAGE') return { status: 'failed', code };
  // A server accepts a mail only after its last byte.
  if (!handed_over) return { status: 'busy', code };
  throw new Error(`No answer: ${code}`);
}
