import type { Db } from '../../db/database.ts';
import { SESSION_LIFETIME } from './sign-in.ts';
import { type IssuedToken, issueToken } from './tokens.ts';

/** Nobody is added this way: an admin gives a person their email first. Undefined for anyone else. */
export async function signInByProvider(
  db: Db,
  tenant_id: string,
  { subject, email }: { subject: string; email: string | undefined },
): Promise<IssuedToken | undefined> {
  if (email === undefined) return undefined;
  // From their first time on, an address that has passed to someone else opens nothing.
  const [staff] = await db('staff')
    .where({ tenant_id, removed_at: null })
    .whereNot({ role: 'integration' })
    .whereRaw('lower(email) = lower(:email) and coalesce(sso_subject, :subject) = :subject', { email, subject })
    .update({ sso_subject: subject })
    .returning('*');
  return staff && issueToken(db, staff, 'session', SESSION_LIFETIME);
}
