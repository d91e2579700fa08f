import { z } from 'zod';
import { email, id, phone } from './common.ts';
import { staffAudience } from './retail.ts';
import { connectorHealth } from './settings.ts';

export const setupStep = z.object({
  id: z.enum([
    'shop',
    'locations',
    'products',
    'orders',
    'staff',
    'policy',
    'customers',
    'alerts',
    'payments',
    'others',
    'first_refund',
  ]),
  done: z.boolean(),
  findings: connectorHealth.shape.findings,
});
export type SetupStep = z.infer<typeof setupStep>;

const customerChannel = z.enum(['email', 'sms', 'whatsapp']);
const staffChannel = z.enum(['slack', 'telegram', 'email']);

export const gettingStarted = z.object({
  steps: z.array(setupStep),
  customer_channels: z.array(customerChannel).describe('Those that are set up'),
  staff_channels: z.array(staffChannel),
});
export type GettingStarted = z.infer<typeof gettingStarted>;

export const testMessageInput = z.discriminatedUnion('audience', [
  z.object({
    test_id: id,
    audience: z.literal('customer'),
    channel: customerChannel,
    email: email.optional(),
    phone: phone.optional(),
  }),
  z.object({
    test_id: id,
    audience: z.literal('staff'),
    channel: staffChannel,
    role: staffAudience.default('supervisor'),
    location_id: id.nullish(),
  }),
]);
export type TestMessageInput = z.infer<typeof testMessageInput>;

export const testMessageView = z.object({
  id: z.string(),
  status: z.string(),
  attempts: z.array(z.object({ channel: z.string(), status: z.string(), code: z.string().nullable() })),
});
export type TestMessageView = z.infer<typeof testMessageView>;

export const printerView = z.object({ location_id: z.string(), answers: z.boolean() });
export type PrinterView = z.infer<typeof printerView>;

const namesById = z.record(z.string(), z.string());
export const namesView = z.object({ staff: namesById, suppliers: namesById });
export type NamesView = z.infer<typeof namesView>;

export const approverFilter = z.object({ location_id: id.optional() });
export const approversView = z.object({
  roles: z.array(z.string()).describe('Each that at least one such colleague has'),
});
export type ApproversView = z.infer<typeof approversView>;

export const demoTour = z.object({
  temporal_url: z.string(),
  sales: z.array(
    z.object({
      number: z.string(),
      location_id: z.string(),
      email: z.string(),
      try: z.string(),
      is_online: z.boolean(),
    }),
  ),
});
export type DemoTour = z.infer<typeof demoTour>;

export const demoMail = z.object({
  id: z.string(),
  at: z.string(),
  channel: z.string().nullable(),
  to: z.string(),
  subject: z.string().nullable(),
  text: z.string(),
  file_ids: z.array(z.string()),
  customer_url: z.string().nullable(),
});
export type DemoMail = z.infer<typeof demoMail>;
