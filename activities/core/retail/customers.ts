import { normaliseEmail, normalisePhone } from '../../../policy/contacts.ts';
import type { CustomerInput } from '../../../policy/contracts/retail.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { type Db, type Saved, upsert, writeBehind } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { derivedId } from '../../files/hashes.ts';
import { keepsChangedAddress } from './changed-addresses.ts';
import { erasedOf } from './tombstones.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    customers: CustomerInput;
  }
}

export type CustomerRow = Row<'customers'>;

/** Gives a buyer who has an email or phone but no id an id, so that a return without a receipt finds the sale. */
export function guestId(tenant: Tenant, { email, phone }: Pick<CustomerInput, 'email' | 'phone'>): string | undefined {
  const contact = email ? normaliseEmail(email) : phone && normalisePhone(phone, tenant.policy.locale);
  return contact ? `guest-${derivedId(tenant.id, contact)}` : undefined;
}

export const contactKeys = ({ policy }: Tenant, { email, phone }: Pick<CustomerInput, 'email' | 'phone'>) => ({
  email_key: email ? normaliseEmail(email) : null,
  phone_key: phone ? normalisePhone(phone, policy.locale) : null,
});

/** Stores nothing of someone who was erased. A guest who turns out to be this customer is merged into them. */
export async function saveCustomer(db: Db, tenant: Tenant, id: string, customer: CustomerInput): Promise<Saved> {
  if ((await erasedOf(db, tenant.id, id)).stand_in) return 'unchanged';
  const { name, email, phone, language, address, never_substitute } = customer;
  const contact = contactKeys(tenant, customer);
  const values = { name, email, phone, language, never_substitute, ...contact };
  const key = { tenant_id: tenant.id, id };
  const keeps_address = address === undefined || (await keepsChangedAddress(db, 'customers', key, address));
  const saved = await upsert(db, 'customers', key, keeps_address ? values : { ...values, address });
  if (saved !== 'unchanged' && (contact.email_key ?? contact.phone_key)) {
    await writeBehind(
      db.raw(
        `select merge_guest(tenant_id, id) from customers
          where tenant_id = :tenant_id and (email_key = :email_key or phone_key = :phone_key) and is_guest(id)`,
        { tenant_id: tenant.id, ...contact },
      ),
    );
  }
  return saved;
}

export async function findCustomer(db: Db, tenant_id: string, id: string): Promise<CustomerRow | undefined> {
  return db('customers').where({ tenant_id, id }).first();
}

/** Everyone on file with this email or this phone, however either is spelt. */
export async function customerIdsByContact(
  db: Db,
  tenant: Tenant,
  { email, phone }: Pick<CustomerInput, 'email' | 'phone'>,
): Promise<string[]> {
  const phone_key = phone && normalisePhone(phone, tenant.policy.locale);
  if (!email && !phone_key) return [];
  return db('customers')
    .where({ tenant_id: tenant.id })
    .where((either) => {
      if (email) void either.orWhere({ email_key: normaliseEmail(email) });
      if (phone_key) void either.orWhere({ phone_key });
    })
    .pluck('id');
}

export async function lockCustomer(trx: Db, tenant_id: string, id: string): Promise<CustomerRow | undefined> {
  return trx('customers').where({ tenant_id, id }).forNoKeyUpdate().first();
}
