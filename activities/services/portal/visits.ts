import { randomBytes, randomInt } from 'node:crypto';
import { normaliseEmail } from '../../../policy/contacts.ts';
import type { PortalKnock } from '../../../policy/contracts/portal.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { spellingOf } from '../../../policy/names.ts';
import { notFound, Refusal, refuseField } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { after, before } from '../../../policy/time.ts';
import { rethrowIfOurs } from '../../connectors/own-faults.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { tellCustomerWithoutCase } from '../../core/outbox/queue.ts';
import { findCustomer } from '../../core/retail/customers.ts';
import { searchOrders } from '../../core/retail/orders.ts';
import { catchUpOnOrder } from '../../core/shop/sales.ts';
import { findTenant } from '../../core/tenants/policies.ts';
import { type Db, lockName } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';

// A visitor names an order, and proves with a code that they are its customer. A wrong guess looks like a right one.

const LASTS = '2h';
/** Whether or not the order exists, so that the refusal says nothing of it. */
const TRIES_PER_NUMBER = { limit: 10, per: '1h' };
const CODES_PER_ORDER = { limit: 5, per: '24h' };

export interface Visit {
  tenant: Tenant;
  order_id: string;
  /** Of a gift's recipient: the address that their code went to. */
  gift_hash: string | null;
}

/** A tenant that has turned it off looks like one that does not exist. */
export async function requirePortal(db: Db, tenant_id: string): Promise<Tenant> {
  const tenant = await findTenant(db, tenant_id);
  if (!tenant?.policy.customer_page.portal) throw notFound('portal');
  return tenant;
}

/** Without email or texts no code can leave, so nobody could get in. */
export function sendsCodes({ connectors }: CommandContext, tenant: Tenant): boolean {
  const transports = connectors.transports(tenant);
  return tenant.demo || ['email' as const, ...tenant.policy.messages.channels].some((channel) => transports[channel]);
}

export const giftHash = (token: string, email: string): string => hashOf([token, normaliseEmail(email)]);

/** Whose a photo is, also if no return follows it, so that an erasure finds it. */
export const portalUploader = (order_id: string): string => `portal ${order_id}`;

/** A gift's recipient is not the order's customer, who may ask for all that is theirs. */
export const uploaderIn = ({ tenant, order_id, gift_hash }: Visit) => ({
  tenant_id: tenant.id,
  id: gift_hash === null ? portalUploader(order_id) : 'portal',
});

/** The order that fits, and where its code goes. */
async function match(db: Db, tenant: Tenant, number: string, { proof, gift_email, language }: PortalKnock) {
  await catchUpOnOrder(db, tenant, number).catch(rethrowIfOurs);
  for (const order of await searchOrders(db, tenant.id, { reference: number }, 20)) {
    const customer = order.customer_id ? await findCustomer(db, tenant.id, order.customer_id) : undefined;
    const postcode = (order.shipping_address ?? (gift_email ? null : customer?.address))?.postal_code;
    const fits_postcode = Boolean(postcode) && spellingOf(postcode ?? '') === spellingOf(proof);
    const fits_email = Boolean(customer?.email) && normaliseEmail(customer?.email ?? '') === normaliseEmail(proof);
    if (gift_email && fits_postcode) return { order, to: { email: gift_email, language } };
    if (!gift_email && customer && (fits_postcode || fits_email)) return { order, to: customer };
  }
  return undefined;
}

/** Returns the visit's token, which opens nothing until its code has been typed. */
export async function beginVisit(context: CommandContext, tenant_id: string, knock: PortalKnock): Promise<string> {
  const { db } = context;
  const tenant = await requirePortal(db, tenant_id);
  const number = knock.order.trim().replace(/^#/, '');
  const found = await match(db, tenant, number, knock);
  const [token, code, now] = [
    randomBytes(16).toString('base64url'),
    String(randomInt(1_000_000)).padStart(6, '0'),
    new Date(),
  ];
  // The search looks past case, a `#` and spaces, so they must not buy more tries.
  const [token_hash, number_hash] = [hashOf(token), hashOf([tenant_id, number.replace(/^[#\s]+/, '').toUpperCase()])];

  const message_id = await db.transaction(async (trx) => {
    await lockName(trx, 'portal', tenant_id, number_hash);
    const reached = async (of: object, { limit, per }: typeof CODES_PER_ORDER) =>
      (
        await trx('portal_visits')
          .where({ tenant_id, ...of })
          .where('begun_at', '>', before(now, per))
          .pluck('token_hash')
      ).length >= limit;
    if (await reached({ number_hash }, TRIES_PER_NUMBER))
      throw new Refusal('too_many', 'That is too many tries. Please wait an hour');
    // Strangers who claim a gift must not use up the buyer's codes.
    const is_gift = Boolean(knock.gift_email);
    const sent = found && !(await reached({ order_id: found.order.id, is_gift }, CODES_PER_ORDER)) ? found : undefined;
    await trx('portal_visits').insert({
      token_hash,
      tenant_id,
      number_hash,
      order_id: sent?.order.id ?? null,
      is_gift,
      gift_hash: knock.gift_email ? giftHash(token, knock.gift_email) : null,
      code_hash: hashOf([token, code]),
      begun_at: now,
    });
    const scope = { trx, tenant, now, time_zone: tenant.policy.time_zone, key: `portal ${token_hash}` };
    const options = {
      urgent: true,
      channel: 'email',
      expires_at: after(now, tenant.policy.conversations.code_ttl),
    } as const;
    return sent && tellCustomerWithoutCase(scope, sent.to, phrase('verification_code', { code }), options);
  });
  if (message_id) context.deliver({ id: message_id, case_id: null, tenant_id });
  await db('portal_visits').where('begun_at', '<', before(now, CODES_PER_ORDER.per)).delete();
  return token;
}

export async function verifyVisit(db: Db, token: string, code: string): Promise<void> {
  // The try is counted first, so that many at once get no more than the limit.
  const [visit] = await db('portal_visits')
    .where({ token_hash: hashOf(token) })
    .increment('tries', 1)
    .returning('*');
  const { code_attempts, code_ttl } = visit
    ? (await requirePortal(db, visit.tenant_id)).policy.conversations
    : { code_attempts: 0, code_ttl: '1s' };
  const is_fresh = visit !== undefined && visit.tries <= code_attempts && new Date() <= after(visit.begun_at, code_ttl);
  if (!is_fresh || visit.order_id === null || visit.code_hash !== hashOf([token, code.replaceAll(/\D/g, '')]))
    throw refuseField('code', 'is wrong or has expired');
  await db('portal_visits').where({ token_hash: visit.token_hash }).update({ verified: true });
}

export async function requireVisit(db: Db, token: string): Promise<Visit> {
  const visit = await db('portal_visits')
    .where({ token_hash: hashOf(token), verified: true })
    .where('begun_at', '>', before(new Date(), LASTS))
    .first();
  if (!visit?.order_id) throw new Refusal('unauthenticated', 'This visit has ended. Look your order up again');
  return { tenant: await requirePortal(db, visit.tenant_id), order_id: visit.order_id, gift_hash: visit.gift_hash };
}
