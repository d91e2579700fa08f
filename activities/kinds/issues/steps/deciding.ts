import type { Reason } from '../../../../policy/approvals/reasons.ts';
import type { PageRef } from '../../../../policy/batches/protocol.ts';
import type { IssueEntry } from '../../../../policy/issues/contracts.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { Verdict } from '../../../core/approvals/apply.ts';
import { explanationOf } from '../../../core/approvals/explain.ts';
import type { ChangeOf, Entry } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { getRemedy, releaseRemedy } from '../../../core/ledger/remedies.ts';
import { tellCustomer } from '../../../core/outbox/queue.ts';
import { orderByOrder } from '../../../core/steps/many-customers.ts';
import { pageStep, type PageWork } from '../../../core/steps/pages.ts';
import { addressing, answerIssue } from '../record/answers.ts';
import { factsOf } from '../record/facts.ts';
import { getIssue, type IssueRow, updateIssue } from '../record/rows.ts';
import { asCorrected, fieldsOf, reportOnce } from './classifying.ts';
import { weighEntry } from './proposing.ts';

export type Change = ChangeOf<IssueEntry>;

const NO_PROPOSAL = { proposed_resolution: null, proposed_amount_minor: 0, decline_cause: null, remedy_id: null };

type EntryWork = (scope: CaseScope, entry: Entry<IssueEntry>, issue: IssueRow) => Promise<Change>;

export const oneByOne = (work: EntryWork): PageWork<IssueEntry> =>
  orderByOrder(async (scope, entry) => work(scope, entry, await getIssue(scope.trx, entry.entry_id)));

export function decidingActivities(dependencies: Dependencies) {
  const eachEntry = (page: PageRef, work: EntryWork) => pageStep(dependencies, page, oneByOne(work));

  return {
    /** Does all that an ended approval calls for, except to hand over money or goods. */
    followVerdict: (page: PageRef, verdict: Verdict['status']) =>
      eachEntry(page, async (scope, entry, issue) => {
        if (entry.status === 'approved' && entry.fields.remedy_id !== null) {
          const remedy = await getRemedy(scope.trx, entry.fields.remedy_id);
          const { kind, amount_minor } = remedy;
          const replacing = kind === 'exchange';
          if (!replacing && amount_minor === 0) {
            await releaseRemedy(scope, remedy);
            await decline(scope, entry, issue);
            return { status: 'declined' };
          }
          await updateIssue(scope.trx, issue, { status: 'approved' });
          return { status: replacing ? 'replacing' : 'paying', fields: { granted: { kind, amount_minor } } };
        }
        await release(scope, entry);
        if (entry.status !== 'expired') return decline(scope, entry, issue);
        if (verdict === 'superseded') return proposeAgain(scope, entry, issue);
        return carryOver(scope, issue, { overdue: verdict === 'expired' });
      }),

    /** For entries that nobody was asked about. */
    leaveForNextBatch: (page: PageRef) =>
      eachEntry(page, async (scope, entry, issue) => {
        // It was left early, and the next batch may have it already.
        if (!issue.held || issue.case_id !== scope.case.id) return {};
        await release(scope, entry);
        if (issue.status === 'approved') await updateIssue(scope.trx, issue, { status: 'open' });
        await carryOver(scope, issue, { overdue: entry.status === 'queued' });
        return entry.status === 'queued' ? { status: 'expired' } : {};
      }),
  };
}

async function release(scope: CaseScope, { fields: { remedy_id } }: Entry<IssueEntry>): Promise<void> {
  const remedy = remedy_id === null ? null : await getRemedy(scope.trx, remedy_id);
  if (remedy?.status === 'reserved') await releaseRemedy(scope, remedy);
}

async function decline(scope: CaseScope, entry: Entry<IssueEntry>, issue: IssueRow): Promise<Change> {
  const { status, fields, approval_id } = entry;
  const cause = status === 'approved' && fields.decline_cause;
  const news = phrase(cause ? `issue_declined_${cause}` : 'issue_rejected', { order: issue.order_id });
  await answerIssue(scope, issue, { ...news, more: await explanationOf(scope, approval_id) }, { status: 'declined' });
  return cause ? { status: 'declined' } : {};
}

/** The customer hears once that it is taking longer. */
async function carryOver(scope: CaseScope, issue: IssueRow, { overdue }: { overdue: boolean }): Promise<Change> {
  let { delay_notice_id } = issue;
  if (overdue && delay_notice_id === null) {
    const news = phrase('issue_delayed', { order: issue.order_id });
    delay_notice_id = await tellCustomer(scope, news, { ...(await addressing(scope, issue)), topic: null });
  }
  await updateIssue(scope.trx, issue, { held: false, remedy_id: null, delay_notice_id });
  return {};
}

/** It had an approval of its own, so it gets one again. */
async function proposeAgain(scope: CaseScope, entry: Entry<IssueEntry>, issue: IssueRow): Promise<Change> {
  if (!issue.correction) return carryOver(scope, issue, { overdue: false });
  const facts = await factsOf(scope, issue, (await lockLedger(scope.trx, scope.tenant.id, issue.order_id)).order);
  if (issue.correction.type === 'SAFETY') await reportOnce(scope, issue, 'staff');
  const read = { ...entry.fields, ...NO_PROPOSAL, ...fieldsOf(asCorrected(issue.correction, facts), facts, 'staff') };
  const { status, fields } = await weighEntry(scope, { ...entry, fields: read });
  const review: Reason[] = [
    { code: 'corrected', policy_line: 'A supervisor corrected the reading.' },
    ...(fields?.review ?? []),
  ];
  return { status, fields: { ...read, ...fields, review } };
}
