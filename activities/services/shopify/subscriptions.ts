import { SUBSCRIBE } from '../../connectors/shopify/graphql/mutations.ts';
import { SUBSCRIPTIONS } from '../../connectors/shopify/graphql/shop.ts';
import { readAll } from '../../connectors/shopify/reading.ts';
import { SHOPIFY, type Store } from '../../connectors/shopify/store.ts';
import { TOPICS } from './webhooks.ts';

export const NEEDS_HTTPS = 'Shopify sends webhooks only to an https address, so changes are read every five minutes';

export const webhookUrl = (public_url: string | undefined, tenant_id: string): string | undefined =>
  public_url?.startsWith('https:') ? `${public_url}/webhooks/${SHOPIFY}/${tenant_id}` : undefined;

/** The topics that do not yet come to `uri`, as the API spells them. */
export async function missingTopics({ run }: Store, uri: string): Promise<string[]> {
  const subscribed = (await readAll(run, SUBSCRIPTIONS)).filter((one) => one.uri === uri).map(({ topic }) => topic);
  return Object.keys(TOPICS)
    .map((topic) => topic.replace('/', '_').toUpperCase())
    .filter((topic) => !subscribed.includes(topic));
}

/** Shopify deletes a subscription whose address keeps failing, so this is safe to repeat. Returns what it refused. */
export async function subscribe(store: Store, uri: string): Promise<string[]> {
  const refusals: string[] = [];
  for (const topic of await missingTopics(store, uri)) {
    const { userErrors } = await store.run(SUBSCRIBE, { topic, subscription: { uri, format: 'JSON' } });
    refusals.push(...userErrors.map(({ message }) => `${topic}: ${message}`));
  }
  return refusals;
}
