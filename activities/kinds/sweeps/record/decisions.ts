import { shelfOutcome } from '../../../../policy/backtest/outcomes.ts';
import { actionsOnBatch, type Assessment, type BatchRecord } from '../../../../policy/sweeps/assess.ts';
import { exportLine, type SweepEntry } from '../../../../policy/sweeps/contracts.ts';
import { entryMatter, type KeptDecision } from '../../../core/cases/decisions.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { stateOf } from './state.ts';

export function shelfDecision(
  scope: CaseScope,
  { entry_id, fields }: { entry_id: string; fields: SweepEntry },
  record: BatchRecord,
  assessment: Assessment,
): KeptDecision {
  const line = { ...exportLine.parse(fields), current_price_minor: assessment.fields.regular_price_minor ?? null };
  const actions = actionsOnBatch(line, record).map(
    ({ sweep_date, expiry_date, shelf_zone, action, markdown_pct, regular_price_minor, price_minor, removed_qty }) => ({
      sweep_date,
      expiry_date,
      shelf_zone,
      action,
      markdown_pct,
      regular_price_minor,
      price_minor,
      removed_qty,
    }),
  );
  return {
    type: 'shelf',
    matter: entryMatter(scope.case.id, entry_id),
    facts: { line, sweep_date: stateOf(scope).sweep_date, record: { ...record, actions } },
    outcome: shelfOutcome(assessment),
  };
}
