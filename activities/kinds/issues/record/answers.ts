import type { Contact, TenderView } from '../../../../policy/contracts/cases.ts';
import { customerChannel } from '../../../../policy/contracts/messages.ts';
import { goodsOf } from '../../../../policy/issues/facts.ts';
import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { type Phrase, phrase, render } from '../../../../policy/messages/render.ts';
import { tenderPhrase } from '../../../../policy/messages/tenders.ts';
import { indianLanguageOf } from '../../../../policy/messages/translation.ts';
import { explanationOf } from '../../../core/approvals/explain.ts';
import { changeEntries } from '../../../core/batches/entries.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope, TenantScope } from '../../../core/cases/scope.ts';
import { type Options, tellCustomer } from '../../../core/outbox/queue.ts';
import { findCustomer } from '../../../core/retail/customers.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { findIssue, type IssueRow, updateIssue } from './rows.ts';

/** Each issue has a topic of its own, so each customer counts as told, or not, by themselves. */
export const topicOf = ({ entry_id }: Pick<IssueRow, 'entry_id'>): string => `issue ${entry_id}`;

/** On the channel that they used, and in the language that they named, wrote in, or have on file. */
export async function addressing(
  { trx, tenant: { id, policy }, time_zone }: TenantScope,
  issue: IssueRow,
): Promise<Pick<Options, 'channel' | 'subject'> & { to: Contact }> {
  const { contact, customer_id, customer_text } = issue;
  const onFile = customer_id === null ? undefined : await findCustomer(trx, id, customer_id);
  const speaks = onFile?.language ?? null;
  const language = contact?.language ?? issue.language ?? indianLanguageOf(customer_text, speaks) ?? speaks;
  const reader = { policy, time_zone, language: language ?? policy.messages.default_language, reference: '' };
  return {
    to: {
      name: onFile?.name,
      email: contact?.email ?? onFile?.email,
      phone: contact?.phone ?? onFile?.phone,
      language,
    },
    channel: issue.channel === 'api' ? 'api' : (customerChannel.safeParse(issue.channel).data ?? null),
    subject: render(phrase('issue_subject', { order: issue.order_id }), reader).text,
  };
}

/** The batch stays open until the customer has heard this. */
export async function answerIssue(
  scope: CaseScope,
  issue: IssueRow,
  news: Phrase,
  changes: Partial<IssueRow> = {},
): Promise<string> {
  const answer_id = await tellCustomer(scope, news, { ...(await addressing(scope, issue)), topic: topicOf(issue) });
  await updateIssue(scope.trx, issue, { ...changes, answer_id });
  return answer_id;
}

/** Runs in the transaction that settles a remedy, so the customer hears "done" then and no sooner, whoever paid. */
export async function resolveIssueOf(scope: CaseScope, remedy: RemedyRow, tenders: TenderView[]): Promise<void> {
  const issue = await findIssue(scope.trx, { remedy_id: remedy.id });
  if (!issue) return;
  await changeEntries(scope, [{ entry_id: issue.entry_id, status: 'applied' }]);
  const more = await explanationOf(scope, remedy.approval_id);
  await answerIssue(scope, issue, { ...(await newsOf(scope, remedy, tenders)), more }, { status: 'resolved' });
}

async function newsOf({ trx }: CaseScope, remedy: RemedyRow, tenders: TenderView[]): Promise<Phrase> {
  const { kind, claim, tenant_id, order_id: order } = remedy;
  if (tenders.length > 0) return phrase('issue_paid', { order, tenders: tenders.map(tenderPhrase) });
  if (kind !== 'exchange') return phrase('issue_rejected', { order });
  const sold = await findOrder(trx, tenant_id, order);
  const names = new Map((sold ? goodsOf(sold) : []).map(({ sku, name }) => [sku, name]));
  const goods = goodsInWords(claim.lines.map(({ sku, qty }) => ({ name: names.get(sku) ?? sku, qty })));
  return phrase('issue_replaced', { order, goods });
}

export async function tellPayeeOfIssue(scope: CaseScope, remedy_id: string, news: Phrase): Promise<string> {
  const issue = await findIssue(scope.trx, { remedy_id });
  return issue ? answerIssue(scope, issue, news) : tellCustomer(scope, news);
}

export async function remedyOfTopic({ trx, case: { id: case_id } }: CaseScope, { topic }: { topic: string | null }) {
  return (await findIssue(trx, { case_id, entry_id: topic?.replace('issue ', '') ?? '' }))?.remedy_id;
}
