import type { Tenant } from '../../../policy/tenant.ts';
import type { Transports } from '../../connectors/capabilities/messaging.ts';
import { easyPost } from '../../connectors/easypost/api.ts';
import { easyPostCarrier } from '../../connectors/easypost/index.ts';
import { mailboxOf } from '../../connectors/imap/settings.ts';
import type { Connectors } from '../../connectors/index.ts';
import { mcpPayments } from '../../connectors/mcp/payments.ts';
import { identityProvider } from '../../connectors/oidc/index.ts';
import { webhookEndpoints } from '../../connectors/outgoing-webhooks/settings.ts';
import { paymentGateways } from '../../connectors/payment-gateways.ts';
import { labelPrinter } from '../../connectors/printer/index.ts';
import { sandboxCarrier } from '../../connectors/sandbox/carrier.ts';
import { sandboxPayments } from '../../connectors/sandbox/payments.ts';
import { sarvamTranslator } from '../../connectors/sarvam/translator.ts';
import type { SlackConnector } from '../../connectors/slack/index.ts';
import { smtpSettings, smtpTransport } from '../../connectors/smtp/transport.ts';
import { telegramBot, telegramTransport } from '../../connectors/telegram/transport.ts';
import { twilioAccount } from '../../connectors/twilio/account.ts';
import { twilioTransport } from '../../connectors/twilio/transport.ts';
import type { ConnectorSettings } from '../../connectors/variables.ts';
import type { Db } from '../../db/database.ts';
import { platformOf } from './platforms.ts';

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
      email: smtp && smtpTransport(smtp, mailboxOf(given)),
      telegram: telegram && telegramTransport(telegram),
    };
    return {
      twilio,
      transports,
      platform: platformOf(db, tenant_id, given),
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
      const { platform, mcp, gateways } = of(tenant);
      return [platform?.payments ?? [], mcp ?? [], gateways, tenant.demo ? sandbox : []].flat();
    },
    transports: (tenant) => ({ ...of(tenant).transports, slack: slack.transport(tenant) }),
    translator: (tenant) => of(tenant).translator,
    mailbox: (tenant_id) => mailboxOf(settings.ofTenant(tenant_id)),
    twilio: (tenant) => of(tenant).twilio,
    carrier(tenant) {
      const { easypost } = of(tenant);
      return easypost ? easyPostCarrier(easypost) : tenant.demo ? sandboxCarrier : undefined;
    },
    settingsOf: (tenant_id) => settings.ofTenant(tenant_id),
    easypost: (tenant) => of(tenant).easypost,
    slack,
    identityProvider: (tenant_id) => identityProvider(settings.ofTenant(tenant_id)),
    printer: (tenant_id, location_id) => labelPrinter(settings.ofTenant(tenant_id), location_id),
    webhooks: (tenant_id) => webhookEndpoints(settings.ofTenant(tenant_id)),
    publicUrl: () => settings.PUBLIC_URL,
  };
}
