import { z } from 'zod';
import { email, id, minor, name } from './common.ts';

export const role = z.enum(['admin', 'integration', 'associate', 'supervisor', 'specialist', 'purchasing', 'finance']);
export type Role = z.infer<typeof role>;

export const staffInput = z.object({
  role,
  name: name.nullish(),
  email: email.nullish().describe('With which they sign in by single sign-on; kept if absent'),
  slack_user_id: id.nullish(),
  location_ids: z.array(id).max(1000).nullish().describe('Every location if absent'),
  limit_minor: minor.nullish().describe('The most that this person may approve; no limit if absent'),
  deputy_id: id.nullish(),
});
export type StaffInput = z.infer<typeof staffInput>;

export const staffView = z.object({ id: z.string(), ...staffInput.shape });

export const staffRecord = staffView.extend({ version: z.string().describe('Changes whenever the rest does') });

export const listedStaff = staffRecord.extend({
  sign_in: z.array(z.enum(['password', 'single_sign_on', 'invitation'])).describe('The ways in that they have'),
});
export type ListedStaff = z.infer<typeof listedStaff>;

export const staffEdit = staffInput.extend({
  version: id
    .nullish()
    .describe('That of the record that was edited, or null for someone new; a 409 if it is not so now'),
});
export type StaffEdit = z.infer<typeof staffEdit>;

export interface Staff extends StaffInput {
  tenant_id: string;
  id: string;
  /** Set while their key is used through MCP, where a model chooses what to ask. */
  is_agent?: boolean;
}
