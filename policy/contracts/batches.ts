import { z } from 'zod';
import { id, pageQuery } from './common.ts';

const timeOfDay = z
  .string()
  .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'must be a time of day such as "02:00"')
  .describe("On the location's own clock");

/** A schedule's time in the policy. A merge patch cannot store a null, so "off" is a word. */
export const dailyAt = z.union([timeOfDay, z.literal('off')], 'must be a time of day such as "02:00", or "off"');

export const entryFilter = pageQuery.extend({ status: id.optional(), approval_id: id.optional() });
export type EntryFilter = z.infer<typeof entryFilter>;

export const entryView = z
  .looseObject({ entry_id: z.string(), status: z.string(), approval_id: z.string().nullable() })
  .describe("With the fields of its case's kind");
export type EntryView = z.infer<typeof entryView>;
