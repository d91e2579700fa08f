import { webhookGaps } from '../../connectors/outgoing-webhooks/settings.ts';
import type { ConnectorVariables } from '../../connectors/variables.ts';
import { PLATFORMS } from '../setup/platforms.ts';

export interface Gap {
  connector: string;
  missing: string[];
}

export const TWILIO_SENDER = 'TWILIO_SMS_FROM or TWILIO_WHATSAPP_FROM';

/** The connectors that are off because only some of their variables are set. */
export function gapsIn(given: ConnectorVariables): Gap[] {
  const { TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN, SMTP_URL, SMTP_FROM, TELEGRAM_BOT_TOKEN, SARVAM_API_KEY } = given;
  const { EASYPOST_API_KEY, MCP_URL, STRIPE_SECRET_KEY, RAZORPAY_KEY_ID, RAZORPAY_KEY_SECRET } = given;
  const from = given.TWILIO_SMS_FROM ?? given.TWILIO_FROM ?? given.TWILIO_WHATSAPP_FROM;
  const slack_extras = given.SLACK_SIGNING_SECRET ?? given.SLACK_APP_TOKEN ?? given.SLACK_CHANNEL;
  const gap = (connector: string, needed: Record<string, string | undefined>, optional?: string): Gap[] => {
    const missing = Object.keys(needed).filter((name) => !needed[name]);
    return missing.length > 0 && (optional || Object.values(needed).some(Boolean)) ? [{ connector, missing }] : [];
  };
  return [
    ...gap('Twilio', { TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN, [TWILIO_SENDER]: from }, given.TWILIO_API_URL),
    ...gap('Slack', { SLACK_BOT_TOKEN: given.SLACK_BOT_TOKEN }, slack_extras),
    ...gap('Email', { SMTP_URL, SMTP_FROM }),
    ...gap('Telegram', { TELEGRAM_BOT_TOKEN }, given.TELEGRAM_API_URL),
    ...gap('Sarvam', { SARVAM_API_KEY }, given.SARVAM_API_URL),
    ...gap('Stripe', { STRIPE_SECRET_KEY }, given.STRIPE_WEBHOOK_SECRET ?? given.STRIPE_API_URL),
    ...gap(
      'Razorpay',
      { RAZORPAY_KEY_ID, RAZORPAY_KEY_SECRET },
      given.RAZORPAY_WEBHOOK_SECRET ?? given.RAZORPAY_API_URL,
    ),
    ...gap('EasyPost', { EASYPOST_API_KEY }, given.EASYPOST_WEBHOOK_SECRET ?? given.EASYPOST_API_URL),
    ...gap('MCP', { MCP_URL }, given.MCP_TOKEN ?? given.MCP_PAYS[0]),
    ...gap('Sign-on', {
      OIDC_ISSUER: given.OIDC_ISSUER,
      OIDC_CLIENT_ID: given.OIDC_CLIENT_ID,
      OIDC_CLIENT_SECRET: given.OIDC_CLIENT_SECRET,
    }),
    ...PLATFORMS.flatMap((platform) => gap(platform.title, platform.needs(given))),
    ...webhookGaps(given),
  ];
}
