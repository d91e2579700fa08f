import { WEBHOOK_EVENTS, type WebhookData, type WebhookType } from '../../../policy/contracts/webhook-events.ts';
import { queueWebhooks } from '../webhooks/rows.ts';
import type { CaseRow, CaseScope } from './scope.ts';

/** Queues the event for each endpoint that takes its type, as part of the transaction that causes it. */
export async function publish<Type extends WebhookType>(
  scope: CaseScope,
  type: Type,
  details: WebhookData<Type>,
): Promise<void> {
  if (!scope.has_webhooks) return;
  const { id: case_id, kind: case_kind, tenant_id, location_id, order_id } = scope.case;
  // Parsing drops whatever the contract does not name, so a caller may pass a whole row.
  const data = WEBHOOK_EVENTS[type].parse({ order_id, ...details, case_id, case_kind, location_id });
  await queueWebhooks(scope.trx, { tenant_id, type, data, now: scope.now });
}

/** A case's own events follow from what a transaction changed, so no way of closing or reopening one can miss them. */
export async function publishCaseChanges(scope: CaseScope, before: CaseRow): Promise<void> {
  const { last_seq, outcome, closed_at, waiting_for, attention } = scope.case;
  if (before.last_seq === 0 && last_seq > 0) await publish(scope, 'case.opened', {});
  if ((before.outcome && !outcome) || (before.closed_at && !closed_at)) await publish(scope, 'case.reopened', {});
  if (outcome && outcome !== before.outcome) await publish(scope, 'case.concluded', { outcome });
  if (waiting_for && waiting_for !== before.waiting_for) await publish(scope, 'case.waiting', { waiting_for });
  if (attention.some((reason) => !before.attention.includes(reason)))
    await publish(scope, 'case.needs_attention', { attention });
  if (closed_at && !before.closed_at) await publish(scope, 'case.closed', { outcome });
}
