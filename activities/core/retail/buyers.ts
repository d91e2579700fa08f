import type { CustomerInput } from '../../../policy/contracts/retail.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { type Db, rowsOf, type Saved } from '../../db/database.ts';
import { contactKeys, guestId, lockCustomer, saveCustomer } from './customers.ts';
import { erasedOf } from './tombstones.ts';

export type Buyer = Pick<CustomerInput, 'name' | 'email' | 'phone'>;

async function customerWith(db: Db, tenant: Tenant, buyer: Buyer): Promise<string | undefined> {
  const [found] = await rowsOf<{ id: string | null }>(
    db,
    'select customer_with_contact(:tenant_id, :email_key, :phone_key, null) as id',
    { tenant_id: tenant.id, ...contactKeys(tenant, buyer) },
  );
  return found?.id ?? undefined;
}

/** For a sale that gives an email or a phone but no customer id: whoever is on file with it, or else a guest. */
export async function buyerId(trx: Db, tenant: Tenant, { email, phone }: Buyer): Promise<string | undefined> {
  const as_guest = [...new Set([guestId(tenant, { email }), guestId(tenant, { phone })].flatMap((id) => id ?? []))];
  if (as_guest.length === 0) return undefined;
  for (const id of as_guest) {
    // Someone who was erased stays so under either, unless they have come back as a customer with this email.
    if ((await erasedOf(trx, tenant.id, id)).stand_in) return (await customerWith(trx, tenant, { email })) ?? id;
  }
  return (await customerWith(trx, tenant, { email, phone })) ?? as_guest[0];
}

/** A sale may be years old, so it fills gaps in what we know of its customer and replaces nothing. */
export async function saveBuyer(trx: Db, tenant: Tenant, id: string, { name, email, phone }: Buyer): Promise<Saved> {
  const known = await lockCustomer(trx, tenant.id, id);
  return saveCustomer(trx, tenant, id, {
    name: known?.name ?? name,
    email: known?.email ?? email,
    phone: known?.phone ?? phone,
    language: known?.language,
    never_substitute: known?.never_substitute ?? false,
  });
}
