import { randomInt } from 'node:crypto';
import { phrase } from '../../../../policy/messages/render.ts';
import { after, before } from '../../../../policy/time.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { tellCustomerWithoutCase } from '../../../core/outbox/queue.ts';
import { findCustomer } from '../../../core/retail/customers.ts';
import { lockName } from '../../../db/database.ts';
import type { Row } from '../../../db/rows.ts';
import { hashOf } from '../../../files/hashes.ts';
import { type ConversationScope, updateState } from './state.ts';

/** Across conversations, so that starting another gives a guesser few more tries and a customer few more messages. */
const CODES_PER_CUSTOMER = { limit: 5, per: '24h' };

const ttlOf = ({ tenant, memory }: ConversationScope) =>
  tenant.policy.conversations[memory.by_email ? 'email_code_ttl' : 'code_ttl'];

type CodeRow = Row<'verification_codes'>;

export async function codesOf({ trx, case: { id } }: CaseScope): Promise<CodeRow[]> {
  return trx('verification_codes').where({ case_id: id }).orderBy('position');
}

async function mayBeSentCode({ trx, tenant, now }: CaseScope, customer_id: string): Promise<boolean> {
  await lockName(trx, 'verification', tenant.id, customer_id);
  const sent = await trx('verification_codes')
    .where({ tenant_id: tenant.id, customer_id })
    .where('sent_at', '>', before(now, CODES_PER_CUSTOMER.per));
  return sent.length < CODES_PER_CUSTOMER.limit;
}

/** The message belongs to no case, because whoever is asking can read the case's messages. */
export async function sendCode(scope: ConversationScope, customer_id: string | null): Promise<void> {
  const { trx, tenant, now, time_zone } = scope;
  const customer = customer_id === null ? undefined : await findCustomer(trx, tenant.id, customer_id);
  const to = customer && (await mayBeSentCode(scope, customer.id)) ? customer : undefined;
  const code = String(randomInt(1_000_000)).padStart(6, '0');
  const key = `${scope.case.id} code ${(await codesOf(scope)).length}`;
  const message_id =
    to &&
    (await tellCustomerWithoutCase({ trx, tenant, now, time_zone, key }, to, phrase('verification_code', { code }), {
      urgent: true,
      expires_at: after(now, ttlOf(scope)),
    }));
  await trx('verification_codes').insert({
    tenant_id: tenant.id,
    case_id: scope.case.id,
    customer_id: to?.id ?? null,
    code_hash: hashOf([scope.case.id, code]),
    message_id: message_id ?? null,
    sent_at: now,
  });
  if (message_id) scope.memory.to_deliver.push(message_id);
}

/** Whose code this is, if it is the latest and still fresh. */
export function holderOfCode(scope: ConversationScope, sent: CodeRow, code: string, at: Date) {
  const fresh = at <= after(sent.sent_at, ttlOf(scope));
  return fresh && sent.code_hash === hashOf([scope.case.id, code]) ? sent.customer_id : null;
}

export async function markVerified(scope: CaseScope, customer_id: string, how: string): Promise<void> {
  scope.case.customer_id = customer_id;
  updateState(scope, { verified: true });
  await audit(scope, { action: 'customer.verified', summary: `Verified by ${how}` });
}
