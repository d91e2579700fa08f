import type { Tenant } from '../../../policy/tenant.ts';
import type { Transport } from '../capabilities/messaging.ts';
import type { SlackSettings } from './settings.ts';

export interface SlackConnector {
  /** Undefined for a tenant without Slack. */
  settingsOf(tenant_id: string): SlackSettings | undefined;
  transport(tenant: Tenant): Transport | undefined;
  links: CaseLinks;
}

/** Where a case can be looked at. */
export interface CaseLinks {
  page(case_id: string): string;
  temporal(case_id: string): string;
}
