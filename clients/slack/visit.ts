import type { WebClient } from '@slack/web-api';
import { isSlackUrl, webClient } from '../../activities/connectors/slack/api.ts';
import { AS_WRITTEN, content, paragraph } from '../../activities/connectors/slack/blocks.ts';
import type { SlackSettings } from '../../activities/connectors/slack/settings.ts';
import type { ApprovalRow } from '../../activities/core/cases/approval-rows.ts';
import { findApprovalAmong, staffOfSlackUser } from '../../activities/services/slack/lookups.ts';
import { whyMayNotDecide } from '../../policy/approvals/who-decides.ts';
import type { Staff } from '../../policy/contracts/staff.ts';
import { forbidden, Refusal } from '../../policy/refusal.ts';
import { requirePermission } from '../../policy/staff/permissions.ts';
import type { Services } from '../services.ts';
import type { Workspaces } from './workspaces.ts';

/** One verified request from one Slack user. */
export class Visit {
  readonly services: Services;
  readonly user: string;
  private workspaces: Workspaces;

  constructor(services: Services, workspaces: Workspaces, user: string) {
    this.services = services;
    this.workspaces = workspaces;
    this.user = user;
  }

  /** Who this is, in each tenant that the request may speak for. */
  staff(): Promise<Staff[]> {
    return staffOfSlackUser(this.services.db, [...this.workspaces.keys()], this.user);
  }

  get stranger(): string {
    return `You are not known to Makegood as staff here. An admin can link your Slack id, ${this.user}, to your staff record`;
  }

  /** Refuses unless this person may decide that approval. Their limit is held against what they then choose. */
  async approverOf(approval_id: string): Promise<{ staff: Staff; approval: ApprovalRow }> {
    const approval = await findApprovalAmong(this.services.db, [...this.workspaces.keys()], approval_id);
    if (!approval) throw new Refusal('not_found', 'This workspace has no such request');
    this.speakFor(approval.tenant_id);

    const staff = (await this.staff()).find(({ tenant_id }) => tenant_id === approval.tenant_id);
    if (!staff) throw forbidden(this.stranger);
    const why_not = whyMayNotDecide(staff, approval);
    if (why_not) throw forbidden(why_not);
    requirePermission(staff, 'decide');
    return { staff, approval };
  }

  /** Answers with this tenant's bot from here on. */
  speakFor(tenant_id: string): void {
    const settings = this.workspaces.get(tenant_id);
    if (settings) this.workspaces = new Map([[tenant_id, settings], ...this.workspaces]);
  }

  get client(): WebClient {
    return webClient(this.settings);
  }

  /** Where they clicked if possible, else by direct message. */
  async tellPrivately(text: string, { response_url, channel }: { response_url?: string; channel?: { id: string } }) {
    const { settings, client, user } = this;
    const reply = content(text, [paragraph(text)]);
    if (response_url && isSlackUrl(response_url, settings)) {
      const response = await fetch(response_url, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ response_type: 'ephemeral', replace_original: false, ...reply }),
        redirect: 'error',
        signal: AbortSignal.timeout(settings.timeout_ms),
      }).catch(() => undefined);
      await response?.body?.cancel();
      if (response?.ok) return;
    }
    const direct = () => client.chat.postMessage({ channel: user, ...reply, ...AS_WRITTEN });
    await (channel ? client.chat.postEphemeral({ channel: channel.id, user, ...reply }).catch(direct) : direct());
  }

  private get settings(): SlackSettings {
    const [settings] = this.workspaces.values();
    if (!settings) throw new Error('The request speaks for no tenant');
    return settings;
  }
}
