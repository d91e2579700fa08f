import { latestNotice } from '../../activities/core/cases/events.ts';
import { leaseCasesToRelay } from '../../activities/core/cases/queries.ts';
import { leaseStrandedMessages } from '../../activities/core/outbox/rows.ts';
import { forgetImportFiles, leaseUnstartedImports } from '../../activities/services/import/uploaded.ts';
import { before } from '../../policy/time.ts';
import type { Services } from '../services.ts';
import { dispatchMessage } from '../temporal/dispatch.ts';
import { startImport } from '../temporal/imports.ts';

const BATCH = 50;

/** Sends again what is recorded and not yet handled. A case's latest event stands for all before it. */
export async function relayEvents(services: Services): Promise<void> {
  const cases = await leaseCasesToRelay(services.db, BATCH);
  await Promise.all(
    cases.map(async (aCase) => {
      const notice = await latestNotice(services.db, aCase.id);
      services.signal({ case: aCase, notice: notice ?? null });
    }),
  );
}

/** Starts delivery of messages that no workflow has picked up, such as the watchdog's alerts. */
export async function relayMessages(services: Services, stranded_after = '10s'): Promise<void> {
  const messages = await leaseStrandedMessages(services.db, before(new Date(), stranded_after), BATCH);
  await Promise.all(messages.map((message) => dispatchMessage(services, message)));
}

export async function relayImports(services: Services): Promise<void> {
  await Promise.all((await leaseUnstartedImports(services.db)).map((run) => startImport(services, run)));
  await forgetImportFiles(services.db);
}
