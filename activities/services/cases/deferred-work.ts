import type { Services } from '../../../clients/services.ts';
import { signalRecorded } from '../../../clients/temporal/dispatch.ts';
import { type DeferredWork, finishWork, takeDueWork } from '../../core/cases/deferred.ts';
import type { Recorded } from '../../core/cases/open.ts';
import type { Db } from '../../db/database.ts';
import { withdrawClaim } from '../../kinds/claims/commands.ts';
import { oweLeftOver } from '../../kinds/late-orders/record/left-over.ts';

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
