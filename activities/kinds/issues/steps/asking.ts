import type { Reason } from '../../../../policy/approvals/reasons.ts';
import type { IssueEntry } from '../../../../policy/issues/contracts.ts';
import { describeEntry, isUnread } from '../../../../policy/issues/entries.ts';
import { goodsOf } from '../../../../policy/issues/facts.ts';
import { shorten } from '../../../../policy/messages/shorten.ts';
import type { ApprovalRequest } from '../../../core/approvals/requests.ts';
import { askAboutEntries, askAboutEntry } from '../../../core/batches/approvals.ts';
import { type Entry, selectEntries } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { getRemedy } from '../../../core/ledger/remedies.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { step } from '../../../core/steps/step.ts';
import { getIssue } from '../record/rows.ts';

/** More cards than this help nobody. The next is asked as one is answered. */
const OPEN_AT_ONCE = 100;

const BULK: Reason = {
  code: 'issue_bulk',
  policy_line:
    'These entries are clear, of low value, and from customers with few earlier issues. Any left out carry over.',
};

/** What the approver may give instead. */
const ALTERNATIVES: Record<string, string[]> = {
  refund: ['refund', 'store_credit'],
  exchange: ['exchange', 'refund', 'store_credit'],
};

const queued = ({ trx, case: { id } }: CaseScope, how: 'in bulk' | 'one by one') =>
  selectEntries(trx, id, { statuses: ['queued'] })
    .whereRaw(`fields -> 'review' ${how === 'in bulk' ? '=' : '<>'} '[]'`)
    .orderBy('position')
    .select<Entry<IssueEntry>[]>();

const lineOf = ({ entry_id, fields }: Entry<IssueEntry>) => ({
  entry_id,
  label: describeEntry(fields),
  amount_minor: fields.remedy_id === null ? null : fields.proposed_amount_minor,
  remedy_id: fields.remedy_id,
});

export const askingActivities = ({ db }: Dependencies) => ({
  askAboutIssues: (case_id: string): Promise<null> =>
    step(db, case_id, 'ask', async (scope) => {
      const obvious = await queued(scope, 'in bulk');
      if (obvious.length > 0) await askAboutEntries(scope, obvious.map(lineOf), { reasons: [BULK] });
      return askOneByOne(scope);
    }),

  askAboutMoreIssues: (case_id: string, after_approval_id: string): Promise<null> =>
    step(db, case_id, `ask after ${after_approval_id}`, askOneByOne),
});

export async function askOneByOne(scope: CaseScope): Promise<null> {
  const pending = await scope.trx('approvals').where({ case_id: scope.case.id, status: 'pending' }).pluck('id');
  for (const entry of await queued(scope, 'one by one').limit(Math.max(0, OPEN_AT_ONCE - pending.length))) {
    await askAboutEntry(scope, entry.entry_id, await requestFor(scope, entry));
  }
  return null;
}

async function requestFor({ trx, tenant }: CaseScope, entry: Entry<IssueEntry>): Promise<ApprovalRequest> {
  const { review: reasons, remedy_id, reason, items, order_id } = entry.fields;
  const { customer_text, english, photo_file_ids } = await getIssue(trx, entry.entry_id);
  const order = await findOrder(trx, tenant.id, order_id);
  const brief = {
    photo_file_ids,
    tried: [
      isUnread(entry.fields) ? `Order ${order_id}` : `Proposed: ${describeEntry(entry.fields)}`,
      `The customer wrote: ${shorten(english ?? customer_text, 400)}`,
      reason,
    ],
    items: (order ? goodsOf(order) : []).flatMap((goods) => {
      const item = items.find(({ sku }) => sku === goods.sku);
      return item ? [{ ...goods, qty: item.qty ?? goods.qty }] : [];
    }),
  };
  if (isUnread(entry.fields)) return { subject: 'reading', entries: [lineOf(entry)], reasons, brief };
  if (remedy_id === null) return { subject: 'entries', entries: [lineOf(entry)], reasons, brief };
  const remedy = await getRemedy(trx, remedy_id);
  return { subject: 'remedy', remedy, reasons, brief: { ...brief, resolutions: ALTERNATIVES[remedy.kind] ?? [] } };
}
