import { z } from 'zod';
import { duration } from '../../../policy/contracts/common.ts';
import { WEBHOOK_TYPES, type WebhookType } from '../../../policy/contracts/webhook-events.ts';
import { durationMs } from '../../../policy/time.ts';
import type { MessagingVariables } from '../settings.ts';

const list = z.string().transform((given) => given.split(/[\s,]+/).filter(Boolean));

const url = z
  .url({ protocol: /^https?$/, error: 'must be an http or https URL', abort: true })
  .refine((given) => !new URL(given).username && !new URL(given).password, 'must hold no user name or password');

const SECRET = 'must be whsec_ and then 24 to 64 bytes in base64, as from: openssl rand -base64 32';
const isSecret = (given: string) =>
  given.startsWith('whsec_') && z.base64().min(32).max(88).safeParse(given.slice('whsec_'.length)).success;
const secrets = list.refine((given) => given.length > 0 && given.every(isSecret), SECRET);

const typesMeant = (pattern: string) =>
  WEBHOOK_TYPES.filter((type) => pattern === '*' || pattern === type || pattern === type.replace(/\..*/, '.*'));
const events = list
  .refine(
    (patterns) => patterns.length > 0 && patterns.every((pattern) => typesMeant(pattern).length > 0),
    'must list event types such as remedy.settled, or families such as picker.*',
  )
  .transform((patterns) => [...new Set(patterns.flatMap(typesMeant))]);

/** An endpoint's id is its number, and the first needs none in its variables' names. */
const PREFIXES = ['WEBHOOK', 'WEBHOOK_2', 'WEBHOOK_3', 'WEBHOOK_4'] as const;

const each = <Name extends string, Schema extends z.ZodType>(name: Name, schema: Schema, meaning: string) =>
  Object.fromEntries(
    PREFIXES.map((prefix, index) => [
      `${prefix}_${name}`,
      schema.optional().describe(index === 0 ? meaning : `The same, for endpoint ${index + 1}`),
    ]),
  ) as Record<`${(typeof PREFIXES)[number]}_${Name}`, z.ZodOptional<Schema>>;

export const webhookVariables = {
  ...each('URL', url, 'Where events are posted. Redirects are not followed'),
  ...each(
    'SECRET',
    secrets,
    'As from `echo whsec_$(openssl rand -base64 32)`. While you rotate it, give both with a space between',
  ),
  ...each('EVENTS', events, 'Types or families, such as `remedy.settled,picker.*`; all if unset'),
  WEBHOOK_RETRIES: list
    .pipe(z.array(duration).max(50))
    .prefault('5s,1m,5m,30m,2h,5h,10h,14h,20h,24h')
    .describe('The wait before each retry'),
};
export type WebhookVariables = z.output<z.ZodObject<typeof webhookVariables>> &
  Pick<MessagingVariables, 'MESSAGE_TIMEOUT'>;

export interface Endpoint {
  id: string;
  url: string;
  /** Each signs every request, so that a receiver can change over at any time. */
  secrets: string[];
  event_types: WebhookType[];
  timeout_ms: number;
  /** The wait before each further attempt. */
  retries_ms: number[];
}

export const webhookEndpoints = (given: WebhookVariables): Endpoint[] =>
  PREFIXES.flatMap((prefix, index) => {
    const [address, keys] = [given[`${prefix}_URL`], given[`${prefix}_SECRET`]];
    if (!address || !keys) return [];
    return {
      id: String(index + 1),
      url: address,
      secrets: keys,
      event_types: given[`${prefix}_EVENTS`] ?? WEBHOOK_TYPES,
      timeout_ms: given.MESSAGE_TIMEOUT,
      retries_ms: given.WEBHOOK_RETRIES.map(durationMs),
    };
  });

/** What is missing of each endpoint that has only some of its variables. */
export const webhookGaps = (given: WebhookVariables) =>
  PREFIXES.flatMap((prefix) => {
    const missing = ([`${prefix}_URL`, `${prefix}_SECRET`] as const).filter((name) => !given[name]);
    const begun = missing.length === 1 || (missing.length === 2 && given[`${prefix}_EVENTS`]);
    return begun ? [{ connector: 'Webhooks', missing }] : [];
  });
