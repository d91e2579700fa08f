import { type DeferredWork, finishWork, takeDueWork } from '../../../activities/db/cases/deferred.ts';
import type { Recorded } from '../../../activities/db/cases/open.ts';
import { withdrawClaim } from '../../../activities/kinds/claims/commands.ts';
import type { Db } from '../../../activities/db/database.ts';
import { oweLeftOver } from '../../../activities/kinds/late-orders/record/left-over.ts';
import type { Services } from '../services.ts';
import { signalRecorded } from '../temporal/dispatch.ts';

const BATCH = 50;

const HANDLERS: Record<DeferredWork['type'], (trx: Db, work: DeferredWork) => Promise<Recorded | null>> = {
  withdraw_claim: withdrawClaim,
  owe_left_over: oweLeftOver,
};

export async function doDeferredWork(services: Services): Promise<void> {
  const { db, log } = services;
  for (const work of await takeDueWork(db, BATCH)) {
    const recorded = await db
      .transaction(async (trx) => ((await finishWork(trx, work)) ? HANDLERS[work.type](trx, work) : null))
      .catch((err: unknown) => log.error({ err, ...work }, 'Deferred work failed, and will be tried again'));
    if (recorded) signalRecorded(services, recorded);
  }
}
