import type { MessageRow } from '../../activities/core/outbox/rows.ts';
import { DELIVERY_WORKFLOW, messageChanged, SEARCH_ATTRIBUTES } from '../../workflows/signals.ts';
import type { Services } from '../services.ts';
import { briefly } from './client.ts';

type Queued = Pick<MessageRow, 'id' | 'case_id' | 'tenant_id'>;

/** Starts a queued message's delivery, or has the one that runs look again. It is safe to repeat. */
export async function dispatchMessage(
  services: Services,
  { id: message_id, case_id, tenant_id }: Queued,
): Promise<void> {
  await briefly(services, () =>
    services.temporal.workflow.signalWithStart(DELIVERY_WORKFLOW, {
      workflowId: message_id,
      taskQueue: services.task_queues.live,
      args: [{ case_id, message_id }],
      signal: messageChanged,
      staticSummary: 'Send a message',
      typedSearchAttributes: [{ key: SEARCH_ATTRIBUTES.tenant, value: tenant_id }],
    }),
  );
}

/** The caller need not wait for it: if it fails, the relay starts the delivery later. */
export function signalQueued(services: Services, message: Queued): void {
  dispatchMessage(services, message).catch((err: unknown) =>
    services.log.warn({ err, message_id: message.id }, 'Left a message to the relay'),
  );
}
