import type { Services } from '../../../clients/services.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { ProviderEvent, WebhookReader } from '../../connectors/capabilities/webhooks.ts';

/** One provider's part in `POST /webhooks/{provider}/{tenant}`. */
export interface ProviderWebhook {
  /** Undefined if the tenant has no such connector, or no secret to check a signature with. */
  reader(services: Services, tenant: Tenant): WebhookReader | undefined;
  /** Runs once the event is stored, and again later if it throws. Events come in any order, and one may run twice. */
  handle(services: Services, tenant: Tenant, event: ProviderEvent): Promise<void>;
}
