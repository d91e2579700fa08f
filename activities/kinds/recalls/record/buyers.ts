import type { Contact, TenderView } from '../../../../policy/contracts/cases.ts';
import type { Order } from '../../../../policy/contracts/retail.ts';
import { type Phrase, phrase, render } from '../../../../policy/messages/render.ts';
import { tenderPhrase } from '../../../../policy/messages/tenders.ts';
import type { RecallEntry } from '../../../../policy/recalls/contracts.ts';
import { conflict, refuseField } from '../../../../policy/refusal.ts';
import { changeEntries, type Entry } from '../../../core/batches/entries.ts';
import { forOneCustomer } from '../../../core/batches/one-customer.ts';
import type { ApprovalRow } from '../../../core/cases/approval-rows.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { normalised } from '../../../core/outbox/contact.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { getMessage } from '../../../core/outbox/rows.ts';
import { findCustomer } from '../../../core/retail/customers.ts';
import { callRound } from './rounds.ts';
import { entryIdOf, entryOfRemedy, findEntry, requestOf, stateOf } from './state.ts';

/** The warning and the money have a topic each, so that news of one never replaces the other. */
const topicsOf = (entry_id: string) => ({ warning: `recall ${entry_id}`, money: `refund ${entry_id}` });

export const topicsOfSale = (order_id: string): string[] => Object.values(topicsOf(entryIdOf(order_id)));

export async function contactOfSale(scope: CaseScope, { customer_id }: Order): Promise<Contact | null> {
  const customer = customer_id ? await findCustomer(scope.trx, scope.tenant.id, customer_id) : undefined;
  const contact = customer && normalised(customer, scope);
  return contact?.email || contact?.phone ? contact : null;
}

function tell(scope: CaseScope, to: Contact, topic: string, news: Phrase, urgent = false): Promise<string> {
  const { policy } = scope.tenant;
  const reader = {
    policy,
    time_zone: scope.time_zone,
    language: to.language ?? policy.messages.default_language,
    reference: '',
  };
  const subject = render(phrase('recall_subject', { product: stateOf(scope).name }), reader).text;
  return tellCustomer(scope, news, { to, topic, subject, urgent });
}

/** What the approver typed under "Words for the customer". */
export async function approversWords(
  { trx, case: { id: case_id } }: CaseScope,
  approval: { id: string } | { subject: 'recall'; status: 'approved' },
): Promise<Phrase[]> {
  const decided = await trx('approvals')
    .where({ case_id })
    .where(approval)
    .first<Pick<ApprovalRow, 'decision'> | undefined>('decision');
  const words = decided?.decision?.customer_note?.trim();
  return words ? [phrase('decision_words', { words })] : [];
}

export async function warnBuyer(
  scope: CaseScope,
  { entry_id, fields }: Entry<RecallEntry>,
  to: Contact,
  { refund_follows }: { refund_follows: boolean },
): Promise<string> {
  const { reason, batch_id: lot } = requestOf(scope);
  const notice = phrase('recall_notice', {
    product: stateOf(scope).name,
    order: fields.order_id,
    reason: reason.replace(/(?<![.!?।])$/, '.'),
  });
  const more = [
    ...(lot ? [phrase(fields.uncertain ? 'recall_lot_uncertain' : 'recall_lot', { lot })] : []),
    ...(await approversWords(scope, { subject: 'recall', status: 'approved' })),
    ...(refund_follows ? [phrase('recall_refund_follows', {})] : []),
  ];
  return tell(scope, to, topicsOf(entry_id).warning, { ...notice, more }, true);
}

/** To wherever the warning went, which staff may have had to find out. A buyer with no address hears nothing. */
export async function tellOfMoney(
  scope: CaseScope,
  { entry_id, fields }: Entry<RecallEntry>,
  news: Phrase,
): Promise<void> {
  const warning = fields.notice_id === null ? undefined : await getMessage(scope.trx, fields.notice_id);
  if (warning?.audience === 'customer' && (warning.recipient.email || warning.recipient.phone))
    await tell(scope, warning.recipient, topicsOf(entry_id).money, news);
}

export async function tellPayeeOfRecall(scope: CaseScope, remedy_id: string, news: Phrase): Promise<void> {
  const entry = await entryOfRemedy(scope, remedy_id);
  if (entry) await tellOfMoney(scope, entry, news);
}

export async function noteRefunded(scope: CaseScope, { order_id }: RemedyRow, tenders: TenderView[]): Promise<void> {
  const entry = await findEntry(scope, entryIdOf(order_id));
  if (!entry) return;
  await changeEntries(scope, [{ entry_id: entry.entry_id, status: 'applied' }]);
  const news = phrase('recall_paid', {
    product: stateOf(scope).name,
    order: order_id,
    tenders: tenders.map(tenderPhrase),
  });
  await tellOfMoney(scope, entry, { ...news, more: await approversWords(scope, { id: entry.approval_id ?? '' }) });
}

export const remedyOfRecallTopic = async (scope: CaseScope, { topic }: { topic: string | null }) =>
  topic?.startsWith('refund ') ? (await findEntry(scope, topic.slice('refund '.length)))?.fields.remedy_id : null;

export const applyToBuyer = forOneCustomer(async (scope, { entry_id }) => {
  const entry = entry_id ? await findEntry(scope, entry_id) : undefined;
  if (!entry) throw refuseField('entry_id', 'must name a sale of this recall');
  const { remedy_id, notice_id } = entry.fields;
  const note = (fields: Partial<RecallEntry>) => changeEntries(scope, [{ entry_id: entry.entry_id, fields }]);
  return {
    entry_id: entry.entry_id,
    remedy_id,
    topics: Object.values(topicsOf(entry.entry_id)),
    onTold: () => note({ told_in_person: true }),
    async withContact(contact) {
      if (stateOf(scope).stopped_at === null) throw conflict('Nobody is told until the recall is approved');
      if (notice_id === null)
        await note({ notice_id: await warnBuyer(scope, entry, contact, { refund_follows: false }) });
      if (entry.status === 'in_store') {
        // Cash or a code can get to them now.
        await changeEntries(scope, [{ entry_id: entry.entry_id, status: 'elsewhere', fields: { reserved: null } }]);
        callRound(scope);
      }
      return contact;
    },
  };
});
