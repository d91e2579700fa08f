import { z } from 'zod';
import type { Page } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { WEBHOOK_TYPES, webhookBody } from '../../../policy/contracts/webhook-events.ts';
import type { DeliveryFilter, DeliveryView, EndpointView } from '../../../policy/contracts/webhooks.ts';
import { notFound } from '../../../policy/refusal.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import { lockEndpoint, updateEndpoint } from '../../core/webhooks/endpoints.ts';
import {
  attemptsOfWebhooks,
  endpointsWithCounts,
  findWebhook,
  listWebhooks,
  type LoggedAttempt,
  requeueWebhooks,
} from '../../core/webhooks/log.ts';
import { bodyOf, queueWebhooks, type WebhookRow } from '../../core/webhooks/rows.ts';
import type { Db } from '../../db/database.ts';

/** As input schemas, which leave a receiver open to fields that are added later. */
export const describeEventTypes = () =>
  WEBHOOK_TYPES.map((type) => ({ type, schema: { ...z.toJSONSchema(webhookBody(type), { io: 'input' }) } }));

export const viewEndpoints = async (db: Db, tenant_id: string): Promise<EndpointView[]> =>
  (await endpointsWithCounts(db, tenant_id)).map((row) => ({ ...row, gone_at: row.gone_at?.toISOString() ?? null }));

const viewDelivery = (row: WebhookRow, attempts: LoggedAttempt[]): DeliveryView => ({
  id: row.id,
  endpoint_id: row.recipient_key,
  type: row.template,
  case_id: row.params.case_id ?? null,
  status: row.status,
  created_at: row.created_at.toISOString(),
  next_attempt_at: row.status === 'queued' ? row.due_at.toISOString() : null,
  body: bodyOf(row),
  attempts: attempts
    .filter(({ message_id }) => message_id === row.id)
    .map(({ at, status, code }) => ({ at: at.toISOString(), status, code })),
});

export async function viewDeliveries(db: Db, tenant_id: string, filter: DeliveryFilter): Promise<Page<DeliveryView>> {
  const { items, next_cursor } = await listWebhooks(db, tenant_id, filter);
  const attempts = await attemptsOfWebhooks(db, items);
  return { items: items.map((row) => viewDelivery(row, attempts)), next_cursor };
}

export async function readDelivery(db: Db, tenant_id: string, id: string): Promise<DeliveryView> {
  const row = await findWebhook(db, tenant_id, id);
  if (!row) throw notFound('delivery');
  return viewDelivery(row, await attemptsOfWebhooks(db, [row]));
}

/** Whoever asks for something to be sent is saying that the receiver is back, so a 410 no longer holds. */
function sendOnRequest<Result>(
  db: Db,
  staff: Staff,
  { endpoint_id, what }: { endpoint_id: string; what: string },
  queue: (trx: Db) => Promise<Result>,
): Promise<Result> {
  const { tenant_id } = staff;
  return db.transaction(async (trx) => {
    if (!(await lockEndpoint(trx, { tenant_id, endpoint_id }))) throw notFound('endpoint');
    await updateEndpoint(trx, { tenant_id, endpoint_id }, { gone_at: null });
    const summary = `Asked for ${what} to be sent to endpoint ${endpoint_id}`;
    await appendAudit(trx, { tenant_id }, { action: 'webhook.requested', actor: staffActor(staff), summary });
    return queue(trx);
  });
}

export async function resendDelivery(db: Db, staff: Staff, id: string): Promise<DeliveryView> {
  const { tenant_id } = staff;
  const { endpoint_id } = await readDelivery(db, tenant_id, id);
  return sendOnRequest(db, staff, { endpoint_id, what: id }, async (trx) => {
    await requeueWebhooks(trx, { tenant_id, endpoint_id }, { id });
    return readDelivery(trx, tenant_id, id);
  });
}

export const resendFailed = (db: Db, staff: Staff, endpoint_id: string, since?: string): Promise<number> =>
  sendOnRequest(db, staff, { endpoint_id, what: 'failed events' }, (trx) =>
    requeueWebhooks(trx, { tenant_id: staff.tenant_id, endpoint_id }, { failed_since: new Date(since ?? 0) }),
  );

export const sendTest = (db: Db, staff: Staff, endpoint_id: string): Promise<DeliveryView> =>
  sendOnRequest(db, staff, { endpoint_id, what: 'a test' }, async (trx) => {
    const { tenant_id } = staff;
    const test = { tenant_id, type: 'webhook.test' as const, data: {}, now: new Date(), only: endpoint_id };
    const [queued] = await queueWebhooks(trx, test);
    return readDelivery(trx, tenant_id, queued?.id ?? '');
  });
