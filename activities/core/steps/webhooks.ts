import { type Phrase, phrase } from '../../../policy/messages/render.ts';
import { localDate } from '../../../policy/time.ts';
import type { MessageAttemptRow } from '../../connectors/capabilities/message.ts';
import { type Answer, GONE, postWebhook } from '../../connectors/outgoing-webhooks/send.ts';
import type { Endpoint } from '../../connectors/outgoing-webhooks/settings.ts';
import type { Db } from '../../db/database.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { tellStaff } from '../outbox/queue.ts';
import { attemptsOfMessage, saveMessageAttempt } from '../outbox/rows.ts';
import { loadTenant } from '../tenants/policies.ts';
import { failQueuedWebhooks, lockEndpoint, updateEndpoint } from '../webhooks/endpoints.ts';
import { bodyOf, dueWebhooks, type EndpointRef, nextWebhookDueAt, type WebhookRow } from '../webhooks/rows.ts';

const AT_ONCE = 8;
/** No round starts after this, so the last one's timeout still falls within the activity's 30 s. */
const ROUNDS_FOR_MS = 5000;
/** Beyond a call's timeout, the time to record its answer. Then its worker is taken to have died. */
const GRACE_MS = 5000;
/** While a change of settings rolls out, a worker may not have the endpoint yet. */
const UNKNOWN_ENDPOINT_MS = 60_000;

interface Sending {
  webhook: WebhookRow;
  attempt: MessageAttemptRow;
}

const inMs = (wait_ms: number) => new Date(Date.now() + wait_ms);

export function webhookActivities({ db, connectors }: Dependencies) {
  return {
    /** Sends what is due to one endpoint. Returns when to come back, or null if nothing is queued. */
    async sendWebhooks(ref: EndpointRef): Promise<number | null> {
      const endpoint = connectors.webhooks(ref.tenant_id).find(({ id }) => id === ref.endpoint_id);
      if (!endpoint) {
        await updateEndpoint(db, ref, { relay_at: inMs(UNKNOWN_ENDPOINT_MS) });
        return null;
      }
      for (const until = inMs(ROUNDS_FOR_MS); new Date() < until;) {
        const round = await db.transaction((trx) => beginRound(trx, ref, endpoint));
        if (!Array.isArray(round)) return round;
        const answered = await Promise.all(
          round.map(async (sending) => ({
            ...sending,
            answer: await postWebhook(endpoint, sending.webhook.id, JSON.stringify(bodyOf(sending.webhook))),
          })),
        );
        await db.transaction((trx) => endRound(trx, ref, endpoint, answered));
      }
      return Date.now();
    },
  };
}

/** Stores an attempt for each call that is to be made. With none to make, says when to come back, if ever. */
async function beginRound(trx: Db, ref: EndpointRef, { timeout_ms }: Endpoint): Promise<Sending[] | number | null> {
  const row = await lockEndpoint(trx, ref);
  if (!row || row.gone_at) {
    await failQueuedWebhooks(trx, ref);
    return null;
  }
  const due_at = await nextWebhookDueAt(trx, ref);
  if (!due_at) return null;
  const [now, next_ms] = [new Date(), Math.max(due_at.getTime(), row.relay_at.getTime())];
  if (next_ms >= now.getTime()) return next_ms;

  const round: Sending[] = [];
  for (const webhook of await dueWebhooks(trx, ref, now, AT_ONCE)) {
    const attempt: MessageAttemptRow = {
      message_id: webhook.id,
      number: (await attemptsOfMessage(trx, webhook.id)).length + 1,
      channel: 'webhook',
      address_key: row.address_key,
      transport: 'webhook',
      status: 'sending',
      provider_ref: null,
      code: null,
      forgiven: false,
    };
    await saveMessageAttempt(trx, attempt);
    round.push({ webhook, attempt });
  }
  await updateEndpoint(trx, ref, { relay_at: inMs(timeout_ms + GRACE_MS) });
  return round;
}

async function endRound(trx: Db, ref: EndpointRef, endpoint: Endpoint, round: (Sending & { answer: Answer })[]) {
  await lockEndpoint(trx, ref);
  const about = { endpoint: endpoint.id, origin: new URL(endpoint.url).origin };
  let pause_ms = 0;
  for (const { webhook, attempt, answer } of round) {
    const { status, code, retry_after_ms = 0 } = answer;
    await saveMessageAttempt(trx, { ...attempt, status, code });
    const next = status === 'delivered' ? ({ status } as const) : await afterFailure(trx, endpoint, webhook);
    await trx('messages')
      .where({ id: webhook.id })
      .update({ ...next, attempted: true });
    if (next.status === 'failed' && code !== GONE)
      await alertAdmins(trx, ref, phrase('webhook_failed', { ...about, code }));
    // An overloaded receiver is spared the other events too, and not only this one.
    if (status === 'busy') pause_ms = Math.max(pause_ms, retry_after_ms || (endpoint.retries_ms[0] ?? 0));
  }
  const gone = round.some(({ answer }) => answer.code === GONE);
  await updateEndpoint(trx, ref, { relay_at: inMs(pause_ms), ...(gone && { gone_at: new Date() }) });
  if (!gone) return;
  await failQueuedWebhooks(trx, ref);
  await alertAdmins(trx, ref, phrase('webhook_gone', about));
}

/** Waits are stretched by up to a tenth, so that what failed together does not all come back together. */
async function afterFailure(trx: Db, { retries_ms }: Endpoint, { id }: WebhookRow) {
  const tries = (await attemptsOfMessage(trx, id)).filter(({ forgiven }) => !forgiven).length;
  const wait_ms = retries_ms[tries - 1];
  return wait_ms === undefined
    ? { status: 'failed' as const }
    : { status: 'queued' as const, due_at: inMs(wait_ms * (1 + Math.random() / 10)) };
}

/** Once a day for each endpoint and kind of trouble. The relay sends it. */
async function alertAdmins(trx: Db, { tenant_id, endpoint_id }: EndpointRef, news: Phrase): Promise<void> {
  const [tenant, now] = [await loadTenant(trx, tenant_id), new Date()];
  const { time_zone } = tenant.policy;
  const key = `${news.template} ${endpoint_id} ${localDate(now, time_zone)}`;
  await tellStaff({ trx, tenant, time_zone, now, key }, news, { role: 'admin' });
}
