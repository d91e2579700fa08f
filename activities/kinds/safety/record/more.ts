import { phrase } from '../../../../policy/messages/render.ts';
import type { DeferredWork } from '../../../core/cases/deferred.ts';
import { applyEvent, type Recorded } from '../../../core/cases/events.ts';
import { enterCase } from '../../../core/cases/scope.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import type { Db } from '../../../db/database.ts';
import { fetchBackRestocked, goodsIn } from './goods.ts';
import { findAccount } from './sources.ts';
import { requestOf, stateOf, updateState } from './state.ts';

/** The customer of an open report has told of harm again, and by now their order may be known. */
export const hearMore = (trx: Db, { tenant_id, subject_id, position }: DeferredWork): Promise<Recorded> =>
  enterCase(trx, subject_id, (scope) =>
    applyEvent(scope, { key: `more ${position}`, type: 'more_said' }, async () => {
      const { text, ...source } = requestOf(scope);
      const account = await findAccount(trx, source);
      if (account?.order_id && scope.case.order_id === null) {
        const { skus, names } = await goodsIn(trx, tenant_id, { ...account, text });
        Object.assign(scope.case, { order_id: account.order_id, customer_id: account.customer_id });
        updateState(scope, { skus, names });
        await fetchBackRestocked(scope);
      }
      // Until someone has it, the alerts go on anyway.
      const { taken_by } = stateOf(scope);
      const { role } = scope.tenant.policy.safety;
      if (taken_by) await tellStaff(scope, phrase('safety_more', {}), { role, staff_ids: [taken_by], urgent: true });
      return 'The customer wrote more about it';
    }),
  );
