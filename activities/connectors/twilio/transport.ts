import type twilio from 'twilio';
import type { PhoneChannel } from '../../../policy/contracts/messages.ts';
import type { Db } from '../../db/database.ts';
import type { MessageRow } from '../capabilities/message.ts';
import { refusedWith, type Sending, type SendResult, type Transport, unanswered } from '../capabilities/messaging.ts';
import { numberClaim, OPTED_OUT, RETRY_FRAGMENT, type TwilioAccount, webhookUrl } from './account.ts';
import { buttonsFor, contentOf, fitsButtons, forgetContent } from './content.ts';

const LONGEST_BODY = 1600;
const LONGEST_VALIDITY_S = 36_000;

/** In India the sender is replaced by a short code, which takes no replies. */
const NO_TWO_WAY_SMS = /^\+91/;
const isSenderName = (sender: string) => /[a-z]/i.test(sender) && !/^MG\w{32}$/.test(sender);

export function twilioTransport(db: Db, account: TwilioAccount, channel: PhoneChannel): Transport | undefined {
  const sender = account.senders[channel];
  if (!sender) return undefined;
  const prefix = channel === 'whatsapp' ? 'whatsapp:' : '';
  const from = /^MG\w{32}$/.test(sender) ? { messagingServiceSid: sender } : { from: prefix + sender };

  async function create(message: MessageRow, address: string, { attempt }: Sending, content: object) {
    const callback = webhookUrl(account);
    const query = new URLSearchParams({ message: message.id, attempt: String(attempt) }).toString();
    const seconds_left = Math.floor((message.expires_at.getTime() - Date.now()) / 1000);
    return account.client.messages
      .create({
        ...from,
        ...content,
        to: prefix + address,
        validityPeriod: Math.min(Math.max(seconds_left, 1), LONGEST_VALIDITY_S),
        ...(callback && { statusCallback: `${callback}?${query}${RETRY_FRAGMENT}` }),
      })
      .then(accepted, refused);
  }

  return {
    name: 'twilio',
    exclusive: () => numberClaim(sender),
    readsReplies: (address) => channel === 'whatsapp' || (!isSenderName(sender) && !NO_TWO_WAY_SMS.test(address)),
    async send(message, address, sending) {
      const { approved, link, needs_link } = sending;
      if (approved) return create(message, address, sending, contentOf(approved.sid, approved.variables));
      const linked = link ? { ...message, text: `${message.text}\n${link}` } : message;
      // Cutting it short could lose an amount or an option.
      if ((needs_link ? linked : message).text.length > LONGEST_BODY) return { status: 'failed', code: 'too_long' };

      // Any other link never costs a message its buttons, or its delivery.
      const has_buttons = channel === 'whatsapp' && fitsButtons(message);
      const outgoing = (has_buttons ? fitsButtons(linked) : linked.text.length <= LONGEST_BODY) ? linked : message;
      const buttons = has_buttons ? await buttonsFor(db, account, outgoing) : undefined;
      const result = await create(message, address, sending, buttons ?? { body: outgoing.text });
      if (!buttons || result.status !== 'failed' || !CONTENT_ERRORS.includes(result.code)) return result;
      // Somebody has deleted our layout in Twilio's console. The next try makes it anew.
      await forgetContent(db, account, buttons.contentSid);
      return sending.attempt === 1 ? { status: 'busy', code: result.code } : result;
    },
  };
}

const CONTENT_ERRORS = ['20404', '21655'];

function accepted({ sid, status, errorCode }: { sid?: string; status: string; errorCode: number | null }): SendResult {
  if (!sid) throw new Error('No clear answer: the reply names no message');
  if (status !== 'failed' && status !== 'undelivered') return { status: 'sent', provider_ref: sid };
  return { status: 'failed', code: String(errorCode ?? status), opted_out: String(errorCode) === OPTED_OUT };
}

function refused(error: unknown): SendResult {
  const { status, code = status } = error as Partial<InstanceType<typeof twilio.RestException>>;
  if (typeof status !== 'number') return unanswered(error);
  return String(code) === OPTED_OUT
    ? { status: 'failed', code: OPTED_OUT, opted_out: true }
    : refusedWith(status, String(code));
}
