import { z } from 'zod';
import type { Page, PageQuery } from '../../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../../policy/contracts/parse.ts';
import { policyDocument } from '../../../policy/contracts/policy.ts';
import type { PolicyCheck, PolicyVersion, RuleTrial } from '../../../policy/contracts/settings.ts';
import { Refusal, refuseField } from '../../../policy/refusal.ts';
import { evaluateRule } from '../../../policy/rules/index.ts';
import { rulesOverLimits } from '../../../policy/rules/limits.ts';
import { RULE_NAMES, RULE_TOOLS } from '../../../policy/rules/tools.ts';
import { patched } from '../../../policy/versions/patch.ts';
import { loadTenant, type PolicyRow } from '../../core/tenants/policies.ts';
import { type Db, readPage } from '../../db/database.ts';

const describe = (schema: z.ZodType) => ({ ...z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }) });

export const describePolicy = () => ({
  policy: describe(policyDocument),
  rule_facts: Object.fromEntries(RULE_NAMES.map((name) => [name, describe(RULE_TOOLS[name].facts)])),
});

export async function listPolicyVersions(db: Db, tenant_id: string, page: PageQuery): Promise<Page<PolicyVersion>> {
  const versions = db('policies')
    .where({ tenant_id })
    .select(db.raw('version::bigint as position'), 'version', 'source', 'created_by', 'created_at');
  const { items, next_cursor } = await readPage<PolicyRow & { position: number }>(
    db.from(versions.as('versions')),
    page,
    'desc',
  );
  return { items: items.map((row) => ({ ...row, created_at: row.created_at.toISOString() })), next_cursor };
}

export async function checkPolicyPatch(
  db: Db,
  tenant_id: string,
  patch: Record<string, unknown>,
): Promise<PolicyCheck> {
  const { policy } = await loadTenant(db, tenant_id);
  try {
    return { errors: [], warnings: rulesOverLimits(patched(policy, patch)) };
  } catch (error) {
    if (error instanceof Refusal) return { errors: error.problems, warnings: [] };
    throw error;
  }
}

export async function tryRule(db: Db, tenant_id: string, { rule, expression, facts }: RuleTrial): Promise<unknown> {
  const { rules } = (await loadTenant(db, tenant_id)).policy;
  const tried = { rules: { ...rules, [rule]: expression ?? rules[rule] } };
  const outcome = evaluateRule(tried, rule, parseOrRefuse(RULE_TOOLS[rule].facts, facts));
  if (!outcome.ok) throw refuseField('expression', outcome.cause);
  return outcome.result;
}
