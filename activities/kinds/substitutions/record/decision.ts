import type { PickFailFacts } from '../../../../policy/backtest/decisions.ts';
import { skipOutcome, swapOutcome } from '../../../../policy/backtest/outcomes.ts';
import type { RuleFacts, RuleOutcome } from '../../../../policy/rules/index.ts';
import { keepDecisions } from '../../../core/cases/decisions.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { auditOfCase } from '../../../core/tenants/audit.ts';
import { stateOf } from './state.ts';

type Judged = { facts: PickFailFacts['circumstances']; result: { reason: PickFailFacts['ruled_out'] } };
type Gated = { facts: { each: RuleFacts<'swap_price_gate'>[] }; result: { each: RuleOutcome<'swap_price_gate'>[] } };

/** Policy has its say over several steps. Once the goods are swapped or skipped, this gathers them into one decision. */
export async function keepPickFail(scope: CaseScope, refund_minor: number): Promise<void> {
  const trail = await auditOfCase(scope.trx, scope.case.id);
  const judged = trail.find(({ action }) => action === 'substitution.judged') as Judged | undefined;
  const gate = trail.find(({ action }) => action === 'rule.swap_price_gate') as Gated | undefined;
  if (!judged) return;

  const { substitute, candidates } = stateOf(scope);
  const verdicts = gate?.result.each.map((outcome) => (outcome.ok ? outcome.result : null)) ?? [];
  const passed = (index: number) => !verdicts.includes(null) && verdicts[index] !== 'REJECT';
  const chosen = substitute && {
    price_minor: substitute.price_minor,
    difference_minor: Math.max(substitute.difference_minor, -refund_minor),
  };
  await keepDecisions(scope, {
    type: 'pick_fail',
    matter: scope.case.id,
    order_id: scope.case.order_id,
    facts: {
      circumstances: judged.facts,
      ruled_out: judged.result.reason,
      gated: gate?.facts.each.map((facts, index) => ({ facts, passed: passed(index) })) ?? [],
      offered: candidates.length > 0,
      chosen,
      refund_minor,
    },
    outcome: substitute ? swapOutcome({ ...substitute, ...chosen }) : skipOutcome(refund_minor),
  });
}
