import { hash, verify } from '@node-rs/argon2';
import type { AcceptInvitationInput, InvitationView, SignInInput } from '../../../policy/contracts/sessions.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { forbidden, Refusal } from '../../../policy/refusal.ts';
import { appendAudit, staffActor } from '../../core/tenants/audit.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { requireStaff } from '../../core/tenants/staff.ts';
import type { Db } from '../../db/database.ts';
import { keepingAnAdmin } from './last-admin.ts';
import {
  countAttempt,
  dropToken,
  dropTokensOf,
  endEveryWayIn,
  forgetAttempts,
  holderOfToken,
  type IssuedToken,
  issueToken,
  passwordHashOf,
  personNamed,
  setPasswordHash,
} from './tokens.ts';

/** A shift, with some to spare. */
export const SESSION_LIFETIME = '12h';
const INVITATION_LIFETIME = '72h';
const DEMO_LINK_LIFETIME = '24h';
const ATTEMPTS = { most: 5, period: '15m' };

// The same word can reach us in several Unicode forms, depending on the keyboard.
const hashPassword = (password: string) => hash(password.normalize('NFKC'));

const note = (db: Db, { tenant_id, id }: Staff, action: string, actor: string, summary: string) =>
  appendAudit(db, { tenant_id }, { action, actor, summary, result: { staff_id: id } });

/** The token is in the link's fragment, which browsers send to no server and so to no log. */
const linkTo = (base_url: string, page: string, token: string) => `${base_url.replace(/\/$/, '')}/${page}#${token}`;

/** A link with which someone sets their password, for the first time or anew. It replaces any earlier link. */
export const invite = (
  db: Db,
  base_url: string,
  tenant_id: string,
  staff_id: string,
  actor: string,
): Promise<InvitationView> =>
  db.transaction(async (trx) => {
    const staff = await requireStaff(trx, tenant_id, staff_id);
    if (staff.role === 'integration') throw new Refusal('invalid', 'A system uses a key, and does not sign in');
    await dropTokensOf(trx, staff, 'invitation');
    const { token, expires_at } = await issueToken(trx, staff, 'invitation', INVITATION_LIFETIME);
    await note(trx, staff, 'staff.invited', actor, `Invited ${staff_id}`);
    return { url: linkTo(base_url, 'invitation', token), expires_at: expires_at.toISOString() };
  });

export async function acceptInvitation(db: Db, { token, password }: AcceptInvitationInput): Promise<IssuedToken> {
  const stale = () =>
    new Refusal('unauthenticated', 'This invitation has been used or has expired. Ask for a new one.');
  const staff = await holderOfToken(db, token, ['invitation']);
  if (!staff) throw stale();
  const password_hash = await hashPassword(password);
  return db.transaction(async (trx) => {
    if (!(await dropToken(trx, token))) throw stale();
    await setPasswordHash(trx, staff, password_hash);
    await dropTokensOf(trx, staff, 'session');
    await forgetAttempts(trx, staff);
    await note(trx, staff, 'staff.password_set', staffActor(staff), `${staff.id} set a password`);
    return issueToken(trx, staff, 'session', SESSION_LIFETIME);
  });
}

export async function signIn(db: Db, { tenant_id, staff_id, password }: SignInInput): Promise<IssuedToken> {
  const person = await personNamed(db, { tenant_id, id: staff_id });
  if ((await countAttempt(db, person, ATTEMPTS.period)) > ATTEMPTS.most) {
    throw new Refusal('too_many', 'Too many attempts. Wait 15 minutes, or ask an admin for a new invitation.');
  }
  const stored = await passwordHashOf(db, person);
  // An unknown name costs the same work as a wrong password, so the time taken does not tell them apart.
  const matches = stored
    ? await verify(stored, password.normalize('NFKC'))
    : await hashPassword(password).then(() => false);
  if (!matches) throw new Refusal('unauthenticated', 'The shop, name or password is wrong');
  await forgetAttempts(db, person);
  return issueToken(db, person, 'session', SESSION_LIFETIME);
}

/** For someone who leaves: their password, sessions and links stop working. Their keys are revoked one by one. */
export const revokeSignIn = (db: Db, admin: Staff, staff_id: string): Promise<void> =>
  keepingAnAdmin(db, admin.tenant_id, async (trx) => {
    const staff = await requireStaff(trx, admin.tenant_id, staff_id);
    await endEveryWayIn(trx, staff);
    await note(trx, staff, 'staff.sign_in_revoked', staffActor(admin), `${staff_id} can no longer sign in`);
  });

/** Only a demo tenant lets anyone in without a password. */
async function demoStaff(db: Db, tenant_id: string, staff_id: string): Promise<Staff> {
  if (!(await loadTenant(db, tenant_id)).demo) throw forbidden(`${tenant_id} is not a demo tenant`);
  return requireStaff(db, tenant_id, staff_id);
}

/** Replaces the link of the last start. */
export async function createDemoLink(db: Db, base_url: string, tenant_id: string): Promise<string> {
  const admin = await demoStaff(db, tenant_id, 'admin');
  await dropTokensOf(db, admin, 'demo_link');
  return linkTo(base_url, 'demo', (await issueToken(db, admin, 'demo_link', DEMO_LINK_LIFETIME)).token);
}

export async function followDemoLink(db: Db, token: string): Promise<IssuedToken> {
  const staff = await holderOfToken(db, token, ['demo_link']);
  if (!staff) throw new Refusal('unauthenticated', 'This link has expired. Start Makegood again for a new one.');
  return issueToken(db, staff, 'demo_session', SESSION_LIFETIME);
}

/** Lets whoever came by the demo link try each role of each demo tenant. */
export async function switchDemoSession(
  db: Db,
  session: string,
  tenant_id: string,
  staff_id: string,
): Promise<IssuedToken> {
  if (!(await holderOfToken(db, session, ['demo_session'])))
    throw forbidden('Only a session from the demo link can switch');
  const issued = await issueToken(db, await demoStaff(db, tenant_id, staff_id), 'demo_session', SESSION_LIFETIME);
  await dropToken(db, session);
  return issued;
}
