import type { WebhookType } from '../../../policy/contracts/webhook-events.ts';
import type { DeliveryStatus } from '../../../policy/contracts/webhooks.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';

/**
 * A webhook is a row of `messages` for the audience `webhook`, with its attempts in `message_attempts`. It has no
 * `case_id`, so no case waits for it, and sending it takes no case's lock.
 */
export interface WebhookRow extends Pick<Row<'messages'>, 'id' | 'position' | 'tenant_id' | 'created_at' | 'due_at'> {
  /** The endpoint's id. */
  recipient_key: string;
  template: WebhookType;
  params: { case_id?: string };
  status: DeliveryStatus;
}

export interface EndpointRef {
  tenant_id: string;
  endpoint_id: string;
}

export const webhooksOf = (db: Db, { tenant_id, endpoint_id }: { tenant_id: string; endpoint_id?: string }) =>
  db('messages').where({ audience: 'webhook', tenant_id, ...(endpoint_id && { recipient_key: endpoint_id }) });

/** The same on every attempt. */
export const bodyOf = ({ template, created_at, tenant_id, position, params }: WebhookRow) => ({
  type: template,
  timestamp: created_at.toISOString(),
  tenant_id,
  sequence: position,
  data: params,
});

interface NewEvent {
  tenant_id: string;
  type: WebhookType;
  data: object;
  now: Date;
  /** For this endpoint alone, whatever types it takes. */
  only?: string;
}

/** An endpoint that is gone gets its events as failed, so that they can be resent. Retries end one, and not its age. */
export const queueWebhooks = (trx: Db, { data, only, ...event }: NewEvent): Promise<{ id: string }[]> =>
  rowsOf(
    trx,
    `insert into messages (id, tenant_id, audience, recipient, recipient_key, template, params, language, subject, text,
                           file_ids, status, created_at, due_at, expires_at)
     select 'msg_' || replace(gen_random_uuid()::text, '-', ''), tenant_id, 'webhook', '{}', id, :type, :data, '', '', '',
            '{}', case when gone_at is null then 'queued' else 'failed' end, :now, :now, 'infinity'
       from webhook_endpoints where tenant_id = :tenant_id and ${only ? 'id = :only' : ':type = any(event_types)'}
     returning id`,
    { ...event, data: JSON.stringify(data), only: only ?? null },
  );

/** The oldest that are due, and one of each case, so that a healthy receiver gets a case's events in order. */
export async function dueWebhooks(trx: Db, endpoint: EndpointRef, now: Date, limit: number): Promise<WebhookRow[]> {
  const oldest = await webhooksOf(trx, endpoint)
    .where({ status: 'queued' })
    .where('due_at', '<=', now)
    .orderBy(['due_at', 'position'])
    .limit(limit * 10)
    .select<WebhookRow[]>();
  const rows = oldest.toSorted((a, b) => a.position - b.position);
  const firstOfItsCase = (row: WebhookRow) => row === rows.find(({ params }) => params.case_id === row.params.case_id);
  return rows.filter(firstOfItsCase).slice(0, limit);
}

export async function nextWebhookDueAt(db: Db, endpoint: EndpointRef): Promise<Date | undefined> {
  const queued = webhooksOf(db, endpoint).where({ status: 'queued' });
  return (await queued.orderBy('due_at').first<Pick<WebhookRow, 'due_at'> | undefined>('due_at'))?.due_at;
}
