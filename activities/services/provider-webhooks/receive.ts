import { setTimeout } from 'node:timers/promises';
import { notFound } from '../../../policy/refusal.ts';
import type { RawWebhook } from '../../connectors/capabilities/webhooks.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import {
  leaseDueProviderEvents,
  insertProviderEvent,
  markProviderEventHandled,
  type ProviderEventRow,
} from './events.ts';
import { PROVIDER_WEBHOOKS } from './providers.ts';

/** Providers allow five seconds for an answer. A slower handler carries on after it. */
const ANSWER_WITHIN_MS = 2000;
const BATCH = 20;

const webhookOf = (provider: string) =>
  Object.hasOwn(PROVIDER_WEBHOOKS, provider) ? PROVIDER_WEBHOOKS[provider] : undefined;

/** Checks the signature, stores the event once however often it is delivered, and then handles it. */
export async function receiveWebhook(
  context: CommandContext,
  { provider, tenant_id }: { provider: string; tenant_id: string },
  webhook: RawWebhook,
): Promise<void> {
  const read = webhookOf(provider)?.reader(context, await loadTenant(context.db, tenant_id));
  if (!read) throw notFound('webhook: this provider is not set up for this tenant');
  const event = await read(webhook);
  const stored = event && (await insertProviderEvent(context.db, { ...event, tenant_id, provider }));
  if (stored) await Promise.race([handle(context, stored), setTimeout(ANSWER_WITHIN_MS, null, { ref: false })]);
}

/** Handles again what failed, or was cut short. */
export async function relayProviderEvents(context: CommandContext, tenant_id: string): Promise<void> {
  for (const event of await leaseDueProviderEvents(context.db, tenant_id, BATCH)) await handle(context, event);
}

async function handle(context: CommandContext, event: ProviderEventRow): Promise<void> {
  const { tenant_id, provider, id: event_id, tries } = event;
  try {
    await webhookOf(provider)?.handle(context, await loadTenant(context.db, tenant_id), event);
    await markProviderEventHandled(context.db, event);
  } catch (err) {
    context.log.warn({ err, tenant_id, provider, event_id, tries }, 'Left a webhook to the relay');
  }
}
