import { condition, getExternalWorkflowHandle } from '@temporalio/workflow';
import type { EndpointRef } from '../../activities/core/webhooks/rows.ts';
import type { EventNotice } from '../../policy/case-protocol.ts';
import { coreProxies, orElse } from '../shared/activities.ts';
import { signalCase, startIndependent } from '../shared/children.ts';
import { keepTrying } from '../shared/keep-trying.ts';
import { messageChanged } from '../signals.ts';

const { database, outside, once } = coreProxies;

export interface Delivery {
  case_id: string | null;
  message_id: string;
}

/** How long a case, and the till behind it, waits for one call to a provider. */
const PATIENCE = '3s';
const WAITING = 'Wait before trying the message again';

/** Sends one message from the outbox, channel after channel, until it is sent, stale or out of channels. */
export const delivery = (message: Delivery): Promise<void> =>
  keepTrying(message, messageChanged, WAITING, async () => {
    const { next_try_ms, notice, next_in_line } = await patiently(
      message,
      outside.sendMessage(message.case_id, message.message_id),
      signalCase,
    );
    await Promise.all([signalCase(notice), next_in_line && wake(next_in_line)]);
    return next_try_ms;
  });

/** Sends an endpoint's webhooks until none is queued. However many there are, a dead receiver ties up one activity. */
export const webhookDelivery = (endpoint: EndpointRef): Promise<void> =>
  keepTrying(endpoint, messageChanged, WAITING, () => outside.sendWebhooks(endpoint));

/** Lets the message's case go on, through `tell`, if the provider is slow. */
async function patiently<Report>(
  { case_id, message_id }: Delivery,
  sending: Promise<Report>,
  tell: (notice: EventNotice | null) => unknown,
): Promise<Report> {
  let answered = false;
  const step = sending.finally(() => (answered = true));
  const releaseCase = async () => {
    if (await condition(() => answered, PATIENCE, { summary: 'Let the case go on if the provider is slow' })) return;
    await tell(await database.countMessageAsTried(case_id, message_id));
  };
  const [report] = await Promise.all([step, releaseCase()]);
  return report;
}

/**
 * Nearly every message leaves at its first try, and then needs no workflow of its own. Returns once the case may go on.
 * `hear` may still be called after that.
 */
export function sendFromCase(message: Delivery, hear: (notice: EventNotice | null) => void): Promise<void> {
  return new Promise((goOn, fail) => {
    async function send(): Promise<void> {
      const sending = orElse(once.sendMessage(message.case_id, message.message_id), null);
      const report = await patiently(message, sending, (notice) => goOn(hear(notice)));
      hear(report?.notice ?? null);
      if (report?.next_try_ms !== null) await deliver(message);
      if (report?.next_in_line) await wake(report.next_in_line);
    }
    send().then(goOn, fail);
  });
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
