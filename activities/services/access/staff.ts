import type { Staff, StaffEdit, StaffInput } from '../../../policy/contracts/staff.ts';
import { conflict, notFound, refuseField } from '../../../policy/refusal.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import { findStaff, requireStaff, saveStaff } from '../../core/tenants/staff.ts';
import type { Db } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { insertKey, type KeyRow, markKeyRevoked } from './keys.ts';
import { keepingAnAdmin } from './last-admin.ts';

export const versionOf = ({ role, name, slack_user_id, location_ids, limit_minor, deputy_id }: StaffInput): string =>
  hashOf([role, name, slack_user_id, location_ids, limit_minor, deputy_id].map((value) => value ?? null)).slice(0, 16);

export const putStaff = (db: Db, tenant_id: string, id: string, edit: StaffEdit, actor: string): Promise<void> =>
  keepingAnAdmin(db, tenant_id, async (trx) => {
    const { version: read_version, ...staff } = edit;
    const { role, slack_user_id, location_ids, limit_minor, deputy_id } = staff;
    if (deputy_id === id) throw refuseField('deputy_id', 'must be someone else');
    const stored = read_version === undefined ? undefined : await findStaff(trx, tenant_id, { id });
    if (stored && ![read_version, versionOf(staff)].includes(versionOf(stored)))
      throw conflict(`Someone else has saved ${id} meanwhile. Look at the record as it is now, and save again.`);
    const holder = slack_user_id ? await findStaff(trx, tenant_id, { slack_user_id }) : undefined;
    if (holder && holder.id !== id) throw refuseField('slack_user_id', `already belongs to ${holder.id}`, 'conflict');

    if ((await saveStaff(trx, tenant_id, id, staff)) === 'unchanged') return;
    const result = { staff_id: id, role, location_ids, limit_minor, deputy_id };
    await appendAudit(trx, { tenant_id }, { action: 'staff.saved', actor, summary: `${id} is ${role}`, result });
  });

export const createKey = (
  db: Db,
  tenant_id: string,
  staff_id: string,
  actor = 'cli',
): Promise<{ id: string; key: string }> =>
  db.transaction(async (trx) => {
    await requireStaff(trx, tenant_id, staff_id);
    const created = await insertKey(trx, tenant_id, staff_id);
    await auditKey(trx, 'created', actor, { id: created.id, tenant_id, staff_id });
    return created;
  });

/** The operator may revoke any key, and can make another; an `admin` only their own tenant's, and not the last way in. */
export function revokeKey(db: Db, id: string, admin?: Staff): Promise<void> {
  async function revoke(trx: Db): Promise<void> {
    const key = await markKeyRevoked(trx, { id, ...(admin && { tenant_id: admin.tenant_id }) });
    if (!key) throw notFound('key');
    await auditKey(trx, 'revoked', admin ? staffActor(admin) : 'cli', key);
  }
  return admin ? keepingAnAdmin(db, admin.tenant_id, revoke) : db.transaction(revoke);
}

function auditKey(
  trx: Db,
  what: string,
  actor: string,
  { id, tenant_id, staff_id }: Pick<KeyRow, 'id' | 'tenant_id' | 'staff_id'>,
) {
  const summary = `Key ${id} of ${staff_id} ${what}`;
  return appendAudit(trx, { tenant_id }, { action: `key.${what}`, actor, summary, result: { key_id: id, staff_id } });
}
