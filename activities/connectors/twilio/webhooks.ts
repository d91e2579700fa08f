import type { IncomingHttpHeaders } from 'node:http';
import { getSignatureAlgorithm, validateRequest } from 'twilio/lib/webhooks/webhooks.js';
import { z } from 'zod';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { LIMITS } from '../../../policy/limits.ts';
import type { ConsentChange } from '../../../policy/messages/opt-out.ts';
import { Refusal } from '../../../policy/refusal.ts';
import type { DeliveryOutcome, InboxRow } from '../capabilities/message.ts';
import { numberClaim, OPTED_OUT, type TwilioAccount } from './account.ts';

export interface Receipt {
  provider_ref: string;
  /** From the callback's address, which we wrote. */
  attempt?: { message_id: string; number: number };
  outcome: DeliveryOutcome;
}

export interface Inbound extends Pick<
  InboxRow,
  'channel' | 'sender' | 'text' | 'media_urls' | 'replies_to' | 'button'
> {
  provider_ref: string;
  /** The claim on the number that was written to. */
  to: string;
  /** Set if Twilio took the text for one of the account's own keywords. */
  consent: ConsentChange | null;
}

export interface WebhookRequest {
  /** The path and query, as they arrived. */
  url: string;
  headers: IncomingHttpHeaders;
  form: Record<string, unknown>;
}

const STATUSES = new Map<string, DeliveryOutcome['status']>([
  ...['accepted', 'queued', 'sending', 'sent'].map((status) => [status, 'sent'] as const),
  ...['delivered', 'read'].map((status) => [status, 'delivered'] as const),
  ...['undelivered', 'failed', 'canceled'].map((status) => [status, 'failed'] as const),
]);

const storable = z.string().transform((value) => value.replaceAll('\0', '').slice(0, LIMITS.text_length * 2));
const given = storable.optional().transform((value) => value || undefined);
const common = z.object({ MessageSid: z.string().regex(/^[\w-]{1,64}$/, 'must be a message SID') });
const receiptForm = common.extend({ MessageStatus: given, SmsStatus: given, ErrorCode: given });
const inboundForm = common.extend({
  From: storable.pipe(z.string().min(1).max(200)),
  To: given,
  Body: given,
  ButtonPayload: given,
  ButtonText: given,
  ListId: given,
  ListTitle: given,
  OriginalRepliedMessageSid: given,
  OptOutType: given,
});

/** Refuses a request that Twilio did not sign. Null for a status that says nothing about delivery. */
export function readWebhook(
  account: TwilioAccount,
  { url, headers, form }: WebhookRequest,
): { receipt: Receipt } | { inbound: Inbound } | null {
  const signature = String(headers['x-twilio-signature'] ?? '');
  const algorithm = getSignatureAlgorithm(String(headers['x-twilio-webhooks-signature-settings'] ?? ''));
  const address = new URL(`${account.publicUrl()}${url}`);
  if (!validateRequest(account.auth_token, signature, `${account.publicUrl()}${url}`, form, algorithm)) {
    throw new Refusal('unauthenticated', 'The signature is wrong. Check TWILIO_AUTH_TOKEN and PUBLIC_URL');
  }

  const { MessageSid: provider_ref, MessageStatus, SmsStatus, ErrorCode: code } = parseOrRefuse(receiptForm, form);
  const reported = MessageStatus ?? SmsStatus ?? 'received';
  if (reported === 'received' || reported === 'receiving') return { inbound: readInbound(form) };

  const status = STATUSES.get(reported);
  if (!status) return null;
  const [message_id, number] = [address.searchParams.get('message'), address.searchParams.get('attempt') ?? ''];
  const attempt = message_id && /^\d{1,6}$/.test(number) ? { message_id, number: Number(number) } : undefined;
  return { receipt: { provider_ref, attempt, outcome: { status, provider_ref, code, opted_out: code === OPTED_OUT } } };
}

function readInbound(form: WebhookRequest['form']): Inbound {
  const fields = parseOrRefuse(inboundForm, form);
  const number = (address = '') => address.replace(/^whatsapp:/, '');
  const media = Array.from({ length: LIMITS.files_per_request }, (_, index) => form[`MediaUrl${index}`]);
  const keyword = fields.OptOutType === 'STOP' || fields.OptOutType === 'START';
  return {
    provider_ref: fields.MessageSid,
    channel: fields.From.startsWith('whatsapp:') ? 'whatsapp' : 'sms',
    sender: number(fields.From),
    to: numberClaim(number(fields.To)),
    text: fields.ButtonText ?? fields.ListTitle ?? fields.Body ?? '',
    button: fields.ButtonPayload ?? fields.ListId ?? null,
    replies_to: fields.OriginalRepliedMessageSid ?? null,
    media_urls: media.flatMap((url) => given.safeParse(url).data ?? []),
    consent: keyword ? { opted_out: fields.OptOutType === 'STOP', may_say_more: false } : null,
  };
}
