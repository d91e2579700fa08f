import type { TenderView } from '../contracts/cases.ts';
import { type Phrase, phrase } from './render.ts';

export function tenderPhrase({ method, amount_minor, paid_by, credit_account_id: code }: TenderView): Phrase {
  const amount = { minor: amount_minor };
  if (paid_by === 'door') return phrase('tender_door', { amount });
  if (paid_by === 'person') return phrase('tender_person', { amount });
  if (paid_by === 'outside') return phrase('tender_outside', { amount });
  // A balance that the retailer's own system keeps has no code of ours.
  if (method === 'gift_card' || method === 'store_credit')
    return code ? phrase(`tender_${method}`, { amount, code }) : phrase(`tender_${method}_in_shop`, { amount });
  return phrase(method === 'card' || method === 'upi' ? `tender_${method}` : 'tender_as_paid', { amount });
}
