import { referenceOf } from '../case-protocol.ts';
import type { Subject, Wait } from '../contracts/privacy.ts';

// What the command line and the console both say.

export function describeWait(wait: Wait, money: (minor: number) => string): string {
  const { reason, case_id, order_id, waiting_for, amount_minor } = wait;
  const reference = referenceOf(case_id ?? '');
  switch (reason) {
    case 'open_case':
      return `Case ${reference} is open${waiting_for ? `, waiting for ${waiting_for}` : ''}`;
    case 'money_owed':
      return `${money(amount_minor ?? 0)} on order ${order_id} is neither paid nor released`;
    case 'open_issue':
      return `A complaint about order ${order_id} is not settled`;
    case 'message_underway':
      return 'A message is still on its way';
  }
}

export function describeSubject({ customer_id, email, phone, order_id, case_id }: Subject): string {
  if (order_id) return `The buyer of order ${order_id}`;
  return case_id ? `The customer of case ${referenceOf(case_id)}` : (customer_id ?? email ?? phone ?? '');
}

export const KEPT_BY_LAW =
  'Credit notes are kept as they were issued, with any name and address on them, because tax law requires it.';
