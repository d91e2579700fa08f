import { z } from 'zod';
import { returnOutcome } from '../../../../policy/backtest/outcomes.ts';
import { remedyKind } from '../../../../policy/contracts/cases.ts';
import { decideReturn } from '../../../../policy/returns/decide.ts';
import { approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import { keepDecisions } from '../../../core/cases/decisions.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { aboutRemedy, decideByLimits, recordDecision } from '../../../core/ledger/authority.ts';
import { getRemedy } from '../../../core/ledger/remedies.ts';
import { returnFacts } from '../../../core/ledger/return-facts.ts';
import { idOrNull, step } from '../../../core/steps/step.ts';
import { requestOf, stateOf, updateState } from '../record/state.ts';
import { escalate } from './escalate.ts';

// Each returns the approval to wait for, or null if policy authorises the remedy by itself.

export function decisionActivities({ db }: Dependencies) {
  return {
    applyReturnPolicy: (case_id: string, remedy_id: string, round: number) =>
      step(
        db,
        case_id,
        `apply policy ${round}`,
        z.object({ approval_id: idOrNull, kind: remedyKind }),
        async (scope) => {
          const { trx, tenant, case: aCase } = scope;
          const [remedy, approvals] = await Promise.all([getRemedy(trx, remedy_id), approvalsOfCase(trx, case_id)]);
          const { order } = await lockLedger(trx, tenant.id, remedy.order_id);
          const { condition_verdict: seen, defect_confirmed_by } = stateOf(scope);
          const facts = await returnFacts(trx, tenant, {
            order,
            remedy,
            began_as_exchange: requestOf(scope).resolution === 'exchange',
            claim: remedy.claim,
            resolution: remedy.kind === 'goodwill' ? 'store_credit' : remedy.kind,
            goods: {
              condition: requestOf(scope).condition,
              seen_in_photos: seen && (seen.shows_product ? (seen.is_worn ? 'worn' : 'unworn') : 'other_goods'),
              defect: defect_confirmed_by !== null,
              awaited_by_supervisor: approvals.some(({ subject }) => subject === 'remedy'),
            },
            returned_at: aCase.opened_at,
            zone: scope.time_zone,
            staff_id: aCase.opened_by,
          });
          const by_policy = decideReturn(facts, tenant.policy);
          const decision = await recordDecision(scope, remedy, {
            action: 'return.decided',
            facts,
            decision: by_policy,
          });
          // A return that comes back to its supervisor with photos was sent to them by the round before.
          if (!facts.awaited_by_supervisor) {
            const outcome = returnOutcome(facts.resolution, remedy.amount_minor, decision.reasons);
            await keepDecisions(scope, { ...aboutRemedy(remedy), type: 'return', facts, outcome });
          }
          updateState(scope, { cap_authorization: decision.route === 'automatic' ? 'policy' : null });
          const approval_id =
            decision.route === 'automatic'
              ? null
              : await escalate(scope, { subject: 'remedy', reasons: decision.reasons, remedy });
          return { approval_id, kind: remedy.kind };
        },
      ),

    /** For money that ends an exchange. The return is already accepted, so only the limits remain. */
    applyMoneyLimits: (case_id: string, remedy_id: string): Promise<string | null> =>
      step(db, case_id, `apply limits ${remedy_id}`, idOrNull, async (scope) => {
        const { trx, tenant } = scope;
        const remedy = await getRemedy(trx, remedy_id);
        await lockLedger(trx, tenant.id, remedy.order_id);
        const decision = await decideByLimits(scope, remedy, {
          action: 'limits.decided',
          staff_id: scope.case.opened_by,
        });
        updateState(scope, { cap_authorization: decision.route === 'automatic' ? 'policy' : null });
        return decision.route === 'automatic'
          ? null
          : escalate(scope, { subject: 'remedy', reasons: decision.reasons, remedy });
      }),
  };
}
