import { z } from 'zod';
import { duration } from '../../../policy/contracts/common.ts';
import { durationMs } from '../../../policy/time.ts';
import { word } from '../settings.ts';

export const slackVariables = {
  SLACK_BOT_TOKEN: word.optional().describe('Turns Slack on'),
  SLACK_SIGNING_SECRET: word
    .optional()
    .describe(
      'Takes clicks at `/slack/events`. A tenant with its own secret or app token inherits neither of the shared ones',
    ),
  SLACK_APP_TOKEN: word.optional().describe('Takes clicks by Socket Mode'),
  SLACK_CHANNEL: z
    .string()
    .trim()
    .optional()
    .describe('Where a message goes if no channel is named for it, or the bot cannot post there'),
  SLACK_API_URL: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
    .default('https://slack.com/api/')
    .describe('Replies go only to this host and its `hooks.` host'),
  SLACK_TIMEOUT: duration
    .transform(durationMs)
    .refine((timeout_ms) => timeout_ms <= 10_000, 'must be at most 10s')
    .prefault('8s')
    .describe('For one call; at most `10s`'),
};
export type SlackVariables = z.output<z.ZodObject<typeof slackVariables>>;

export interface SlackSettings {
  bot_token: string;
  signing_secret: string | undefined;
  app_token: string | undefined;
  channel: string | undefined;
  api_url: string;
  timeout_ms: number;
}

/**
 * `own` is the tenant's variables laid over the `shared` ones. The signing secret and the app token each let an app
 * speak for the tenant, so a tenant that has either of its own inherits neither.
 */
export function slackSettings(own: SlackVariables, shared: SlackVariables): SlackSettings | undefined {
  if (!own.SLACK_BOT_TOKEN) return undefined;
  const own_secret = own.SLACK_SIGNING_SECRET !== shared.SLACK_SIGNING_SECRET;
  const own_app_token = own.SLACK_APP_TOKEN !== shared.SLACK_APP_TOKEN;
  return {
    bot_token: own.SLACK_BOT_TOKEN,
    signing_secret: own_app_token && !own_secret ? undefined : own.SLACK_SIGNING_SECRET,
    app_token: own_secret && !own_app_token ? undefined : own.SLACK_APP_TOKEN,
    channel: own.SLACK_CHANNEL,
    api_url: own.SLACK_API_URL,
    timeout_ms: own.SLACK_TIMEOUT,
  };
}
