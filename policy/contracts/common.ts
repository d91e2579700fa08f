import { IANAZone } from 'luxon';
import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { fromThousandths, toThousandths } from '../money.ts';
import { durationMs } from '../time.ts';

/** Postgres can store neither a NUL nor half a surrogate pair. */
export const text = (max: number = LIMITS.text_length) =>
  z
    .string()
    .max(max)
    .refine((value) => !value.includes('\0'), 'must not contain a NUL byte')
    .refine((value) => !/\p{Surrogate}/u.test(value), 'must be valid Unicode');

export const name = text(500).min(1);

export const id = text(LIMITS.id_length)
  .min(1)
  .refine((value) => !/\p{Cc}/u.test(value), 'must not contain control characters');

export const keptPhotoIds = z
  .array(id)
  .max(LIMITS.files_per_request)
  .optional()
  .describe('Borderline photos that staff find sharp enough');

export const minor = z.int().min(0).max(LIMITS.amount_minor).describe('Minor units of the currency');

const measure = z
  .number()
  .refine((value) => fromThousandths(toThousandths(value)) === value, 'may have at most three decimals');

export const stockLevel = measure.min(0).max(LIMITS.qty * 1000);

export const qty = measure.positive().max(LIMITS.qty);

const inOurEra = (value: string) => value >= '1970' && value < '2200';
export const instant = z.iso.datetime({ offset: true, abort: true }).refine(inOurEra, 'must lie between 1970 and 2199');
export const date = z.iso.date({ abort: true }).refine(inOurEra, 'must lie between 1970 and 2199');

export const duration = z
  .string()
  .regex(/^[1-9]\d{0,5}(ms|s|m|h|d)$/, {
    message: 'must be a duration such as "90s", "15m", "48h" or "7d"',
    abort: true,
  })
  .refine((value) => durationMs(value) <= durationMs('365d'), 'must be at most 365d');

export const currency = z.string().regex(/^[A-Z]{3}$/, 'must be an ISO 4217 code such as EUR');
export const timeZone = text(64).refine(
  (zone) => IANAZone.isValidZone(zone),
  'must be a time zone such as Europe/Amsterdam',
);
export const language = z
  .string()
  .regex(/^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2})?$/i, 'must be a language tag such as nl or en-IN');

export const email = text(320)
  .trim()
  .regex(/^[^\s@,;<>"]+@[^\s@,;<>"]+$/, 'must be one email address');
export const phone = text(40).regex(/\d/, 'must be a phone number');
export const cardLastFour = z.string().regex(/^\d{4}$/, 'must be four digits');

export const address = z.object({
  line1: name,
  line2: text(500).nullish(),
  city: name,
  region: text(100).nullish(),
  postal_code: text(20),
  country: text(100).min(1),
});

export type Address = z.infer<typeof address>;

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(LIMITS.page_size).default(100),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, 'must be a next_cursor from an earlier page')
    .optional(),
});
export type PageQuery = z.infer<typeof pageQuery>;

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next_cursor: z.string().nullable() });
export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export const problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    errors: z.array(z.object({ field: z.string(), cause: z.string() })),
  })
  .describe('An RFC 9457 problem document');
