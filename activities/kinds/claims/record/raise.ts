import { isFinal } from '../../../../policy/claims/transitions.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { formatMoney, shareOf } from '../../../../policy/money.ts';
import type { DeferredWork } from '../../../core/cases/deferred.ts';
import { applyEvent, type Recorded } from '../../../core/cases/events.ts';
import { enterCase } from '../../../core/cases/scope.ts';
import { tellSupplier } from '../../../core/outbox/queue.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import { findSupplier } from '../../../core/retail/suppliers.ts';
import type { Db } from '../../../db/database.ts';
import { stateOf, updateState } from './state.ts';

/** More goods have turned up since the claim was made. One that is settled is purchasing's to reopen with the supplier. */
export const raiseClaim = (
  trx: Db,
  { position, subject_id, amount_minor: cost_minor }: DeferredWork,
): Promise<Recorded> =>
  enterCase(trx, subject_id, (scope) =>
    applyEvent(scope, { key: `raised ${position}`, type: 'raised' }, async () => {
      const { rma_status, claimed_minor, supplier_id, submitted_to } = stateOf(scope);
      const supplier = supplier_id === null ? undefined : await findSupplier(trx, scope.tenant.id, supplier_id);
      const more = { minor: shareOf(cost_minor, Math.round((supplier?.claim_terms.credit_pct ?? 100) * 100), 10_000) };
      const news = phrase('claim_raised', { more, amount: { minor: claimed_minor + more.minor } });
      if (!isFinal(rma_status)) updateState(scope, { claimed_minor: claimed_minor + more.minor });
      if (isFinal(rma_status) || !supplier?.email)
        await assignTask(scope, phrase('claim_to_raise', { more }), { role: 'purchasing' });
      else if (submitted_to !== null)
        await tellSupplier(scope, { name: supplier.name, email: supplier.email, language: supplier.language }, news);
      return `More goods were pulled, worth ${formatMoney(more.minor, scope.tenant.policy.currency)}`;
    }),
  );
