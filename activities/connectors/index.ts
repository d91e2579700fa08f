import type { Tenant } from '../../policy/tenant.ts';
import type { Carrier } from './capabilities/carrier.ts';
import type { Translator, Transports } from './capabilities/messaging.ts';
import type { PaymentProvider } from './capabilities/payments.ts';
import type { EasyPost } from './easypost/api.ts';
import type { Mailbox } from './imap/settings.ts';
import type { IdentityProvider } from './oidc/index.ts';
import type { Endpoint } from './outgoing-webhooks/settings.ts';
import type { LabelPrinter } from './printer/index.ts';
import type { ShopVariables } from './shop.ts';
import type { SlackConnector } from './slack/index.ts';
import type { TwilioAccount } from './twilio/account.ts';

/** Which outside system serves a tenant, for each capability. */
export interface Connectors {
  /** In the order in which `providerFor` offers them a tender: the shop's own system, then gateways, then the sandbox. */
  payments(tenant: Tenant): PaymentProvider[];
  transports(tenant: Tenant): Transports;
  /** With none, a customer gets the template as it is. */
  translator(tenant: Tenant): Translator | undefined;
  mailbox(tenant_id: string): Mailbox | undefined;
  twilio(tenant: Tenant): TwilioAccount | undefined;
  /** With none, staff arrange a return's postage, and tracking is what the order says. */
  carrier(tenant: Tenant): Carrier | undefined;
  easypost(tenant: Tenant): EasyPost | undefined;
  /** For the commerce platforms, which are put together above this layer. */
  settingsOf(tenant_id: string): ShopVariables;
  slack: SlackConnector;
  identityProvider(tenant_id: string): IdentityProvider | undefined;
  printer(tenant_id: string, location_id: string | null): LabelPrinter | undefined;
  /** Where the tenant's events go. */
  webhooks(tenant_id: string): Endpoint[];
  /** Where the outside world reaches us. */
  publicUrl(): string | undefined;
}
