import { condition, getExternalWorkflowHandle } from '@temporalio/workflow';
import type { DeliveryReport } from '../../activities/core/steps/delivery.ts';
import type { EndpointRef } from '../../activities/core/webhooks/rows.ts';
import { coreProxies } from '../shared/activities.ts';
import { signalCase, startIndependent } from '../shared/children.ts';
import { keepTrying } from '../shared/keep-trying.ts';
import { messageChanged } from '../signals.ts';

const { database, outside } = coreProxies;

export interface Delivery {
  case_id: string | null;
  message_id: string;
}

/** How long a case, and the till behind it, waits for one call to a provider. */
const PATIENCE = '3s';

/** Sends one message from the outbox, channel after channel, until it is sent, stale or out of channels. */
export const delivery = (message: Delivery): Promise<void> =>
  keepTrying(message, messageChanged, WAITING, async () => {
    const { next_try_ms, notice, next_in_line } = await takeStep(message);
    await Promise.all([signalCase(notice), next_in_line && wake(next_in_line)]);
    return next_try_ms;
  });

/** Sends an endpoint's webhooks until none is queued. However many there are, a dead receiver ties up one activity. */
export const webhookDelivery = (endpoint: EndpointRef): Promise<void> =>
  keepTrying(endpoint, messageChanged, WAITING, () => outside.sendWebhooks(endpoint));

const WAITING = 'Wait before trying the message again';

async function takeStep({ case_id, message_id }: Delivery): Promise<DeliveryReport> {
  let answered = false;
  const step = outside.sendMessage(case_id, message_id).finally(() => (answered = true));
  const releaseCase = async () => {
    if (await condition(() => answered, PATIENCE, { summary: 'Let the case go on if the provider is slow' })) return;
    await signalCase(await database.countMessageAsTried(case_id, message_id));
  };
  const [report] = await Promise.all([step, releaseCase()]);
  return report;
}

/** From any workflow: starts the message's delivery, or has the one that runs look again. */
export async function deliver(message: Delivery): Promise<void> {
  const started = await startIndependent(delivery, message.message_id, 'Send a message', message);
  if (!started) await wake(message.message_id);
}

/** If its workflow has just ended, the relay starts another. */
const wake = (message_id: string): Promise<void> =>
  getExternalWorkflowHandle(message_id)
    .signal(messageChanged)
    .catch(() => {});
