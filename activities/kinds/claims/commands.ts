import { phrase } from '../../../policy/messages/render.ts';
import { cancelCase } from '../../db/cases/cancel.ts';
import type { DeferredWork } from '../../db/cases/deferred.ts';
import { recordEvent } from '../../db/cases/events.ts';
import type { Recorded } from '../../db/cases/open.ts';
import { enterCase } from '../../db/cases/scope.ts';
import type { Db } from '../../db/database.ts';
import { tellStaff } from '../../db/outbox/queue.ts';
import { isFinal } from '../../../policy/claims/transitions.ts';
import { claimStateOf } from './record/state.ts';

/** The customer has kept the goods, so we have lost nothing that the supplier could make good. */
export const withdrawClaim = (trx: Db, { subject_id }: DeferredWork): Promise<Recorded> =>
  enterCase(trx, subject_id, async (scope) => {
    const notice = await recordEvent(scope, { key: 'return ended', type: 'return_ended' }, async () => {
      const { rma_status, credited_minor } = claimStateOf(scope);
      if (!isFinal(rma_status)) {
        await tellStaff(scope, phrase('claim_goods_gone', {}), { role: 'purchasing' });
        await cancelCase(scope, 'system');
      } else if (credited_minor) {
        await tellStaff(scope, phrase('claim_credit_undue', { amount: { minor: credited_minor } }), {
          role: 'purchasing',
        });
      }
    });
    return { case: scope.case, notice };
  });
