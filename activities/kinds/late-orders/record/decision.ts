import { delayOutcome } from '../../../../policy/backtest/outcomes.ts';
import { keepDecisions } from '../../../core/cases/decisions.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { rowsOf } from '../../../db/database.ts';
import { stateOf } from './state.ts';

/** An order that is on time is kept too, since a draft with less tolerance may find it late. */
export async function keepDelay(scope: CaseScope): Promise<void> {
  const { assessed, at_risk, rule_failed, goodwill_minor } = stateOf(scope);
  if (!assessed) return;
  const { id: case_id, tenant_id, order_id } = scope.case;
  const [others] = await rowsOf<{ total: number }>(
    scope.trx,
    `select coalesce(sum(amount_minor), 0) as total from remedies
      where tenant_id = :tenant_id and order_id = :order_id and case_id <> :case_id
        and kind = 'goodwill' and status <> 'released'`,
    { tenant_id, order_id, case_id },
  );
  const goodwill_drawn_minor = others?.total ?? 0;
  const room_minor = scope.tenant.policy.payments.goodwill_limit_minor - goodwill_drawn_minor;
  await keepDecisions(scope, {
    type: 'delay',
    matter: case_id,
    order_id,
    facts: { ...assessed, goodwill_drawn_minor },
    outcome: delayOutcome({ at_risk, rule_failed, band_minor: goodwill_minor, room_minor }),
  });
}
