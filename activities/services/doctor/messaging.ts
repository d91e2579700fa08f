import type { Finding, Findings } from '../../../policy/finding.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { Translator } from '../../connectors/capabilities/messaging.ts';
import { fault, warning } from '../../connectors/findings.ts';
import { checkMailbox } from '../../connectors/imap/mailbox.ts';
import { type Mailbox, mailboxOf } from '../../connectors/imap/settings.ts';
import { sarvamTranslator } from '../../connectors/sarvam/translator.ts';
import { slackSettings } from '../../connectors/slack/settings.ts';
import { checkSmtp } from '../../connectors/smtp/check.ts';
import { smtpSettings } from '../../connectors/smtp/transport.ts';
import { checkTelegram } from '../../connectors/telegram/check.ts';
import { telegramBot } from '../../connectors/telegram/transport.ts';
import { twilioAccount } from '../../connectors/twilio/account.ts';
import { checkTwilio } from '../../connectors/twilio/check.ts';
import type { ConnectorSettings } from '../../connectors/variables.ts';
import { sendsLinks } from '../../core/outbox/customer-links.ts';
import { namedAddresses } from '../../core/outbox/staff-addresses.ts';
import type { Db } from '../../db/database.ts';
import { readerOfMailbox } from '../inbound/mailboxes.ts';
import { checkStaff } from './staff.ts';

/** Findings by connector, for those that the tenant has. Nobody is sent anything. */
export async function checkMessaging(db: Db, settings: ConnectorSettings, tenant: Tenant): Promise<Findings> {
  const given = settings.ofTenant(tenant.id);
  const twilio = twilioAccount(tenant.id, given, () => settings.PUBLIC_URL);
  const [smtp, bot, translator] = [smtpSettings(given), telegramBot(given), sarvamTranslator(given)];
  const mailbox = mailboxOf(given);
  const slack = slackSettings(given, given);
  const [Staff, Twilio, Email, Mailbox, Telegram, Sarvam] = await Promise.all([
    checkStaff(db, tenant, {
      slack: slack && { default_address: slack.channel },
      telegram: bot && {},
      email: smtp && {},
    }),
    twilio && checkTwilio(twilio, tenant),
    smtp && checkSmtp(smtp),
    mailbox && checkReading(db, tenant, mailbox, smtp !== undefined),
    bot && namedAddresses(db, tenant.id, 'telegram').then((chats) => checkTelegram(bot, chats)),
    translator && checkSarvam(translator),
  ]);
  const senders = { ...twilio?.senders, email: smtp };
  const usable = tenant.policy.messages.channels.filter((channel) => senders[channel]);
  const Customers = [
    reachOf(tenant, usable),
    ...(sendsLinks(settings.PUBLIC_URL)
      ? []
      : withoutLinks(
          tenant,
          usable.filter((channel) => channel !== 'email' || !mailbox),
        )),
  ];
  return { Customers, Staff, Twilio, Email, Mailbox, Telegram, Sarvam };
}

async function checkReading(db: Db, { id }: Tenant, mailbox: Mailbox, can_send: boolean): Promise<Finding[]> {
  const reader = (await readerOfMailbox(db, mailbox)) ?? id;
  if (reader !== id)
    return [
      fault(
        `The mailbox serves ${reader}, so replies to this tenant go astray`,
        "Give each tenant its own IMAP_URL, with the tenant's name in front",
      ),
    ];
  return [
    await checkMailbox(mailbox),
    ...(can_send ? [] : [fault('Mail is read, and cannot be answered', 'Set SMTP_URL and SMTP_FROM')]),
  ];
}

function reachOf({ demo, policy }: Tenant, usable: string[]): Finding {
  if (usable.length > 0) return { status: 'ok', says: `Reached by ${usable.join(', then ')}` };
  if (demo) return { status: 'ok', says: 'The local transport stands in, and nothing leaves Makegood' };
  return {
    status: 'fault',
    says: `None of the policy's channels (${policy.messages.channels.join(', ')}) is set up, so staff must tell everyone`,
    fix: 'Set the TWILIO_ or the SMTP_ variables',
  };
}

function withoutLinks({ demo }: Tenant, usable: string[]): Finding[] {
  if (usable.every((channel) => channel === 'whatsapp')) return [];
  const says = 'Messages carry no link, so nobody can be asked anything by email, or by SMS in India';
  return [(demo ? warning : fault)(says, 'Set PUBLIC_URL to an https address')];
}

/** Sarvam has no call that only checks a key, so this translates one word. */
const checkSarvam = (translator: Translator): Promise<Finding[]> =>
  translator('Hello', 'en', 'ta').then(
    () => [{ status: 'ok', says: 'It translates' }],
    ({ message }: Error) => [
      { status: 'fault', says: message, fix: 'Check SARVAM_API_KEY, its credit and SARVAM_API_URL' },
    ],
  );
