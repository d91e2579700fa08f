import type { Page } from '../../../policy/contracts/common.ts';
import type { DeliveryFilter } from '../../../policy/contracts/webhooks.ts';
import { type Db, readPage, rowsOf } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import type { EndpointRow } from './endpoints.ts';
import { type EndpointRef, type WebhookRow, webhooksOf } from './rows.ts';

export type LoggedAttempt = Row<'message_attempts'>;

const countOf = (status: 'queued' | 'failed') => `(
  select count(*) from messages m
   where audience = 'webhook' and status = '${status}' and m.tenant_id = e.tenant_id and m.recipient_key = e.id) as ${status}`;

export const endpointsWithCounts = (db: Db, tenant_id: string) =>
  rowsOf<EndpointRow & { queued: number; failed: number }>(
    db,
    `select e.*, ${countOf('queued')}, ${countOf('failed')} from webhook_endpoints e
      where tenant_id = :tenant_id order by id`,
    { tenant_id },
  );

export const findWebhook = (db: Db, tenant_id: string, id: string): Promise<WebhookRow | undefined> =>
  webhooksOf(db, { tenant_id }).where({ id }).first<WebhookRow | undefined>();

export function listWebhooks(db: Db, tenant_id: string, filter: DeliveryFilter): Promise<Page<WebhookRow>> {
  const { status, endpoint_id, type, case_id } = filter;
  const query = webhooksOf(db, { tenant_id, endpoint_id });
  if (status) void query.where({ status });
  if (type) void query.where('template', type);
  if (case_id) void query.whereRaw("params ->> 'case_id' = ?", [case_id]);
  return readPage(query, filter, 'desc');
}

export async function attemptsOfWebhooks(db: Db, webhooks: WebhookRow[]): Promise<LoggedAttempt[]> {
  const ids = webhooks.map(({ id }) => id);
  return db('message_attempts').whereIn('message_id', ids).orderBy('number');
}

/** The last answer to any of the endpoint's newest events that were tried. */
export function latestAttemptAt(db: Db, endpoint: EndpointRef): Promise<LoggedAttempt | undefined> {
  const newest = webhooksOf(db, endpoint)
    .where({ attempted: true })
    .orderBy('position', 'desc')
    .limit(100)
    .select('id');
  return db('message_attempts')
    .whereIn('message_id', newest)
    .whereNot({ status: 'sending' })
    .orderBy('at', 'desc')
    .first();
}

/** Queues one webhook again, or all that have failed, each with a fresh run of retries. Returns how many. */
export async function requeueWebhooks(
  trx: Db,
  endpoint: EndpointRef,
  which: { id: string } | { failed_since: Date },
): Promise<number> {
  const chosen = () =>
    'id' in which
      ? webhooksOf(trx, endpoint).where(which)
      : webhooksOf(trx, endpoint).where({ status: 'failed' }).where('created_at', '>=', which.failed_since);
  await trx('message_attempts').whereIn('message_id', chosen().select('id')).update({ forgiven: true });
  return chosen().update({ status: 'queued', due_at: new Date() });
}
