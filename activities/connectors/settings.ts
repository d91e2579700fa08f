import ms, { type StringValue } from 'ms';
import { z } from 'zod';

export const secret = z
  .string()
  .trim()
  .regex(/^[!#-&(-~]+$/, 'must be ASCII, without spaces or quotes')
  .optional();

export const baseUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
  .transform((url) => url.replace(/\/+$/, ''))
  .optional();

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

/** To be spread into the schema of a tenant's settings. */
export const messagingVariables = {
  TWILIO_ACCOUNT_SID: z
    .string()
    .trim()
    .regex(/^AC\w+$/, "must be the account's SID, which starts with AC")
    .optional(),
  TWILIO_AUTH_TOKEN: secret,
  TWILIO_API_URL: baseUrl,
  TWILIO_SMS_FROM: smsSender,
  TWILIO_FROM: smsSender,
  TWILIO_WHATSAPP_FROM: sender(/^\+\d{6,15}$/, 'must be a number with its + and country code'),
  SMTP_URL: z
    .url({ protocol: /^smtps?$/, hostname: /./, error: 'must be a URL such as smtps://user:password@host:465' })
    .optional(),
  SMTP_FROM: z
    .string()
    .trim()
    .regex(/^([^<>\r\n]*<[^\s<>@]+@[^\s<>@]+>|[^\s<>@]+@[^\s<>@]+)$/, 'must be an address, or Name <address>')
    .optional(),
  TELEGRAM_BOT_TOKEN: secret,
  TELEGRAM_API_URL: baseUrl,
  SARVAM_API_KEY: secret,
  SARVAM_API_URL: baseUrl,
  MESSAGE_TIMEOUT: timeoutUpTo('20s').prefault('15s'),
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
