import type { ModelCall } from '../../../policy/contracts/model.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { boundOf, localDate } from '../../../policy/time.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { type Db, rowsOf } from '../../db/database.ts';

/** Anyone can start a chat, so those that nobody answers for must leave the rest of the budget to the shop's own work. */
const STRANGERS_SHARE = 1 / 2;
const STRANGERS_CHATS = `select id from cases where kind = 'conversation' and opened_by is null and customer_id is null`;

/** In the tenant's day, in US dollars. */
export async function spentToday(db: Db, { id, policy: { time_zone } }: Tenant, { by_strangers = false } = {}) {
  const [today] = await rowsOf<{ spent: number }>(
    db,
    `select coalesce(sum(cost_micro_usd), 0) as spent from model_calls
      where tenant_id = :id and at >= :midnight and cost_micro_usd > 0
            ${by_strangers ? `and case_id in (${STRANGERS_CHATS})` : ''}`,
    { id, midnight: boundOf(localDate(new Date(), time_zone), time_zone, 'start') },
  );
  return (today?.spent ?? 0) / 1_000_000;
}

export const modelUsage = (db: Db) => ({
  async record(call: ModelCall): Promise<void> {
    await db('model_calls').insert(call);
  },

  /** By the policy in force, not a case's pinned one, so that a lowered budget binds at once. */
  async withinBudget(tenant_id: string, case_id: string | null): Promise<boolean> {
    const tenant = await loadTenant(db, tenant_id);
    const budget = tenant.policy.models.daily_budget_usd;
    const spent = await spentToday(db, tenant);
    if (spent >= budget) return false;
    if (spent < budget * STRANGERS_SHARE) return true;
    const [stranger] = await rowsOf(db, `${STRANGERS_CHATS} and id = :case_id`, { case_id });
    return !stranger || (await spentToday(db, tenant, { by_strangers: true })) < budget * STRANGERS_SHARE;
  },
});

export async function modelCallsOfCase(db: Db, case_id: string): Promise<ModelCall[]> {
  return db<ModelCall>('model_calls').where({ case_id }).orderBy('position');
}
