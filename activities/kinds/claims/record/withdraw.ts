import { isFinal } from '../../../../policy/claims/transitions.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { DeferredWork } from '../../../core/cases/deferred.ts';
import { applyEvent, type Recorded } from '../../../core/cases/events.ts';
import { enterCase } from '../../../core/cases/scope.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { cancelCase } from '../../../core/steps/cancel.ts';
import type { Db } from '../../../db/database.ts';
import { stateOf } from './state.ts';

/** The customer has kept the goods, so we have lost nothing that the supplier could make good. */
export const withdrawClaim = (trx: Db, { subject_id }: DeferredWork): Promise<Recorded> =>
  enterCase(trx, subject_id, (scope) =>
    applyEvent(scope, { key: 'return ended', type: 'return_ended' }, async () => {
      const { rma_status, credited_minor } = stateOf(scope);
      if (!isFinal(rma_status)) {
        await tellStaff(scope, phrase('claim_goods_gone', {}), { role: 'purchasing' });
        await cancelCase(scope, 'system');
      } else if (credited_minor) {
        await tellStaff(scope, phrase('claim_credit_undue', { amount: { minor: credited_minor } }), {
          role: 'purchasing',
        });
      }
    }),
  );
