import type { SlackSettings } from '../../activities/connectors/slack/settings.ts';
import { tenantIds } from '../../activities/core/tenants/policies.ts';
import type { Services } from '../services.ts';

/** Tenants by id, each with its Slack settings. */
export type Workspaces = Map<string, SlackSettings>;

export async function workspacesWhere(
  { db, connectors }: Services,
  fits: (settings: SlackSettings) => boolean,
): Promise<Workspaces> {
  const found: Workspaces = new Map();
  for (const tenant_id of await tenantIds(db)) {
    const settings = connectors.slack.settingsOf(tenant_id);
    if (settings && fits(settings)) found.set(tenant_id, settings);
  }
  return found;
}
