import type { z } from 'zod';
import { easyPostVariables } from './easypost/settings.ts';
import { paymentVariables } from './gateways/settings.ts';
import { imapVariables } from './imap/settings.ts';
import { mcpVariables } from './mcp/settings.ts';
import { oidcVariables } from './oidc/index.ts';
import { webhookVariables } from './outgoing-webhooks/settings.ts';
import { printerVariables } from './printer/index.ts';
import { messagingVariables } from './settings.ts';
import { shopVariables } from './shop.ts';
import { slackVariables } from './slack/settings.ts';

/** Every connector's part of a tenant's settings. */
export const connectorVariables = {
  ...slackVariables,
  ...messagingVariables,
  ...imapVariables,
  ...printerVariables,
  ...oidcVariables,
  ...webhookVariables,
  ...easyPostVariables,
  ...shopVariables,
  ...mcpVariables,
  ...paymentVariables,
};
export type ConnectorVariables = z.output<z.ZodObject<typeof connectorVariables>>;

export interface ConnectorSettings {
  /** Read at each use, because its default is known only once the API listens. */
  PUBLIC_URL?: string;
  ofTenant(tenant_id: string): ConnectorVariables;
}
