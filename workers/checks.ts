import { identityProvider } from '../activities/connectors/oidc/index.ts';
import { allTenants } from '../activities/core/tenants/policies.ts';
import type { Db } from '../activities/db/database.ts';
import { checkAnthropic } from '../activities/model/check.ts';
import { modelSettings } from '../activities/model/settings.ts';
import { spentToday } from '../activities/services/admin/model-budget.ts';
import { checkEasyPost } from '../activities/services/doctor/easypost.ts';
import { checkSeller } from '../activities/services/doctor/getting-started.ts';
import { checkMessaging } from '../activities/services/doctor/messaging.ts';
import { checkPayments } from '../activities/services/doctor/payments.ts';
import { setupFaults } from '../activities/services/doctor/setup.ts';
import { checkShop } from '../activities/services/doctor/shop.ts';
import { checkSlack } from '../activities/services/doctor/slack.ts';
import { checkWebhooks } from '../activities/services/doctor/webhooks.ts';
import { platformOf } from '../activities/services/setup/platforms.ts';
import type { Finding, Findings } from '../policy/finding.ts';
import type { Tenant } from '../policy/tenant.ts';
import type { Settings } from './settings.ts';

async function checkBudget(db: Db, tenant: Tenant): Promise<Finding> {
  const [spent, budget] = [await spentToday(db, tenant), tenant.policy.models.daily_budget_usd];
  const says = `$${spent.toFixed(2)} of today's budget of $${budget.toFixed(2)} is spent`;
  if (spent < budget || budget === 0) return { status: 'ok', says };
  return {
    status: 'fault',
    says: `${says}, so no model is asked until midnight`,
    fix: 'Raise models.daily_budget_usd',
  };
}

/** Asks every outside system that `wire` would give this tenant whether it will work. */
async function checkConnectors(db: Db, settings: Settings, tenant: Tenant): Promise<Findings> {
  const own = settings.ofTenant(tenant.id);
  const platform = platformOf(db, tenant.id, own);
  const [messaging, Slack, Anthropic, EasyPost, store, payments] = await Promise.all([
    checkMessaging(db, settings, tenant),
    checkSlack(db, tenant, own, settings),
    checkAnthropic(modelSettings(own)),
    checkEasyPost(db, tenant, own, settings.PUBLIC_URL),
    platform?.check(tenant, settings.PUBLIC_URL),
    checkPayments(own, tenant, settings.PUBLIC_URL),
  ]);
  const Webhooks = await checkWebhooks(db, tenant.id, own);
  return {
    ...messaging,
    Books: checkSeller(tenant),
    Slack,
    Anthropic: own.ANTHROPIC_API_KEY ? [...Anthropic, await checkBudget(db, tenant)] : Anthropic,
    ...payments,
    EasyPost,
    ...(platform && { [platform.title]: store }),
    Webhooks,
    'Sign-on': await identityProvider(own)?.check(settings.PUBLIC_URL),
    ...(await checkShop(db, settings, tenant)),
  };
}

/** Those answers, after whatever is wrong with the settings themselves. */
export async function checkTenant(db: Db, settings: Settings, tenant: Tenant): Promise<Findings> {
  const all = await allTenants(db);
  const findings = await checkConnectors(db, settings, tenant);
  for (const fault of setupFaults(settings, all)) {
    // Slack's own check already says when it is half set.
    if (fault.tenant_id !== tenant.id || fault.connector === 'Slack') continue;
    findings[fault.connector] = [fault, ...(findings[fault.connector] ?? [])];
  }
  return findings;
}
