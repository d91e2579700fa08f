import type { WebClient } from '@slack/web-api';
import type { Finding } from '../../../policy/finding.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { fault, ok } from '../../connectors/findings.ts';
import { troubleOf, webClient } from '../../connectors/slack/api.ts';
import { slackSettings, type SlackSettings, type SlackVariables } from '../../connectors/slack/settings.ts';
import { claimantOf } from '../../core/outbox/bound-addresses.ts';
import { namedAddresses } from '../../core/outbox/staff-addresses.ts';
import type { Db } from '../../db/database.ts';
import { hasSlackApprover } from '../slack/lookups.ts';
import { channelClaim } from '../slack/poster.ts';

export const BOT_SCOPES = ['chat:write', 'commands', 'files:write', 'channels:read', 'groups:read'];

/** Posts nothing. Empty if Slack is not set up for this tenant at all. */
export async function checkSlack(
  db: Db,
  tenant: Pick<Tenant, 'id' | 'demo'>,
  own: SlackVariables,
  shared: SlackVariables,
): Promise<Finding[]> {
  const settings = slackSettings(own, shared);
  if (!settings) {
    const half_set = own.SLACK_SIGNING_SECRET ?? own.SLACK_APP_TOKEN ?? own.SLACK_CHANNEL;
    return half_set ? [fault('Slack is off, because it has no bot token', FIX_TOKEN)] : [];
  }
  const client = webClient(settings);
  const token = await checkToken(client);
  if (token[0]?.status !== 'ok') return token;

  const channels = [
    ...new Set([...(settings.channel ? [settings.channel] : []), ...(await namedAddresses(db, tenant.id, 'slack'))]),
  ];
  const findings = [...token, await checkClicks(client, settings)];
  if (channels.length === 0) {
    findings.push(fault('No Slack channel is named', "Set SLACK_CHANNEL, or a location's staff_channels."));
  }
  for (const channel of channels) {
    const owner = tenant.demo ? undefined : await claimantOf(db, channelClaim(settings, channel));
    findings.push(
      owner && owner !== tenant.id
        ? fault(`Channel ${channel} serves another tenant`, `Give ${tenant.id} a channel of its own.`)
        : await checkChannel(client, channel),
    );
  }
  if (!(await hasSlackApprover(db, tenant.id))) {
    const fix = "Set each approver's slack_user_id with PUT /v1/staff/{id}.";
    findings.push(fault('Nobody who decides approvals has a Slack id, so every click would be refused', fix));
  }
  return findings;
}

const FIX_TOKEN = 'Set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…) under OAuth & Permissions.';

async function checkToken(client: WebClient): Promise<Finding[]> {
  try {
    const { team, response_metadata } = await client.auth.test();
    const missing = BOT_SCOPES.filter((scope) => response_metadata?.scopes?.includes(scope) === false);
    const fix = 'Add them under OAuth & Permissions, and install the app again.';
    return [
      ok(`The bot token works${team ? ` in ${team}` : ''}`),
      ...(missing.length > 0 ? [fault(`The bot lacks the scopes ${missing.join(', ')}`, fix)] : []),
    ];
  } catch (error) {
    const { status, code } = troubleOf(error);
    return status === 'busy' || code.startsWith('http_')
      ? [fault(`Slack does not answer (${code})`, 'Check SLACK_API_URL, and that this machine can reach it.')]
      : [fault(`Slack refuses the bot token (${code})`, FIX_TOKEN)];
  }
}

async function checkClicks(client: WebClient, { app_token, signing_secret }: SlackSettings): Promise<Finding> {
  if (app_token) {
    return client.apps.connections.open({ token: app_token }).then(
      () => ok('Clicks arrive by Socket Mode'),
      (error: unknown) =>
        fault(
          `Socket Mode cannot connect (${troubleOf(error).code})`,
          'Set SLACK_APP_TOKEN to an app-level token (xapp-…) with the scope connections:write.',
        ),
    );
  }
  return signing_secret
    ? ok('Clicks are taken at /slack/events; only a real one can prove the signing secret')
    : fault('Cards are posted, but their buttons cannot work', 'Set SLACK_APP_TOKEN or SLACK_SIGNING_SECRET.');
}

async function checkChannel(client: WebClient, channel: string): Promise<Finding> {
  const invite = 'Type /invite @Makegood in that channel.';
  try {
    const { channel: info } = await client.conversations.info({ channel });
    if (info?.is_archived) return fault(`Channel ${channel} is archived`, 'Unarchive it, or name another.');
    return info?.is_member ? ok(`The bot is in ${channel}`) : fault(`The bot is not in ${channel}`, invite);
  } catch (error) {
    const fix = `Name the channel by its id (C…), from the foot of its About tab. ${invite}`;
    return fault(`The bot cannot see ${channel} (${troubleOf(error).code})`, fix);
  }
}
