import type { Page, PageQuery } from '../../../policy/contracts/common.ts';
import type { Role, Staff, StaffInput } from '../../../policy/contracts/staff.ts';
import { notFound } from '../../../policy/refusal.ts';
import { type Db, readPage, type Saved, upsert } from '../../db/database.ts';

const UNRESTRICTED = {
  name: null,
  slack_user_id: null,
  location_ids: null,
  limit_minor: null,
  deputy_id: null,
  removed_at: null,
};

/** Someone who was removed keeps their row, so that what they did still has their name. */
const staffOf = (db: Db, tenant_id: string) => db<Staff>('staff').where({ tenant_id }).whereNull('removed_at');

export const saveStaff = (db: Db, tenant_id: string, id: string, { email, ...staff }: StaffInput): Promise<Saved> =>
  upsert(db, 'staff', { tenant_id, id }, { ...UNRESTRICTED, ...staff, ...(email !== undefined && { email }) });

export async function findStaff(
  db: Db,
  tenant_id: string,
  by: { id: string } | { slack_user_id: string },
): Promise<Staff | undefined> {
  return staffOf(db, tenant_id).where(by).first();
}

export async function requireStaff(db: Db, tenant_id: string, id: string): Promise<Staff> {
  const staff = await findStaff(db, tenant_id, { id });
  if (!staff) throw notFound(`staff member: ${id}`);
  return staff;
}

export async function staffWithRoles(db: Db, tenant_id: string, roles: Role[]): Promise<Staff[]> {
  return staffOf(db, tenant_id).whereIn('role', roles).orderBy('id');
}

/** A session or an invitation is no way in, because it runs out. */
export async function adminsWithAWayIn(db: Db, tenant_id: string): Promise<Staff[]> {
  return db<Staff>('staff')
    .where({ tenant_id, role: 'admin' })
    .whereRaw(
      `(exists (select from passwords p where (p.tenant_id, p.staff_id) = (staff.tenant_id, staff.id)) or
        exists (select from api_keys k where (k.tenant_id, k.staff_id) = (staff.tenant_id, staff.id) and revoked_at is null))`,
    )
    .orderBy('id');
}

export const listStaff = (db: Db, tenant_id: string, page: PageQuery): Promise<Page<Staff & { position: number }>> =>
  readPage(staffOf(db, tenant_id), page, 'asc');
