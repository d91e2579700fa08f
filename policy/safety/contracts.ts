import { z } from 'zod';
import { duration } from '../contracts/common.ts';
import { HARMS } from './harm.ts';

export const safetyPolicy = z.strictObject({
  role: z
    .enum(['supervisor', 'specialist', 'purchasing', 'admin'])
    .default('supervisor')
    .describe('Who is alerted to a safety report'),
  escalate_every: duration
    .default('10m')
    .describe('Until someone takes it, their deputies and the admins are alerted this often'),
});

export const harm = z.enum([...HARMS, 'other_harm']);

/** `source_id` is an issue's entry id, a case's id or an incoming text's. */
export const safetyReportRequest = z.object({
  source: z.enum(['issue', 'case', 'text']),
  source_id: z.string(),
  text: z.string(),
});
export type SafetyReportRequest = z.infer<typeof safetyReportRequest>;

export const safetyReportState = z.object({
  harm,
  recognised_by: z.string().describe('`rules`, `staff` or a model'),
  skus: z.array(z.string()).describe('The goods that it names, or else all of its order'),
  names: z.array(z.string()).describe('Of those goods'),
  alerts: z.int(),
  taken_by: z.string().nullable(),
  taken_at: z.string().nullable(),
  finding: z.string().nullable(),
});
export type SafetyReportState = z.infer<typeof safetyReportState>;

const caseLink = z.object({
  id: z.string(),
  reference: z.string(),
  opened_at: z.string(),
  outcome: z.string().nullable(),
});

export const safetyReportView = z.object({
  text: z.string(),
  said_since: z.array(z.object({ text: z.string(), at: z.string() })).describe('Where they reported it; the latest 20'),
  photo_file_ids: z.array(z.string()),
  source_case_id: z.string().nullable(),
  customer: z
    .object({
      id: z.string().nullable(),
      name: z.string().nullable(),
      email: z.string().nullable(),
      phone: z.string().nullable(),
    })
    .describe('As far as they are known by now'),
  answers: z
    .array(z.object({ text: z.string(), at: z.string() }))
    .describe('What they were told where they reported it'),
  recent_orders: z
    .array(
      z.object({
        id: z.string(),
        placed_at: z.string(),
        goods: z.array(z.object({ sku: z.string(), name: z.string() })),
      }),
    )
    .describe("The customer's latest, where it is not known which order it was"),
  products: z.array(
    z.object({
      sku: z.string(),
      name: z.string(),
      batch_id: z.string().nullable(),
      supplier_id: z.string().nullable(),
      other_reports: z
        .array(caseLink.extend({ harm, text: z.string(), same_lot: z.boolean() }))
        .describe('The latest 20'),
      complaints: z.int().describe('Of any kind about this product, in the last 30 days'),
      recalls: z.array(caseLink),
    }),
  ),
});
export type SafetyReportView = z.infer<typeof safetyReportView>;
