import type { Tenant } from '../../policy/tenant.ts';
import type { Db } from '../db/database.ts';
import type { Carrier } from './capabilities/carrier.ts';
import type { Translator, Transports } from './capabilities/messaging.ts';
import type { PaymentProvider } from './capabilities/payments.ts';
import { type EasyPost, easyPost } from './easypost/api.ts';
import { easyPostCarrier } from './easypost/index.ts';
import { paymentGateways } from './gateways/index.ts';
import { mcpPayments } from './mcp/payments.ts';
import { type Endpoint, webhookEndpoints } from './outgoing-webhooks/settings.ts';
import { sandboxCarrier } from './sandbox/carrier.ts';
import { sandboxPayments } from './sandbox/payments.ts';
import { sarvamTranslator } from './sarvam/translator.ts';
import { connectShopify } from './shopify/index.ts';
import type { Store } from './shopify/store.ts';
import type { SlackConnector } from './slack/index.ts';
import { smtpSettings, smtpTransport } from './smtp/transport.ts';
import { telegramBot, telegramTransport } from './telegram/transport.ts';
import { type TwilioAccount, twilioAccount } from './twilio/account.ts';
import { twilioTransport } from './twilio/transport.ts';
import type { ConnectorSettings } from './variables.ts';

/** Which outside system serves a tenant, for each capability. */
export interface Connectors {
  /** In the order in which `providerFor` offers them a tender: the shop's own system, then gateways, then the sandbox. */
  payments(tenant: Tenant): PaymentProvider[];
  transports(tenant: Tenant): Transports;
  /** With none, a customer gets the template as it is. */
  translator(tenant: Tenant): Translator | undefined;
  twilio(tenant: Tenant): TwilioAccount | undefined;
  /** With none, staff arrange a return's postage, and tracking is what the order says. */
  carrier(tenant: Tenant): Carrier | undefined;
  easypost(tenant: Tenant): EasyPost | undefined;
  shopify(tenant: Tenant): Store | undefined;
  slack: SlackConnector;
  /** Where the tenant's events go. */
  webhooks(tenant_id: string): Endpoint[];
  /** Where the outside world reaches us. */
  publicUrl(): string | undefined;
}

export function createConnectors(db: Db, settings: ConnectorSettings, slack: SlackConnector): Connectors {
  const sandbox = sandboxPayments(db);

  function connect(tenant_id: string) {
    const given = settings.ofTenant(tenant_id);
    const twilio = twilioAccount(tenant_id, given, () => settings.PUBLIC_URL);
    const smtp = smtpSettings(given);
    const telegram = telegramBot(given);
    const transports: Transports = {
      whatsapp: twilio && twilioTransport(db, twilio, 'whatsapp'),
      sms: twilio && twilioTransport(db, twilio, 'sms'),
      email: smtp && smtpTransport(smtp),
      telegram: telegram && telegramTransport(telegram),
    };
    return {
      twilio,
      transports,
      shopify: connectShopify(db, tenant_id, given),
      mcp: mcpPayments(given),
      gateways: paymentGateways(given),
      translator: sarvamTranslator(given),
      easypost: easyPost(given),
    };
  }

  const connected = new Map<string, ReturnType<typeof connect>>();
  function of({ id }: Tenant) {
    const found = connected.get(id) ?? connect(id);
    connected.set(id, found);
    return found;
  }

  return {
    payments(tenant) {
      const { shopify, mcp, gateways } = of(tenant);
      return [shopify?.payments ?? [], mcp ?? [], gateways, tenant.demo ? sandbox : []].flat();
    },
    transports: (tenant) => ({ ...of(tenant).transports, slack: slack.transport(tenant) }),
    translator: (tenant) => of(tenant).translator,
    twilio: (tenant) => of(tenant).twilio,
    carrier(tenant) {
      const { easypost } = of(tenant);
      return easypost ? easyPostCarrier(easypost) : tenant.demo ? sandboxCarrier : undefined;
    },
    shopify: (tenant) => of(tenant).shopify?.connection,
    easypost: (tenant) => of(tenant).easypost,
    slack,
    webhooks: (tenant_id) => webhookEndpoints(settings.ofTenant(tenant_id)),
    publicUrl: () => settings.PUBLIC_URL,
  };
}
