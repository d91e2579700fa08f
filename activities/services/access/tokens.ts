import { randomBytes } from 'node:crypto';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { findByName, spellingOf } from '../../../policy/names.ts';
import { after } from '../../../policy/time.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';

export type TokenPurpose = 'invitation' | 'demo_link' | 'session' | 'demo_session';

type Person = Pick<Staff, 'tenant_id' | 'id'>;

export interface IssuedToken {
  token: string;
  expires_at: Date;
}

export async function issueToken(
  db: Db,
  { tenant_id, id: staff_id }: Person,
  purpose: TokenPurpose,
  lifetime: string,
): Promise<IssuedToken> {
  const token = randomBytes(32).toString('base64url');
  const expires_at = after(new Date(), lifetime);
  await db('staff_tokens').where({ tenant_id, staff_id }).where('expires_at', '<', new Date()).delete();
  await db('staff_tokens').insert({ hash: hashOf(token), purpose, tenant_id, staff_id, expires_at });
  return { token, expires_at };
}

export async function holderOfToken(
  db: Db,
  token: string,
  purposes: TokenPurpose[],
): Promise<(Staff & { purpose: TokenPurpose }) | undefined> {
  return db('staff_tokens')
    .join('staff', { 'staff.tenant_id': 'staff_tokens.tenant_id', 'staff.id': 'staff_tokens.staff_id' })
    .where({ hash: hashOf(token) })
    .whereIn('purpose', purposes)
    .where('expires_at', '>', new Date())
    .first<(Staff & { purpose: TokenPurpose }) | undefined>('staff.*', 'purpose');
}

/** False if it was already gone, so of two who use one invitation at once only one succeeds. */
export const dropToken = async (db: Db, token: string): Promise<boolean> =>
  (await db('staff_tokens')
    .where({ hash: hashOf(token) })
    .delete()) > 0;

export async function dropTokensOf(db: Db, { tenant_id, id: staff_id }: Person, purpose?: TokenPurpose): Promise<void> {
  await db('staff_tokens')
    .where({ tenant_id, staff_id, ...(purpose && { purpose }) })
    .delete();
}

export async function passwordHashOf(db: Db, { tenant_id, id: staff_id }: Person): Promise<string | undefined> {
  return (await db('passwords').where({ tenant_id, staff_id }).first<{ hash: string } | undefined>('hash'))?.hash;
}

/** Null takes the password away. */
export async function setPasswordHash(db: Db, { tenant_id, id: staff_id }: Person, hash: string | null): Promise<void> {
  if (hash === null) await db('passwords').where({ tenant_id, staff_id }).delete();
  else await db('passwords').insert({ tenant_id, staff_id, hash }).onConflict(['tenant_id', 'staff_id']).merge();
}

export const tenantNamed = async (db: Db, typed: string): Promise<string | undefined> =>
  findByName(await db<{ id: string }>('tenants').select('id'), typed)?.id;

/** Whom someone means who types "Harborline" and "Eva". A name that fits nobody stays as it was typed. */
export async function personNamed(db: Db, typed: Person): Promise<Person> {
  const tenant_id = (await tenantNamed(db, typed.tenant_id)) ?? typed.tenant_id;
  const staff = await db('passwords').where({ tenant_id }).select<{ id: string }[]>('staff_id as id');
  return { tenant_id, id: findByName(staff, typed.id)?.id ?? typed.id };
}

/** Another spelling gives no more attempts, whether or not the name exists. */
const attemptKey = ({ tenant_id, id }: Person) => hashOf([tenant_id, id].map(spellingOf));

/** Counts before the password is checked, so that attempts made all at once are counted too. */
export async function countAttempt(db: Db, person: Person, period: string): Promise<number> {
  await db('sign_in_attempts').where('resets_at', '<', new Date()).delete();
  const [row] = await rowsOf<{ count: number }>(
    db,
    `insert into sign_in_attempts values (:key, 1, :resets_at)
         on conflict (key) do update set count = sign_in_attempts.count + 1 returning count`,
    { key: attemptKey(person), resets_at: after(new Date(), period) },
  );
  return row?.count ?? 1;
}

export async function forgetAttempts(db: Db, person: Person): Promise<void> {
  await db('sign_in_attempts')
    .where({ key: attemptKey(person) })
    .delete();
}

/** All but their keys. */
export async function endEveryWayIn(trx: Db, person: Person): Promise<void> {
  await setPasswordHash(trx, person, null);
  await dropTokensOf(trx, person);
  await trx('staff').where({ tenant_id: person.tenant_id, id: person.id }).update({ email: null, sso_subject: null });
}
