import ms, { type StringValue } from 'ms';
import { z } from 'zod';

export const word = z
  .string()
  .trim()
  .regex(/^[!#-&(-~]+$/, 'must be ASCII, without spaces or quotes');

export const secret = word.optional();

export const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http or https URL' });

export const baseUrl = httpUrl.transform((url) => url.replace(/\/+$/, '')).optional();

/** As people copy a number from Twilio's console: with spaces, brackets or the channel in front. */
const sender = (shape: RegExp, error: string) =>
  z
    .string()
    .transform((given) => given.trim().replace(/^whatsapp:\s*/i, ''))
    .transform((given) => (given.startsWith('+') ? given.replaceAll(/[\s().-]/g, '') : given))
    .pipe(z.string().regex(shape, error))
    .optional();

const smsSender = sender(
  /^(\+\d{6,15}|\d{3,8}|MG\w{32}|(?=.*[A-Za-z])[\w &-]{1,11})$/,
  'must be a number with its + and country code, a short code, a sender name or a Messaging Service SID',
);

export const timeoutUpTo = (longest: StringValue) =>
  z
    .string()
    .trim()
    .regex(/^\d+(ms|s)$/, `must be a duration with its unit, such as ${longest}`)
    .transform((text) => ms(text as StringValue))
    .refine((duration) => duration > 0 && duration <= ms(longest), `must be above zero and at most ${longest}`);

export const messagingVariables = {
  TWILIO_ACCOUNT_SID: z
    .string()
    .trim()
    .regex(/^AC\w+$/, "must be the account's SID, which starts with AC")
    .optional()
    .describe('Turns Twilio on, with the token and at least one sender'),
  TWILIO_AUTH_TOKEN: secret.describe('It also checks incoming messages and receipts'),
  TWILIO_API_URL: baseUrl.describe("In place of Twilio's own address"),
  TWILIO_SMS_FROM: smsSender.describe('A number, a short code, a sender name or a Messaging Service SID'),
  TWILIO_FROM: smsSender.describe('Used if `TWILIO_SMS_FROM` is unset'),
  TWILIO_WHATSAPP_FROM: sender(/^\+\d{6,15}$/, 'must be a number with its + and country code').describe(
    'The WhatsApp number',
  ),
  SMTP_URL: z
    .url({ protocol: /^smtps?$/, hostname: /./, error: 'must be a URL such as smtps://user:password@host:465' })
    .optional()
    .describe('`smtps://user:password@host:465`, or `smtp://user:password@host:587?requireTLS=true`'),
  SMTP_FROM: z
    .string()
    .trim()
    .regex(/^([^<>\r\n]*<[^\s<>@]+@[^\s<>@]+>|[^\s<>@]+@[^\s<>@]+)$/, 'must be an address, or Name <address>')
    .optional()
    .describe('Such as `Shop <care@shop.example>`'),
  TELEGRAM_BOT_TOKEN: secret.describe('For the chats that `staff_channels` names'),
  TELEGRAM_API_URL: baseUrl.describe("In place of Telegram's own address"),
  SARVAM_API_KEY: secret.describe('Translates Indian languages that have no template'),
  SARVAM_API_URL: baseUrl.describe("In place of Sarvam's own address"),
  MESSAGE_TIMEOUT: timeoutUpTo('20s')
    .prefault('15s')
    .describe('For one attempt at a message or a webhook; at most `20s`'),
};
export type MessagingVariables = z.output<z.ZodObject<typeof messagingVariables>>;

/** Our locations and a platform's, each given by its id or by the address of its page in the admin. */
export function locationPairs(their_id: RegExp, example: string) {
  const pair = new RegExp(String.raw`^\s*([^=]*[^=\s])\s*=\s*(?:\S*/)?(${their_id.source})\s*$`);
  return z
    .string()
    .transform((given) => given.split(/[,;\n]/).filter((typed) => typed.trim()))
    .transform((pairs) => pairs.map((typed) => pair.exec(typed)?.slice(1)))
    .pipe(z.array(z.tuple([z.string(), z.string()], `must be pairs such as amsterdam=${example}, with commas between`)))
    .refine(
      (pairs) => ([0, 1] as const).every((side) => new Set(pairs.map((ids) => ids[side])).size === pairs.length),
      'must name each location once',
    );
}
