import type { Page, PageQuery } from '../../../policy/contracts/common.ts';
import type { ListedStaff, Staff, StaffEdit, StaffInput } from '../../../policy/contracts/staff.ts';
import { conflict, notFound, refuseField } from '../../../policy/refusal.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import { findStaff, listStaff, requireStaff, saveStaff } from '../../core/tenants/staff.ts';
import type { Db, Saved } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { freeClaimsOf } from '../../kinds/conversations/commands.ts';
import { insertKey, type KeyRow, markKeyRevoked } from './keys.ts';
import { keepingAnAdmin } from './last-admin.ts';
import { endEveryWayIn } from './tokens.ts';

export const versionOf = ({
  role,
  name,
  email,
  slack_user_id,
  location_ids,
  limit_minor,
  deputy_id,
}: StaffInput): string =>
  hashOf(
    [role, name, slack_user_id, location_ids, limit_minor, deputy_id, ...(email ? [email] : [])].map(
      (value) => value ?? null,
    ),
  ).slice(0, 16);

export const putStaff = (db: Db, tenant_id: string, id: string, edit: StaffEdit, actor: string): Promise<Saved> =>
  keepingAnAdmin(db, tenant_id, async (trx) => {
    const { version: read_version, ...staff } = edit;
    const { role, slack_user_id, location_ids, limit_minor, deputy_id } = staff;
    if (deputy_id === id) throw refuseField('deputy_id', 'must be someone else');
    const stored = read_version === undefined ? undefined : await findStaff(trx, tenant_id, { id });
    if (stored && ![read_version, versionOf(staff)].includes(versionOf(stored)))
      throw conflict(`Someone else has saved ${id} meanwhile. Look at the record as it is now, and save again.`);
    const holder = slack_user_id ? await findStaff(trx, tenant_id, { slack_user_id }) : undefined;
    if (holder && holder.id !== id) throw refuseField('slack_user_id', `already belongs to ${holder.id}`, 'conflict');

    if (staff.email !== undefined) await claimEmail(trx, { tenant_id, id }, staff.email);
    const saved = await saveStaff(trx, tenant_id, id, staff);
    if (saved === 'unchanged') return saved;
    const result = { staff_id: id, role, location_ids, limit_minor, deputy_id };
    await appendAudit(trx, { tenant_id }, { action: 'staff.saved', actor, summary: `${id} is ${role}`, result });
    return saved;
  });

/** Another address is another person at the identity provider. */
async function claimEmail(
  trx: Db,
  { tenant_id, id }: Pick<Staff, 'tenant_id' | 'id'>,
  email: string | null,
): Promise<void> {
  const holder = email
    ? await trx('staff').where({ tenant_id }).whereRaw('lower(email) = lower(?)', [email]).first()
    : undefined;
  if (holder && holder.id !== id)
    throw refuseField('email', `already belongs to ${holder.name ?? holder.id}`, 'conflict');
  if (!holder) await trx('staff').where({ tenant_id, id }).update({ sso_subject: null });
}

export async function viewStaff(
  db: Db,
  tenant_id: string,
  query: PageQuery,
  has_sso: boolean,
): Promise<Page<ListedStaff>> {
  const [page, with_password, invited] = await Promise.all([
    listStaff(db, tenant_id, query),
    db('passwords').where({ tenant_id }).pluck('staff_id'),
    db('staff_tokens')
      .where({ tenant_id, purpose: 'invitation' })
      .where('expires_at', '>', new Date())
      .pluck('staff_id'),
  ]);
  const waysOf = ({ id, email, role }: Staff): ListedStaff['sign_in'] => [
    ...(with_password.includes(id) ? (['password'] as const) : []),
    ...(has_sso && email && role !== 'integration' ? (['single_sign_on'] as const) : []),
    ...(invited.includes(id) ? (['invitation'] as const) : []),
  ];
  return { ...page, items: page.items.map((each) => ({ ...each, version: versionOf(each), sign_in: waysOf(each) })) };
}

/** Every way in ends, and what they had claimed goes back to its queue. Saying it twice changes nothing. */
export async function removeStaff(context: CommandContext, admin: Staff, id: string): Promise<void> {
  const { tenant_id } = admin;
  if (id === admin.id) throw conflict('Nobody removes themselves. Ask another admin');
  await keepingAnAdmin(context.db, tenant_id, async (trx) => {
    const staff = await trx('staff').where({ tenant_id, id }).first();
    if (!staff) throw notFound(`staff member: ${id}`);
    if (staff.removed_at) return;
    await endEveryWayIn(trx, staff);
    await trx('api_keys').where({ tenant_id, staff_id: id, revoked_at: null }).update({ revoked_at: new Date() });
    await trx('staff')
      .where({ tenant_id, id })
      .update({ removed_at: new Date(), slack_user_id: null, deputy_id: null });
    await trx('staff').where({ tenant_id, deputy_id: id }).update({ deputy_id: null });
    const entry = {
      action: 'staff.removed',
      actor: staffActor(admin),
      summary: `Removed ${id}`,
      result: { staff_id: id },
    };
    await appendAudit(trx, { tenant_id }, entry);
  });
  await freeClaimsOf(context, admin, id);
}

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
