import type { Tenant } from '../../policy/tenant.ts';
import type { ProviderEvent, WebhookReader } from '../connectors/capabilities/webhooks.ts';
import type { CommandContext } from '../core/cases/commands.ts';

/** One provider's part in `POST /webhooks/{provider}/{tenant}`. */
export interface ProviderWebhook {
  /** Undefined if the tenant has no such connector, or no secret to check a signature with. */
  reader(context: CommandContext, tenant: Tenant): WebhookReader | undefined;
  /** Runs once the event is stored, and again later if it throws. Events come in any order, and one may run twice. */
  handle(context: CommandContext, tenant: Tenant, event: ProviderEvent): Promise<void>;
}
