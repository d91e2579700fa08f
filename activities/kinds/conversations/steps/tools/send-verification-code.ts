import { z } from 'zod';
import { email, id, phone } from '../../../../../policy/contracts/common.ts';
import { customerIdsByContact } from '../../../../core/retail/customers.ts';
import { findOrder } from '../../../../core/retail/orders.ts';
import type { ConversationScope } from '../../record/state.ts';
import { codesOf, sendCode } from '../../record/verification.ts';
import { controlTool, ToolError } from '../tool.ts';

const input = z.object({ email: email.nullish(), phone: phone.nullish(), order_id: id.nullish() });

async function accountOf({ trx, tenant, case: { contact } }: ConversationScope, given: z.infer<typeof input>) {
  if (given.order_id && !given.email && !given.phone)
    return (await findOrder(trx, tenant.id, given.order_id))?.customer_id ?? null;
  const known = given.email || given.phone ? given : contact;
  if (!known?.email && !known?.phone)
    throw new ToolError('contact_needed', 'Ask for the email address or phone number on the account.');
  const [customer_id = null, another] = await customerIdsByContact(trx, tenant, known);
  return another ? null : customer_id;
}

export const sendVerificationCode = controlTool({
  name: 'send_verification_code',
  description:
    'Sends a one-time code to the contact on file of the account with this email, phone or order. ' +
    'With none of them, it tries the number that the customer writes from.',
  input,
  async run(scope, given) {
    if (scope.case.customer_id !== null) throw new ToolError('already_verified', 'The customer is already verified.');
    const { code_attempts } = scope.tenant.policy.conversations;
    if (Math.max((await codesOf(scope)).length, scope.memory.wrong_codes) >= code_attempts)
      throw new ToolError('too_many_attempts', 'No more codes may be sent.', { reason: 'not_verified' });
    await sendCode(scope, await accountOf(scope, given));
    return { status: 'If there is such an account, a six-digit code has gone to its contact on file.' };
  },
});
