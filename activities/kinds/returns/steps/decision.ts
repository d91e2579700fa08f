import { z } from 'zod';
import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { returnOutcome } from '../../../../policy/backtest/outcomes.ts';
import { remedyKind } from '../../../../policy/contracts/cases.ts';
import { decideReturn, moneyIn } from '../../../../policy/returns/decide.ts';
import { type ApprovalRow, approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import { keepDecisions } from '../../../core/cases/decisions.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { aboutRemedy, decideByLimits, recordDecision } from '../../../core/ledger/authority.ts';
import { getRemedy, updateRemedy } from '../../../core/ledger/remedies.ts';
import { idOrNull, step } from '../../../core/steps/step.ts';
import { chargeFee } from '../record/fee.ts';
import { stateOf, updateState } from '../record/state.ts';
import { factsOf } from '../record/wish.ts';
import { escalate } from './escalate.ts';

/** Whoever confirmed the defect or the only likely sale was shown these reasons too, and is not asked again. */
function covers(
  { status, subject, reasons, approved_amount_minor, brief }: ApprovalRow,
  remedy: RemedyRow,
  needed: Reason[],
): boolean {
  const is_about_it = subject === 'defect' || (subject === 'sale' && brief.candidates[0]?.order_id === remedy.order_id);
  return (
    status === 'approved' &&
    is_about_it &&
    (approved_amount_minor ?? -1) >= remedy.amount_minor &&
    needed.every(({ code }) => reasons.includes(code))
  );
}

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
          const { trx, tenant } = scope;
          const [reserved, approvals] = await Promise.all([getRemedy(trx, remedy_id), approvalsOfCase(trx, case_id)]);
          if (stateOf(scope).agreed) return { approval_id: null, kind: reserved.kind };
          // How awaited goods come back may still change, and the fee with it.
          const remedy = stateOf(scope).awaits_goods ? reserved : await chargeFee(scope, reserved);
          const facts = await factsOf(scope, remedy, {
            defect: stateOf(scope).defect_confirmed_by !== null,
            awaited_by_supervisor: approvals.some(({ subject }) => subject === 'remedy'),
          });
          const by_policy = decideReturn(facts, tenant.policy);
          const decision = await recordDecision(scope, remedy, {
            action: 'return.decided',
            facts,
            decision: by_policy,
          });
          // A return that comes back to its supervisor with photos was sent to them by the round before.
          if (!facts.awaited_by_supervisor) {
            const outcome = returnOutcome(facts.resolution, moneyIn(facts), decision.reasons);
            await keepDecisions(scope, { ...aboutRemedy(remedy), type: 'return', facts, outcome });
          }
          const covering =
            decision.route === 'approval' &&
            approvals.findLast((approval) => covers(approval, remedy, decision.reasons));
          if (covering) {
            await updateRemedy(trx, remedy, { approval_id: covering.id, authorised_at: covering.ended_at });
            updateState(scope, { cap_authorization: 'supervisor' });
            return { approval_id: null, kind: remedy.kind };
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
