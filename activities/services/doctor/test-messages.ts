import type { TestMessageInput, TestMessageView } from '../../../policy/contracts/setup.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { phrase } from '../../../policy/messages/render.ts';
import { notFound, refuseField } from '../../../policy/refusal.ts';
import { after } from '../../../policy/time.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { normalised } from '../../core/outbox/contact.ts';
import { tellCustomerWithoutCase, tellStaff } from '../../core/outbox/queue.ts';
import { attemptsOfMessage, findMessage } from '../../core/outbox/rows.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import type { Db } from '../../db/database.ts';

export async function readTestMessage(db: Db, { tenant_id }: Staff, id: string): Promise<TestMessageView> {
  const message = await findMessage(db, id);
  if (message?.tenant_id !== tenant_id || message.template !== 'test_message') throw notFound('test message');
  return { id, status: message.status, attempts: await attemptsOfMessage(db, id) };
}

/** It goes through the outbox as any message does, so it meets what a real one would. */
export async function sendTestMessage(
  context: CommandContext,
  staff: Staff,
  input: TestMessageInput,
): Promise<TestMessageView> {
  const tenant = await loadTenant(context.db, staff.tenant_id);
  const { channel } = input;
  const field = channel === 'email' ? 'email' : 'phone';
  if (input.audience === 'customer' && !normalised(input, { tenant })[field])
    throw refuseField(field, channel === 'email' ? 'is needed' : 'must be a phone number');

  const id = await context.db.transaction((trx) => {
    const now = new Date();
    const scope = { trx, tenant, now, time_zone: tenant.policy.time_zone, key: `test ${input.test_id}` };
    const [news, options] = [phrase('test_message', {}), { channel, urgent: true, expires_at: after(now, '2m') }];
    return input.audience === 'staff'
      ? tellStaff(scope, news, { ...options, role: input.role, location_id: input.location_id ?? null })
      : tellCustomerWithoutCase(scope, { [field]: input[field] }, news, options);
  });
  context.deliver({ id, case_id: null, tenant_id: tenant.id });
  return readTestMessage(context.db, staff, id);
}
