import type { Contact } from '../../../policy/contracts/cases.ts';
import type { CaseEventOf } from '../../../policy/contracts/events.ts';
import { formatMoney } from '../../../policy/money.ts';
import type { EventHandler } from '../cases/kind.ts';
import type { CaseScope } from '../cases/scope.ts';
import { normalised } from '../outbox/contact.ts';
import { markToldInPerson, retell } from '../outbox/telling.ts';
import { payAnotherWay } from '../payments/another-way.ts';
import { confirmPaidOut } from '../payments/paid-out.ts';

export type AboutOneCustomer = CaseEventOf<'paid_out' | 'pay_another_way' | 'told_in_person' | 'contact'>;

/** The customer of one entry. */
interface Customer {
  entry_id: string;
  remedy_id: string | null;
  /** Of the messages to them. */
  topics: string[];
  /** Keeps a new address, and returns all of their addresses. */
  withContact(contact: Contact): Promise<Contact>;
  onTold?(): Promise<void>;
}

/** On a batch, paying or telling one customer must never count for the others. */
export const forOneCustomer =
  (customerMeant: (scope: CaseScope, event: AboutOneCustomer) => Promise<Customer>): EventHandler<AboutOneCustomer> =>
  async (scope, event, _actor, staff) => {
    const customer = await customerMeant(scope, event);
    const who = `the customer of entry ${customer.entry_id}`;
    async function markTold(): Promise<void> {
      for (const topic of customer.topics) await markToldInPerson(scope, topic);
      await customer.onTold?.();
    }

    if (event.type === 'contact') {
      const recipient = normalised(await customer.withContact(event.contact), scope);
      for (const topic of customer.topics) await retell(scope, { topic, recipient });
      return `Added a way to reach ${who}`;
    }
    if (event.type === 'told_in_person') {
      await markTold();
      return `Told ${who} in person`;
    }
    const only = { remedy_id: customer.remedy_id ?? '' };
    if (event.type === 'pay_another_way') return `${await payAnotherWay(scope, event, only)}, for ${who}`;
    const amount_minor = await confirmPaidOut(scope, event, staff, only);
    if (event.told_in_person) await markTold();
    return `Paid out ${formatMoney(amount_minor, scope.tenant.policy.currency)} to ${who}`;
  };
