import { z } from 'zod';
import { referenceOf } from '../../../../../policy/case-protocol.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import type { CaseRow } from '../../../../core/cases/scope.ts';
import { normalised } from '../../../../core/outbox/contact.ts';
import { findCustomer } from '../../../../core/retail/customers.ts';
import { returnStateOf } from '../../../returns/commands.ts';
import { announce } from '../../record/answers.ts';
import { remember, stateOf, updateState } from '../../record/state.ts';
import { requireVerified } from '../own-orders.ts';
import { controlTool } from '../tool.ts';

const MOST_RETURNS = 5;

export const showReturns = controlTool({
  name: 'show_returns',
  description:
    "Adds the customer's open returns to your reply, with their labels and their pages, on which a return can be " +
    'cancelled or changed to a drop-off. Use it for "cancel my return" and for a lost label.',
  input: z.object({}),
  async run(scope) {
    const { trx, tenant, memory } = scope;
    const customer_id = requireVerified(scope.case.customer_id);
    const customer = normalised((await findCustomer(trx, tenant.id, customer_id)) ?? {}, scope);
    // Someone else may have brought their goods back, as with a gift, and that page is not for them.
    const isTheirs = (own: CaseRow) => {
      const { email, phone } = normalised(own.contact ?? {}, scope);
      const is_addressed = (!email || email === customer.email) && (!phone || phone === customer.phone);
      return scope.case.child_ids.includes(own.id) || (is_addressed && !('gift' in own.state));
    };
    const all = await trx('cases')
      .where({ tenant_id: tenant.id, customer_id, kind: 'return', outcome: null })
      .orderBy('position', 'desc');
    const open = all.filter(isTheirs).slice(0, MOST_RETURNS);
    if (open.length === 0) return { open_returns: [] };

    const labels = open.flatMap((own) => returnStateOf({ case: own }).label ?? []);
    const shown_return_ids = [...new Set([...(stateOf(scope).shown_return_ids ?? []), ...open.map(({ id }) => id)])];
    const known = stateOf(scope).labels.filter(({ file_id }) => !labels.some((label) => label.file_id === file_id));
    updateState(scope, { shown_return_ids, labels: [...known, ...labels] });
    memory.unsent.file_ids.push(...labels.map(({ file_id }) => file_id));
    memory.helped = true;
    announce(scope, phrase('open_returns', { returns: open.map(({ id }) => referenceOf(id)).join(', ') }));
    remember(scope, { actions: labels.length > 0 ? ['return', 'label'] : ['return'] });
    return { open_returns: open.map(({ id, order_id }) => ({ reference: referenceOf(id), order_id })) };
  },
});
