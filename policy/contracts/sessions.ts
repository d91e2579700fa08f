import { z } from 'zod';
import { id, text } from './common.ts';
import { role, staffView } from './staff.ts';

const token = text(100).min(1);

export const signInInput = z.object({ tenant_id: id, staff_id: id, password: text(200).min(1) });
export type SignInInput = z.infer<typeof signInInput>;

export const acceptInvitationInput = z.object({
  token,
  password: text(200).min(12, 'must have at least 12 characters'),
});
export type AcceptInvitationInput = z.infer<typeof acceptInvitationInput>;

export const demoLinkInput = z.object({ token });
export const demoSwitchInput = z.object({ tenant_id: id, role });

export const invitationView = z.object({ url: z.string(), expires_at: z.string() });
export type InvitationView = z.infer<typeof invitationView>;

export const sessionView = z.object({
  staff: staffView,
  permissions: z.array(z.string()),
  tenant: z.object({
    id: z.string(),
    name: z.string(),
    currency: z.string(),
    locale: z.string(),
    time_zone: z.string(),
    demo: z.boolean().describe('A demo tenant pays cards and UPI through the sandbox'),
    offline_model: z.boolean(),
    is_new: z.boolean().describe('It has had no case yet'),
  }),
  csrf_token: z.string().nullable().describe('With a session cookie, send it as `x-csrf-token` on anything but a GET'),
  demo_tenants: z.array(z.string()).describe('Those that a session from the demo link may switch to'),
});
export type SessionView = z.infer<typeof sessionView>;

export const keyView = z.object({
  id: z.string(),
  staff_id: z.string(),
  created_at: z.string(),
  revoked_at: z.string().nullable(),
});
export type KeyView = z.infer<typeof keyView>;
