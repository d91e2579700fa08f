import { LRUCache } from 'lru-cache';
import { latestNotice } from '../../activities/core/cases/events.ts';
import { leaseCasesToRelay } from '../../activities/core/cases/queries.ts';
import { leaseStrandedMessages } from '../../activities/core/outbox/rows.ts';
import { forgetImportFiles, leaseUnstartedImports } from '../../activities/services/import/uploaded.ts';
import { before } from '../../policy/time.ts';
import type { Services } from '../services.ts';
import { dispatch, dispatchMessage } from '../temporal/dispatch.ts';
import { startImport } from '../temporal/imports.ts';

const BATCH = 50;

/**
 * What Temporal has lately taken from this relay. It keeps a signal, and when it is behind, each repeat would put it
 * further behind.
 */
const taken = new LRUCache<string, true>({ max: 50_000, ttl: 30_000 });

/** Sends again what is recorded and not yet handled. A case's latest event stands for all before it. */
export async function relayEvents(services: Services): Promise<void> {
  const cases = await leaseCasesToRelay(services.db, BATCH);
  await Promise.all(
    cases.map(async (aCase) => {
      const key = `${aCase.id} ${aCase.last_seq}`;
      const notice = taken.has(key) ? undefined : await latestNotice(services.db, aCase.id);
      if (!notice) return;
      // Not awaited, because it waits in its tenant's lane.
      dispatch(services, aCase, notice).then(
        (sent) => sent && taken.set(key, true),
        (err: unknown) => services.log.warn({ err, case_id: aCase.id }, 'Could not relay an event'),
      );
    }),
  );
}

/** Starts delivery of messages that no workflow has picked up, such as the watchdog's alerts. */
export async function relayMessages(services: Services, stranded_after = '10s'): Promise<void> {
  const messages = await leaseStrandedMessages(services.db, before(new Date(), stranded_after), BATCH);
  const waiting = messages.filter(({ id }) => !taken.has(id));
  await Promise.all(
    waiting.map((message) => dispatchMessage(services, message).then(() => taken.set(message.id, true))),
  );
}

export async function relayImports(services: Services): Promise<void> {
  await Promise.all((await leaseUnstartedImports(services.db)).map((run) => startImport(services, run)));
  await forgetImportFiles(services.db);
}
