import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { useDovecot } from '../../support/dovecot.ts';
import { useSmtp } from '../../support/smtp-server.ts';
import { dice } from '../dice.ts';
import { tappedLine } from './network.ts';

/** The tenants that read a mailbox. */
const READERS = ['sallie', 'harborline'];
const SENDING = { passes: 92, 'reply lost': 5, 'request lost': 3 };
const BOUNCES = 0.05;

const bounceOf = ({ messageId, recipients: [to] }) =>
  [
    'From: MAILER-DAEMON@mx.example',
    `Message-ID: <${randomUUID()}@mx.example>`,
    'Auto-Submitted: auto-replied',
    'Content-Type: multipart/report; report-type=delivery-status; boundary=b',
    '',
    '--b',
    'Content-Type: message/delivery-status',
    '',
    `Final-Recipient: rfc822; ${to}`,
    'Action: failed',
    '--b',
    'Content-Type: text/rfc822-headers',
    '',
    `Message-ID: ${messageId}`,
    '--b--',
    '',
  ].join('\r\n');

/** A PDF embeds each JPEG as it is. */
const photosIn = ({ content }) => content.toString('latin1').split('/DCTDecode').length - 1;

/** The mail server that Makegood sends through, the shops' mailboxes, and what reaches people's own. */
export async function startMail(run) {
  const [smtp, dovecot] = await Promise.all([useSmtp(), useDovecot(run.atEnd)]);
  const delivered = Object.fromEntries(READERS.map((id) => [id, 0]));
  const fates = new Map();

  // Mail from before a mailbox's first reading is left alone, so this server's clock runs ahead.
  async function deliver(tenant_id, mail) {
    const fields = await dovecot.deliver(tenant_id, mail, new Date(Date.now() + 120_000));
    delivered[tenant_id]++;
    return fields;
  }

  /** Decided once, when anyone first looks at the mail. */
  function arrives(mail) {
    if (fates.has(mail)) return fates.get(mail);
    const [to] = mail.recipients;
    const tenant_id = mail.from.value[0].address.split('@')[0];
    const roll = dice(run.options.seed, 'bounce', to, smtp.to(to).indexOf(mail));
    const bounces = READERS.includes(tenant_id) && roll.chance(BOUNCES);
    fates.set(mail, !bounces);
    if (bounces) {
      run.count('mails bounced');
      void run.track(setTimeout(roll.between(0, 2000)).then(() => deliver(tenant_id, bounceOf(mail))));
    }
    return !bounces;
  }
  const sortNewMail = () => smtp.mails.slice(fates.size).forEach(arrives);
  const inboxOf = (address) => (sortNewMail(), smtp.to(address).filter(arrives));

  return {
    inboxOf,
    /** Whether a mailbox has mail beyond where Makegood has read to. */
    hasUnread(places) {
      sortNewMail();
      const readTo = (id) => Number(places.find(({ tenant_id }) => tenant_id === id)?.last_uid ?? 0);
      return READERS.some((id) => readTo(id) < delivered[id]);
    },
    async env(party) {
      const via = async (url, terms) => {
        const address = new URL(url);
        address.port = await tappedLine(run, Number(address.port), { party, ...terms });
        return address.href;
      };
      const sending = { kind: 'mail', faults: SENDING, opens: /(^|\n)\.\r\n$/, answered: /^250 / };
      const reading = {
        kind: 'mailbox',
        faults: { passes: 95, 'reply lost': 5 },
        opens: /BODY\.PEEK\[]/,
        answered: /./,
      };
      const env = {
        SMTP_URL: await via(smtp.env.SMTP_URL, sending),
        SMTP_FROM: smtp.env.SMTP_FROM,
        IMAP_POLL_EVERY: run.timers.poll,
      };
      for (const id of READERS) env[`${id.toUpperCase()}_IMAP_URL`] = await via(dovecot.urlOf(id), reading);
      return env;
    },
    /** Some mail is delivered twice. A machine's is no request, so it stays out of the diary. */
    async write(shop, mail, roll) {
      const fields = await deliver(shop.id, mail);
      if (!mail.headers?.['Auto-Submitted']) run.diary.written.push({ sender: mail.from });
      if (roll.chance(0.25)) await deliver(shop.id, fields).then(() => run.count('mails repeated'));
      run.progressed();
    },
    received: () =>
      smtp.mails.filter(arrives).map(({ recipients: [to], text, attachments }) => ({
        to,
        text,
        files: attachments.map((file) => ({ name: file.filename, photos: photosIn(file) })),
      })),
  };
}
