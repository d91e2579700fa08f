import type { Finding } from '../../../policy/finding.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { codeOf } from '../capabilities/messaging.ts';
import { RETRY_FRAGMENT, type TwilioAccount, webhookUrl } from './account.ts';

const httpStatus = (error: unknown) => (error as { status?: number }).status;

/** Sends nothing. */
export async function checkTwilio(account: TwilioAccount, { policy }: Tenant): Promise<Finding[]> {
  const credentials = await checkAccount(account);
  if (credentials.status === 'fault') return [credentials];

  const { sms, whatsapp } = account.senders;
  const webhook = webhookUrl(account);
  const findings = [credentials];
  if (!webhook) {
    const fix = 'Set PUBLIC_URL to the https address at which the internet reaches this API';
    findings.push({ status: 'warning', says: 'Receipts and replies cannot reach Makegood', fix });
  }
  if (sms?.startsWith('+')) findings.push(await checkNumber(account, sms, webhook));
  if (!whatsapp) return findings;

  const templates = Object.entries(policy.messages.whatsapp_templates).flatMap(([language, approved]) =>
    Object.entries(approved).map(([name, { sid }]) => checkTemplate(account, `${language}.${name}`, sid)),
  );
  if (templates.length === 0 && policy.messages.channels.includes('whatsapp')) {
    findings.push({
      status: 'warning',
      says: 'WhatsApp reaches only customers who wrote there in the last 24 hours',
      fix: "Name approved templates in the policy's messages.whatsapp_templates",
    });
  }
  return [...findings, ...(await Promise.all(templates))];
}

async function checkAccount({ quick_client, sid }: TwilioAccount): Promise<Finding> {
  try {
    const { status, type } = await quick_client.api.v2010.accounts(sid).fetch();
    if (status !== 'active') return { status: 'fault', says: `The account is ${status}`, fix: "See Twilio's console" };
    return type === 'Trial'
      ? { status: 'warning', says: 'A trial account writes only to verified numbers', fix: 'Upgrade the account' }
      : { status: 'ok', says: 'The account is active' };
  } catch (error) {
    const status = httpStatus(error);
    return status === 401 || status === 403
      ? {
          status: 'fault',
          says: 'The credentials are refused',
          fix: 'Copy TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN from the console',
        }
      : {
          status: 'fault',
          says: `No usable answer (${status ?? codeOf(error)})`,
          fix: 'Check TWILIO_API_URL and the network',
        };
  }
}

async function checkNumber({ quick_client }: TwilioAccount, phoneNumber: string, webhook?: string): Promise<Finding> {
  const owned = await quick_client.incomingPhoneNumbers.list({ phoneNumber, limit: 1 }).catch(() => undefined);
  if (!owned) return { status: 'warning', says: `Could not look up ${phoneNumber}`, fix: 'Run this again' };
  const [number] = owned;
  if (!number) {
    return {
      status: 'fault',
      says: `The account does not own ${phoneNumber}`,
      fix: 'Set TWILIO_SMS_FROM to one of its numbers',
    };
  }
  if (!webhook || number.smsUrl?.replace(/[#?].*/, '') === webhook)
    return { status: 'ok', says: `SMS goes from ${phoneNumber}` };
  const fix = `In the console, set its messaging webhook to ${webhook}${RETRY_FRAGMENT}`;
  return { status: 'warning', says: `Replies to ${phoneNumber} do not come to this tenant`, fix };
}

async function checkTemplate({ quick_client }: TwilioAccount, name: string, sid: string): Promise<Finding> {
  const approval = await quick_client.content.v1
    .contents(sid)
    .approvalFetch()
    .fetch()
    .then(
      ({ whatsapp }) => (whatsapp as { status?: string } | null)?.status ?? 'unsubmitted',
      (error: unknown) => (httpStatus(error) === 404 ? 'not in this account' : 'of unknown status'),
    );
  const says = `The WhatsApp template ${name} is ${approval}`;
  if (approval === 'approved') return { status: 'ok', says };
  return { status: 'fault', says, fix: `Have ${sid} approved in the Content Template Builder, or name another` };
}
