import { recordEvent } from '../../../core/cases/events.ts';
import type { Recorded } from '../../../core/cases/open.ts';
import { type CaseRow, type CaseScope, enterCase } from '../../../core/cases/scope.ts';
import { reopenCase } from '../../../core/outbox/conclude.ts';
import type { Db } from '../../../db/database.ts';
import { claimMissing, refundSkipped } from './goods.ts';
import { lockItsLedger, stateOf } from './state.ts';

/** Cases are locked before their order, so call this before the order is touched. */
export const lockPickFails = ({ trx, tenant, case: { order_id } }: CaseScope): Promise<string[]> =>
  trx<CaseRow>('cases')
    .where({ tenant_id: tenant.id, order_id, kind: 'substitution' })
    .orderBy('id')
    .forNoKeyUpdate()
    .pluck('id');

/** A pick-fail leaves its money to the stopped order's refund. If the order is delivered after all, it is owed again. */
export async function reclaimMissingGoods(trx: Db, case_ids: string[]): Promise<Recorded[]> {
  const reopened: Recorded[] = [];
  for (const case_id of case_ids) {
    await enterCase(trx, case_id, async (scope) => {
      const { resolution, reason } = stateOf(scope);
      if (resolution !== 'already_made_good' || reason === null) return;
      const ledger = await lockItsLedger(scope);
      const claim = await claimMissing(scope, ledger, { with_shipping: true });
      if (!claim) return;
      const notice = await recordEvent(scope, { key: 'stop undone', type: 'stop_undone' }, () => {
        reopenCase(scope);
        return refundSkipped(scope, ledger, claim, reason);
      });
      reopened.push({ case: scope.case, notice });
    });
  }
  return reopened;
}
