import type { WebhookType } from '../../../policy/contracts/webhook-events.ts';
import { type Db, lockName, rowsOf } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { hashOf } from '../../files/hashes.ts';
import { type EndpointRef, webhooksOf } from './rows.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    webhook_endpoints: { event_types: WebhookType[] };
  }
}

export type EndpointRow = Row<'webhook_endpoints'>;

const endpointRow = (db: Db, { tenant_id, endpoint_id: id }: EndpointRef) =>
  db('webhook_endpoints').where({ tenant_id, id });

/** Whatever changes a queued webhook holds this lock. Queuing one does not, so a case never waits for it. */
export async function lockEndpoint(trx: Db, endpoint: EndpointRef): Promise<EndpointRow | undefined> {
  return endpointRow(trx, endpoint).forNoKeyUpdate().first();
}

export async function updateEndpoint(db: Db, endpoint: EndpointRef, changes: Partial<EndpointRow>): Promise<void> {
  await endpointRow(db, endpoint).update(changes);
}

export async function failQueuedWebhooks(trx: Db, endpoint: EndpointRef): Promise<void> {
  await webhooksOf(trx, endpoint).where({ status: 'queued' }).update({ status: 'failed' });
}

/** Makes the record follow the operator's settings. A new address takes over its endpoint's queue, and is not gone. */
export const registerEndpoints = (
  db: Db,
  tenant_id: string,
  endpoints: { id: string; url: string; event_types: WebhookType[] }[],
): Promise<void> =>
  db.transaction(async (trx) => {
    await lockName(trx, 'webhook endpoints', tenant_id);
    const stored = await trx('webhook_endpoints').where({ tenant_id }).forNoKeyUpdate();
    for (const { id: endpoint_id } of stored.filter((row) => !endpoints.some(({ id }) => id === row.id))) {
      await endpointRow(trx, { tenant_id, endpoint_id }).delete();
      await failQueuedWebhooks(trx, { tenant_id, endpoint_id });
    }
    for (const { id, url, event_types } of endpoints) {
      const address_key = hashOf(url);
      const moved = stored.find((row) => row.id === id)?.address_key !== address_key;
      const fresh = moved && { gone_at: null, relay_at: new Date() };
      await trx('webhook_endpoints')
        .insert({ tenant_id, id, origin: new URL(url).origin, address_key, event_types, ...fresh })
        .onConflict(['tenant_id', 'id'])
        .merge();
    }
    await trx('tenants')
      .where({ id: tenant_id })
      .update({ has_webhooks: endpoints.length > 0 });
  });

/** Those that have a webhook due, and no call under way. */
export const endpointsToRelay = (db: Db): Promise<EndpointRef[]> =>
  rowsOf(
    db,
    `select tenant_id, id as endpoint_id from webhook_endpoints e
      where relay_at <= :now and exists (
              select from messages m where audience = 'webhook' and status = 'queued' and due_at <= :now
                                       and m.tenant_id = e.tenant_id and m.recipient_key = e.id)`,
    { now: new Date() },
  );
