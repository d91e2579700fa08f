import type { EventNotice } from '../../../../policy/case-protocol.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { LinkPayment, PaymentLink } from '../../../connectors/capabilities/payments.ts';
import { type Recorded, recordEvent } from '../../../core/cases/events.ts';
import { type CaseScope, withCase } from '../../../core/cases/scope.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { recordDifference } from '../../../core/payments/differences.ts';
import type { Db } from '../../../db/database.ts';
import type { Row } from '../../../db/rows.ts';
import { lockItsLedger, stateOf, updateState, wordsFor } from './state.ts';
import { bookCharge, bookWithoutLink, isSupplied } from './surcharge.ts';

declare module '../../../db/rows.ts' {
  interface Holds {
    payment_links: { status: 'creating' | 'open' | 'closed' | 'paid' };
  }
}

export type LinkRow = Row<'payment_links'>;

export async function getLink(db: Db, id: string): Promise<LinkRow> {
  const link = await db('payment_links').where({ id }).first();
  if (!link) throw new Error(`Payment link ${id} is missing`);
  return link;
}

/** Applies `changes` and `effect` if the link is in one of the statuses `from`, and gives the case an event for it. */
async function moveLink(
  scope: CaseScope,
  { id }: LinkRow,
  from: LinkRow['status'][],
  changes: Partial<LinkRow> & Pick<LinkRow, 'status'>,
  effect: () => Promise<unknown>,
): Promise<EventNotice | null> {
  if ((await scope.trx('payment_links').where({ id }).whereIn('status', from).update(changes)) === 0) return null;
  await effect();
  const { status } = changes;
  return recordEvent(scope, { key: `${id} ${status}`, type: 'payment_link', detail: { link_id: id, status } });
}

export const sendLink = (scope: CaseScope, link: LinkRow, { link_ref, url }: PaymentLink) =>
  moveLink(scope, link, ['creating'], { status: 'open', link_ref }, () => {
    const { surcharge } = stateOf(scope);
    updateState(scope, { surcharge: surcharge && { ...surcharge, payment_url: url } });
    const terms = { amount: { minor: link.amount_minor }, url, until: { at: link.expires_at.toISOString() } };
    const news = phrase('substitution_payment_link', { ...wordsFor(scope), ...terms });
    return tellCustomer(scope, news, { topic: 'money', urgent: true, expires_at: link.expires_at });
  });

/** A link that the provider would not make leaves the door. One that the customer has had is never asked for twice. */
export const endUnpaid = (scope: CaseScope, link: LinkRow) =>
  moveLink(scope, link, [link.status], { status: 'closed' }, async () => {
    const amount_minor = isSupplied(scope, await lockItsLedger(scope)) ? link.amount_minor : 0;
    await bookWithoutLink(scope, amount_minor, { at_door: link.status === 'creating' });
  });

/** Money that has come is always recorded. If it was no longer due, a person is asked to give it back. */
export const recordLinkPayment = (scope: CaseScope, link: LinkRow, { payment_ref, method }: LinkPayment) =>
  moveLink(scope, link, ['open', 'closed'], { status: 'paid', payment_ref }, async () => {
    const { tenant_id, case_id, provider, amount_minor } = link;
    const ledger = await lockItsLedger(scope);
    const due = stateOf(scope).surcharge?.status === 'awaiting_payment' && isSupplied(scope, ledger);
    await bookCharge(scope, { method, amount_minor, provider_ref: payment_ref });
    const thanks = phrase('substitution_link_paid', { ...wordsFor(scope), amount: { minor: amount_minor } });
    await tellCustomer(scope, thanks, { topic: 'money' });
    if (due) return;
    const { id: order_id, currency } = ledger.order;
    const about = { tenant_id, provider, case_id, order_id, currency, provider_ref: payment_ref };
    await recordDifference(scope.trx, link.id, { ...about, kind: 'charge_not_due', provider_minor: amount_minor });
  });

/** Undefined for a link that is not ours: the account may have others. */
export async function takeLinkPayment(
  db: Db,
  tenant_id: string,
  provider: string,
  payment: LinkPayment,
): Promise<Recorded | undefined> {
  const link = await db('payment_links').where({ tenant_id, provider, link_ref: payment.link_ref }).first();
  return (
    link &&
    withCase(db, link.case_id, async (scope) => ({
      notice: await recordLinkPayment(scope, link, payment),
      case: scope.case,
    }))
  );
}
