import { z } from 'zod';
import { inAgentsCase } from '../../../../policy/approvals/agents.ts';
import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { defectOutcome } from '../../../../policy/backtest/outcomes.ts';
import type { CaseStart } from '../../../../policy/case-protocol.ts';
import { caseKind } from '../../../../policy/contracts/cases.ts';
import { narrowedTo } from '../../../../policy/ledger/parts.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { decideReturn } from '../../../../policy/returns/decide.ts';
import { claimsDefect, weighDefect } from '../../../../policy/returns/defects.ts';
import { leadResolution } from '../../../../policy/returns/items.ts';
import type { ApprovalRequest } from '../../../core/approvals/requests.ts';
import { getApproval } from '../../../core/cases/approval-rows.ts';
import { keepDecisions } from '../../../core/cases/decisions.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { withDoubts } from '../../../core/ledger/doubts.ts';
import { getRemedy, lowerRemedy, narrowRemedy, updateRemedy } from '../../../core/ledger/remedies.ts';
import { idOrNull, step } from '../../../core/steps/step.ts';
import { judgeCasePhotos } from '../record/photos.ts';
import { noteTried, stateOf, updateState } from '../record/state.ts';
import { refuseSomeGoods } from '../record/store-tasks.ts';
import { openClaims } from '../record/supplier-claims.ts';
import { factsOf, faultyItems, liveItems } from '../record/wish.ts';
import { escalate } from './escalate.ts';
import { wantAnotherPhoto } from './photos.ts';

const weighing = z.union([
  z.object({ route: z.enum(['confirmed', 'more_angles']) }),
  z.object({ route: z.literal('inspection'), approval_id: z.string() }),
]);
const caseStart = z.object({
  case_id: z.string(),
  tenant_id: z.string(),
  kind: caseKind,
  location_id: idOrNull,
  seq: z.int(),
});

async function reasonsIfConfirmed(scope: CaseScope, remedy: RemedyRow): Promise<Reason[]> {
  const by_policy = decideReturn(await factsOf(scope, remedy, { defect: true }), scope.tenant.policy);
  const { reasons } = scope.case.opened_by_agent ? inAgentsCase(by_policy, remedy.amount_minor) : by_policy;
  return withDoubts(scope.trx, remedy, reasons);
}

export function defectActivities({ db }: Dependencies) {
  return {
    weighDefect: (case_id: string, remedy_id: string, round: number) =>
      step(db, case_id, `weigh defect ${round}`, weighing, async (scope) => {
        const { defect_classification: found, asked_for_angles } = stateOf(scope);
        const facts = {
          enough_photos: (await judgeCasePhotos(scope)).passed,
          finding: found && {
            shows_product: found.shows_product,
            fault_type: found.fault_type,
            confidence: found.confidence,
            missing_angles: found.missing_angles,
          },
          asked_for_angles,
        };
        const weighed = weighDefect(facts, scope.tenant.policy);
        const summary = 'policy_line' in weighed ? weighed.policy_line : `Defect: ${weighed.route.replace('_', ' ')}`;
        await audit(scope, {
          action: 'defect.weighed',
          actor: 'policy',
          summary,
          facts,
          result: { route: weighed.route },
        });
        await keepDecisions(scope, { type: 'defect', matter: case_id, facts, outcome: defectOutcome(weighed) });

        if (weighed.route === 'more_angles') {
          updateState(scope, { asked_for_angles: true });
          await wantAnotherPhoto(scope, { angles: found?.missing_angles ?? [] });
        }
        if (weighed.route !== 'inspection') return weighed;

        if (found) noteTried(scope, `The model saw: ${found.explanation}`);
        const remedy = await getRemedy(scope.trx, remedy_id);
        // One approval covers all of a return's reasons, and only a supervisor can answer for the others.
        const others = await reasonsIfConfirmed(scope, remedy);
        const reasons: Reason[] = [{ code: 'defect_inspection', policy_line: weighed.policy_line }, ...others];
        const roles: ApprovalRequest['roles'] = others.length > 0 ? ['supervisor'] : ['supervisor', 'purchasing'];
        const approval_id = await escalate(
          scope,
          { subject: 'defect', roles, reasons, remedy },
          phrase('return_inspecting', {}),
        );
        return { route: 'inspection' as const, approval_id };
      }),

    /** Opens a claim with each supplier, and returns them for the workflow to start. */
    confirmDefect: (case_id: string, remedy_id: string, inspection_id: string | null): Promise<CaseStart[]> =>
      step(db, case_id, 'confirm defect', z.array(caseStart), async (scope) => {
        const remedy = await getRemedy(scope.trx, remedy_id);
        if (inspection_id !== null) {
          const { approved_amount_minor, decision } = await getApproval(scope.trx, inspection_id);
          const lowered = await lowerRemedy(scope, remedy, approved_amount_minor ?? remedy.amount_minor);
          await updateRemedy(scope.trx, lowered, { kind: decision?.resolution ?? remedy.kind });
        }
        updateState(scope, { defect_confirmed_by: inspection_id === null ? 'model' : 'inspection' });
        return openClaims(scope, remedy, faultyItems(scope));
      }),

    /** A withdrawal needs no reason, so it goes on whole. Any other return goes on without these goods. */
    dismissDefect: (case_id: string, remedy_id: string): Promise<void> =>
      step(db, case_id, 'dismiss defect', async (scope) => {
        const refused = liveItems(scope).filter(claimsDefect);
        updateState(scope, { defect_dismissed: true });
        if (stateOf(scope).withdrawal) return;
        const remedy = await getRemedy(scope.trx, remedy_id);
        await narrowRemedy(scope, remedy, narrowedTo(remedy.claim, liveItems(scope)));
        await updateRemedy(scope.trx, remedy, { kind: leadResolution(liveItems(scope)) });
        await refuseSomeGoods(scope, refused);
      }),
  };
}
