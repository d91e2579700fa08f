import { Backtest } from '../../../policy/backtest/index.ts';
import type { BacktestEvent, BacktestPeriod } from '../../../policy/contracts/backtest.ts';
import { date } from '../../../policy/contracts/common.ts';
import type { Policy } from '../../../policy/contracts/policy.ts';
import { refuseField } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { before, boundOf } from '../../../policy/time.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';
import { countDecisions, pagesOfDecisions } from './past-decisions.ts';

/**
 * Refuses a draft or a period at once. The run then yields its progress after each page and its report last, and stops
 * when its reader does. It only reads.
 */
export function backtest(db: Db, tenant: Tenant, draft: Policy, period: BacktestPeriod): AsyncGenerator<BacktestEvent> {
  const { currency, time_zone } = tenant.policy;
  if (draft.currency !== currency) throw refuseField('currency', `must stay ${currency}, which past decisions are in`);
  const now = new Date();
  const since = date.safeParse(period.since).success
    ? boundOf(period.since, time_zone, 'start')
    : before(now, period.since);
  const until = period.until ? boundOf(period.until, time_zone, 'end') : now;
  if (since > until)
    throw refuseField('since', period.until ? 'must not be after `until`' : 'must not be in the future');
  return run(db, tenant, draft, since, until);
}

async function* run(db: Db, tenant: Tenant, draft: Policy, since: Date, until: Date): AsyncGenerator<BacktestEvent> {
  const trial = new Backtest(draft, tenant);
  const span = { tenant_id: tenant.id, from: new Date(since.getTime() - trial.lead_ms), to: until };
  const versions = new Map<number, Policy>();
  const total = await countDecisions(db, span);
  let done = 0;
  yield { progress: { done, total } };

  for await (const page of pagesOfDecisions(db, span)) {
    for (const decision of page) {
      const { at, policy_version } = decision;
      const then = versions.get(policy_version) ?? (await loadTenant(db, tenant.id, policy_version)).policy;
      versions.set(policy_version, then);
      if (at < since) trial.leadIn(decision);
      else trial.weigh(decision, then);
    }
    done = Math.min(total, done + page.length);
    yield { progress: { done, total } };
  }
  const period = { since: since.toISOString(), until: until.toISOString() };
  yield { report: { currency: draft.currency, ...period, ...trial.result() } };
}
