import type { PageRef } from '../../../../policy/batches/protocol.ts';
import type { IssueCorrection, IssueEntry, Reading } from '../../../../policy/issues/contracts.ts';
import { checkReading, type IssueFacts } from '../../../../policy/issues/facts.ts';
import { asSafety, evidenceFor, readComplaint, stageFor } from '../../../../policy/issues/read-complaint.ts';
import { shorten } from '../../../../policy/messages/shorten.ts';
import { harmIn } from '../../../../policy/safety/harm.ts';
import type { Entry, EntryChange } from '../../../core/batches/entries.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { readFiles } from '../../../core/cases/files.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { findOrder } from '../../../core/retail/orders.ts';
import { modelPageStep } from '../../../core/steps/pages.ts';
import { accountOfIssue, hasSafetyReport, openSafetyReport } from '../../safety/commands.ts';
import { factsOf } from '../record/facts.ts';
import { getIssue, type IssueRow } from '../record/rows.ts';
import { classifyIssues, type IssueToRead } from './tasks/classify-issues.ts';

/** Shared among the page's issues that have any. */
const PHOTOS_PER_PAGE = 20;
const PHOTOS_PER_ISSUE = 4;

async function recordOf(scope: CaseScope, { entry_id, position }: Entry<IssueEntry>) {
  const issue = await getIssue(scope.trx, entry_id);
  const order = await findOrder(scope.trx, scope.tenant.id, issue.order_id);
  if (!order) throw new Error(`The order of entry ${entry_id} is missing`);
  return { issue, number: position, facts: await factsOf(scope, issue, order) };
}

type IssueRecord = Awaited<ReturnType<typeof recordOf>>;

async function toRead(scope: CaseScope, records: IssueRecord[]): Promise<IssueToRead[] | null> {
  const unread = records.filter(({ issue }) => issue.correction === null);
  const with_photos = unread.filter(({ facts }) => facts.photo_count > 0).length;
  const photos_each = Math.min(PHOTOS_PER_ISSUE, Math.ceil(PHOTOS_PER_PAGE / (with_photos + 1)));

  const issues = [];
  for (const { issue, number, facts } of unread) {
    const ids = issue.photo_file_ids.slice(0, photos_each);
    const files = ids.length === 0 ? [] : await readFiles(scope.trx, scope.tenant.id, ids);
    issues.push({ ...facts, number, photos: files.map(({ bytes }) => bytes) });
  }
  return issues.length > 0 ? issues : null;
}

export const asCorrected = ({ type, items }: IssueCorrection, facts: IssueFacts): Reading => ({
  type,
  items,
  evidence: evidenceFor(type, facts),
  confidence: 1,
  suspected_stage: stageFor(type, facts),
  reason: 'A supervisor read the complaint.',
});

export function fieldsOf(reading: Reading, facts: IssueFacts, read_by: string) {
  const reason = shorten(reading.reason, 300).replaceAll(/[\p{Cc}\p{Surrogate}]/gu, ' ');
  const { type, items, evidence, confidence, suspected_stage } = reading;
  const checked = checkReading({ type, items, evidence, confidence, suspected_stage, reason }, facts);
  return { ...checked, affected_skus: checked.items.map(({ sku }) => sku), read_by };
}

const wasHarmed = async ({ trx }: CaseScope, issue: IssueRow): Promise<boolean> =>
  harmIn(accountOfIssue(issue).text) !== null || hasSafetyReport(trx, issue.tenant_id, issue.entry_id);

/** For harm that was not seen when the complaint came. */
export async function reportOnce(scope: CaseScope, issue: IssueRow, recognised_by: string): Promise<void> {
  const account = accountOfIssue(issue);
  if (!(await hasSafetyReport(scope.trx, issue.tenant_id, issue.entry_id)))
    await openSafetyReport(scope, account, { harm: harmIn(account.text) ?? 'other_harm', recognised_by });
}

export const classifyingActivities = (dependencies: Dependencies) => ({
  /** The rules read whatever the model does not. */
  classifyIssues(page: PageRef) {
    // A reading is checked against the record that the model was shown.
    const shown = new Map<string, IssueRecord>();
    return modelPageStep(dependencies, page, {
      task: classifyIssues,
      async input(scope, entries: Entry<IssueEntry>[]) {
        for (const record of await Promise.all(entries.map((entry) => recordOf(scope, entry))))
          shown.set(record.issue.entry_id, record);
        return toRead(scope, [...shown.values()]);
      },
      async apply(scope, entries, answer) {
        const changes: EntryChange<IssueEntry>[] = [];
        for (const entry of entries) {
          const { issue, number, facts } = shown.get(entry.entry_id) ?? (await recordOf(scope, entry));
          const [reading, another] = answer?.answered
            ? answer.output.readings.filter((each) => each.number === number)
            : [];
          const [taken, read_by] = issue.correction
            ? [asCorrected(issue.correction, facts), 'staff']
            : answer?.answered && reading && !another
              ? [reading, answer.model]
              : [readComplaint(facts), 'rules'];
          const harmed = taken.type === 'SAFETY' || (!issue.correction && (await wasHarmed(scope, issue)));
          if (harmed) await reportOnce(scope, issue, read_by);
          changes.push({
            entry_id: entry.entry_id,
            status: 'classified',
            fields: fieldsOf(harmed ? asSafety(taken, facts) : taken, facts, read_by),
          });
        }
        return changes;
      },
    });
  },
});
