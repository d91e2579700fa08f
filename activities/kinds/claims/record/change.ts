import { isFinal } from '../../../../policy/claims/transitions.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { formatMoney } from '../../../../policy/money.ts';
import type { DeferredWork } from '../../../core/cases/deferred.ts';
import { applyEvent, type Recorded } from '../../../core/cases/events.ts';
import { enterCase } from '../../../core/cases/scope.ts';
import { tellSupplier } from '../../../core/outbox/queue.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import type { Db } from '../../../db/database.ts';
import { creditFor, stateOf, supplierOf, updateState } from './state.ts';

/** The goods have turned out to be more, or fewer. One that is settled or goes down is purchasing's to take up with the supplier. */
export const changeClaim = (
  trx: Db,
  { position, subject_id, amount_minor: cost_minor }: DeferredWork,
): Promise<Recorded> =>
  enterCase(trx, subject_id, (scope) =>
    applyEvent(scope, { key: `changed ${position}`, type: 'changed' }, async () => {
      const { rma_status, claimed_minor, submitted_to } = stateOf(scope);
      const supplier = await supplierOf(scope);
      const by = { minor: creditFor(supplier, Math.abs(cost_minor)) };
      const amount = { minor: Math.max(0, claimed_minor + Math.sign(cost_minor) * by.minor) };
      const worth = formatMoney(by.minor, scope.tenant.policy.currency);
      if (!isFinal(rma_status)) updateState(scope, { claimed_minor: amount.minor });
      if (cost_minor < 0) {
        await assignTask(scope, phrase('claim_to_lower', { less: by, amount }), { role: 'purchasing' });
        return `A recount found fewer goods, by ${worth}`;
      }
      if (isFinal(rma_status) || !supplier?.email)
        await assignTask(scope, phrase('claim_to_raise', { more: by }), { role: 'purchasing' });
      else if (submitted_to !== null) {
        const to = { name: supplier.name, email: supplier.email, language: supplier.language };
        await tellSupplier(scope, to, phrase('claim_raised', { more: by, amount }));
      }
      return `More goods were pulled or refunded, worth ${worth}`;
    }),
  );
