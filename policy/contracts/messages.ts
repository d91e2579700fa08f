import { z } from 'zod';
import { duration, id, language, pageQuery, text } from './common.ts';
import { staffChannels } from './retail.ts';

export const customerChannel = z.enum(['whatsapp', 'sms', 'email']);
export type CustomerChannel = z.infer<typeof customerChannel>;
export type PhoneChannel = Exclude<CustomerChannel, 'email'>;

const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'must be a time such as "21:00"');

const quietHours = z
  .strictObject({ from: timeOfDay, to: timeOfDay })
  .refine(({ from, to }) => from !== to, { path: ['to'], message: 'must differ from `from`' });
export type QuietHours = z.infer<typeof quietHours>;

const whatsappTemplate = z.strictObject({
  sid: z.string().regex(/^HX[0-9a-f]{32}$/i, 'must be a Content SID: HX and 32 hexadecimal digits'),
  variables: z
    .array(id)
    .max(20)
    .default([])
    .describe('The placeholders that fill {{1}}, {{2}} and so on; `text` is the whole message, and `link` its page'),
});

const unpromptedHandling = z.enum(['staff', 'conversation', 'issue']);
export type UnpromptedHandling = z.infer<typeof unpromptedHandling>;

export const messagesPolicy = z.strictObject({
  default_language: language.default('en').describe('For a customer whose language is not known'),
  channels: z.array(customerChannel).min(1).default(['sms', 'email']).describe('Tried in this order'),
  rate: z
    .strictObject({ limit: z.int().min(1).default(60), per: duration.default('1h') })
    .prefault({})
    .describe('At most `limit` messages to one recipient `per` period'),
  expire_after: duration.default('72h').describe('A message still unsent by then goes to staff instead'),
  quiet_hours: quietHours
    .optional()
    .describe(
      "`from` and `to`, in the location's zone. Only urgent messages, and answers to someone who wrote in the last 30 minutes, reach a customer then",
    ),
  whatsapp_templates: z
    .record(language, z.record(id, whatsappTemplate))
    .default({})
    .describe('Approved templates by language, then by message; `default` serves any message'),
  staff_channels: staffChannels
    .optional()
    .describe('By role, for work without a location or where it names no channel, such as `admin: { email: … }`'),
  unprompted: unpromptedHandling.default('staff').describe('What becomes of a message that answers no question'),
});

const inboxStatus = z
  .enum(['new', 'routed', 'asked_which', 'opted_out', 'opted_in', 'for_staff', 'handled'])
  .describe('`for_staff` answers no question and waits for a person');
export type InboxStatus = z.infer<typeof inboxStatus>;

export const inboxFilter = pageQuery.extend({ status: inboxStatus.optional() });
export type InboxFilter = z.infer<typeof inboxFilter>;

export const inboxView = z.object({
  id: z.string(),
  status: inboxStatus,
  channel: z.string(),
  from: z.string(),
  subject: z.string().nullable().describe('Of an email'),
  customer_ids: z.array(z.string()).describe('Everyone on file with this number or address'),
  text: z.string(),
  english: z.string().nullable().describe('A machine translation'),
  file_ids: z.array(z.string()),
  media_problems: z.array(z.string()).describe('Why an attachment was not kept'),
  case_id: z.string().nullable(),
  handled_by: z.string().nullable(),
  received_at: z.string(),
  answer: z.object({ text: z.string(), status: z.string(), channel: z.string().nullable() }).nullable(),
});
export type InboxView = z.infer<typeof inboxView>;

export const inboxHandling = z.object({
  text: text(1500).trim().min(1).optional().describe('Sent to the customer; leave it out to send nothing'),
  language: language.default('en').describe('The language of `text`'),
});
export type InboxHandling = z.infer<typeof inboxHandling>;
