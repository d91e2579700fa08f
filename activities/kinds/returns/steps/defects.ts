import { z } from 'zod';
import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { defectOutcome } from '../../../../policy/backtest/outcomes.ts';
import type { CaseStart } from '../../../../policy/case-protocol.ts';
import { caseKind } from '../../../../policy/contracts/cases.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { weighDefect } from '../../../../policy/returns/defects.ts';
import { getApproval } from '../../../core/cases/approval-rows.ts';
import { keepDecisions } from '../../../core/cases/decisions.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit } from '../../../core/cases/scope.ts';
import { getRemedy, lowerRemedy, updateRemedy } from '../../../core/ledger/remedies.ts';
import { idOrNull, step } from '../../../core/steps/step.ts';
import { judgeCasePhotos } from '../record/photos.ts';
import { noteTried, stateOf, updateState } from '../record/state.ts';
import { escalate } from './escalate.ts';
import { wantAnotherPhoto } from './photos.ts';
import { openClaims } from './supplier-claims.ts';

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
        const reasons: Reason[] = [{ code: 'defect_inspection', policy_line: weighed.policy_line }];
        const remedy = await getRemedy(scope.trx, remedy_id);
        const approval_id = await escalate(
          scope,
          { subject: 'defect', roles: ['supervisor', 'purchasing'], reasons, remedy },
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
        return openClaims(scope, remedy);
      }),
  };
}
