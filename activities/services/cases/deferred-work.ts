import type { CommandContext } from '../../core/cases/commands.ts';
import { finishWork, takeDueWork } from '../../core/cases/deferred.ts';
import { allKinds } from '../../core/cases/kind.ts';

const BATCH = 50;

export async function doDeferredWork(context: CommandContext, tenant_id: string): Promise<void> {
  const { db, log } = context;
  for (const work of await takeDueWork(db, tenant_id, BATCH)) {
    const handler = allKinds().find(({ deferred }) => deferred?.[work.type])?.deferred?.[work.type];
    const recorded = await db
      .transaction(async (trx) => (handler && (await finishWork(trx, work)) ? handler(trx, work) : null))
      .catch((err: unknown) => log.error({ err, ...work }, 'Deferred work failed, and will be tried again'));
    if (recorded) context.signal(recorded);
  }
}
