import { type Policy, policyDocument, type PolicyPatch, type PolicyView } from '../../../policy/contracts/policy.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { conflict, refuseField, refuseFields } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { checkPolicy } from '../../../policy/versions/check.ts';
import { overwrittenSettings, patched } from '../../../policy/versions/patch.ts';
import { returnsPolicyText } from '../../../policy/versions/prose.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import { insertPolicy, latestPolicyRow, loadTenant, type PolicyRow } from '../../core/tenants/policies.ts';
import { type Db, lockName } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';

export const viewPolicy = ({ policy, policy_version }: Tenant): PolicyView => ({
  version: policy_version,
  ...policy,
  returns_policy_text: returnsPolicyText(policy),
});

/** Appends what was read from files, unless it is already in force. `db` may be a transaction. */
export function applyPolicy(
  db: Db,
  tenant_id: string,
  document: unknown,
  { force = false } = {},
): Promise<{ version: number; changed: boolean }> {
  const policy = checkPolicy(document);
  return db.transaction(async (trx) => {
    const latest = await lockPolicy(trx, tenant_id);
    const same = latest && hashOf(policyDocument.parse(latest.document)) === hashOf(policy);
    const edited = latest?.source === 'api' && !(await isAsLastApplied(trx, latest));
    // Files that have caught up with an edit make a version all the same, or the next ones would seem to overwrite it.
    if (same && !edited) return { version: latest.version, changed: false };
    if (edited && !same && !force) {
      throw conflict(
        `Version ${latest.version} was made through the API by ${latest.created_by}, after files were last applied. ` +
          'Bring that edit into the files, or overwrite it with --force.',
      );
    }
    return {
      version: await appendVersion(trx, { tenant_id, source: 'files', created_by: 'cli' }, latest, policy),
      changed: true,
    };
  });
}

/** With `version`, the one that its author read, a patch changes no setting that someone else has changed since. */
export const patchPolicy = (db: Db, staff: Staff, patch: PolicyPatch): Promise<PolicyView> =>
  db.transaction(async (trx) => {
    const { tenant_id } = staff;
    const latest = await lockPolicy(trx, tenant_id);
    const current = await loadTenant(trx, tenant_id);
    const policy = patched(current.policy, patch);

    const { version: read_version = current.policy_version } = patch;
    if (read_version > current.policy_version) throw refuseField('version', 'there is no such version');
    if (read_version < current.policy_version) {
      // A repeat of a patch whose answer was lost.
      if (hashOf(policy) === hashOf(current.policy)) return viewPolicy(current);
      const read = await loadTenant(trx, tenant_id, read_version);
      const cause = `has been changed since version ${read_version}, which you edited`;
      const problems = overwrittenSettings(read.policy, current.policy, policy).map((field) => ({ field, cause }));
      if (problems.length > 0) throw refuseFields(problems, 'conflict');
    }
    await appendVersion(trx, { tenant_id, source: 'api', created_by: staffActor(staff) }, latest, policy);
    return viewPolicy(await loadTenant(trx, tenant_id));
  });

/** Edits that have since been undone leave nothing to overwrite. */
async function isAsLastApplied(trx: Db, { tenant_id, document }: PolicyRow): Promise<boolean> {
  const applied = await latestPolicyRow(trx, tenant_id, { source: 'files' });
  return (
    applied !== undefined && hashOf(policyDocument.parse(applied.document)) === hashOf(policyDocument.parse(document))
  );
}

async function lockPolicy(trx: Db, tenant_id: string): Promise<PolicyRow | undefined> {
  await lockName(trx, 'policy', tenant_id);
  return latestPolicyRow(trx, tenant_id);
}

async function appendVersion(
  trx: Db,
  origin: Pick<PolicyRow, 'tenant_id' | 'source' | 'created_by'>,
  latest: PolicyRow | undefined,
  document: Policy,
): Promise<number> {
  const { tenant_id, source, created_by: actor } = origin;
  const currency_changes = latest && policyDocument.parse(latest.document).currency !== document.currency;
  if (currency_changes && (await trx('orders').where({ tenant_id }).first('id'))) {
    throw refuseField('currency', 'cannot change once the tenant has orders');
  }
  const version = (latest?.version ?? 0) + 1;
  await insertPolicy(trx, { ...origin, version, document });
  const summary = `Policy version ${version}, from the ${source}`;
  await appendAudit(trx, { tenant_id, policy_version: version }, { action: 'policy.applied', actor, summary });
  return version;
}
