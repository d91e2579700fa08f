import { issueOutcome } from '../../../../policy/backtest/outcomes.ts';
import type { EntryStatus, PageRef } from '../../../../policy/batches/protocol.ts';
import type { IssueEntry, Reading } from '../../../../policy/issues/contracts.ts';
import { minutesLate } from '../../../../policy/issues/facts.ts';
import { gapsIn } from '../../../../policy/issues/gaps.ts';
import { type Link, linkOf, sameWords } from '../../../../policy/issues/links.ts';
import { capOf, resolutionFor, reviewOf, type Standing, termsOf } from '../../../../policy/issues/terms.ts';
import {
  claimUncompensated,
  isForDelay,
  quantitiesOf,
  uncompensatedForDelay,
  uncompensatedForGoods,
} from '../../../../policy/issues/uncompensated.ts';
import { account, balanceOf, drawnFrom } from '../../../../policy/ledger/accounts.ts';
import type { ClaimedLine } from '../../../../policy/ledger/claims.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { orderTotal } from '../../../../policy/orders/paid-lines.ts';
import { addUp } from '../../../../policy/returns/arrival.ts';
import { lastRefusal } from '../../../core/approvals/refused.ts';
import type { ChangeOf, Entry } from '../../../core/batches/entries.ts';
import { keepDecisions } from '../../../core/cases/decisions.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { withRule } from '../../../core/cases/rules.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { withDoubts } from '../../../core/ledger/doubts.ts';
import { remediesOfOrder, reserveRemedy } from '../../../core/ledger/remedies.ts';
import { outOfStock } from '../../../core/shop/reship.ts';
import { orderByOrder } from '../../../core/steps/many-customers.ts';
import { pageStep } from '../../../core/steps/pages.ts';
import { answerIssue } from '../record/answers.ts';
import { earlierIssues, factsOf } from '../record/facts.ts';
import { getIssue, type IssueRow, updateIssue } from '../record/rows.ts';
import { stateOf, updateState } from '../record/state.ts';

type Change = ChangeOf<IssueEntry>;

/** They count a photo without seeing it. */
const BLIND_READERS = ['rules', 'offline'];

export const proposingActivities = (dependencies: Dependencies) => ({
  /** Oldest first, so that each issue sees what was reserved for those before it. */
  proposeRemedies: (page: PageRef) => pageStep<IssueEntry>(dependencies, page, orderByOrder(weighEntry)),
});

/** Reserves what the entry would give. `queued` means that it is ready to be put to a person. */
export async function weighEntry(scope: CaseScope, { entry_id, fields }: Entry<IssueEntry>): Promise<Change> {
  const { trx, tenant } = scope;
  const { policy } = tenant;
  const reading: Reading = { ...fields, type: fields.type ?? 'OTHER' };
  const { type, evidence } = reading;
  const issue = await getIssue(trx, entry_id);
  // The page holds the order's lock already.
  const [ledger, earlier, others] = await Promise.all([
    lockLedger(trx, tenant.id, issue.order_id),
    earlierIssues(trx, issue),
    remediesOfOrder(trx, issue),
  ]);
  const facts = await factsOf(scope, issue, ledger.order);
  const { prior_issue_count_90d } = facts;

  const affected_qty = quantitiesOf(reading.items, ledger.order);
  const link = linkOf({ ...issue, type, affected_skus: fields.affected_skus, affected_qty }, earlier);
  const noted = { type, affected_skus: fields.affected_skus, linked_to: link?.first.id ?? null };
  const change = (status: EntryStatus, note: string, more: Partial<IssueEntry> = {}): Change => ({
    status,
    fields: { ...noted, prior_issue_count_90d, reason: `${reading.reason} ${note}`.trim(), ...more },
  });

  const uncompensated =
    type === 'LATE'
      ? uncompensatedForDelay(others)
      : uncompensatedForGoods(type, affected_qty, { ledger, others, policy, asked_qty: link?.asked_qty });
  const gaps = fields.read_by === 'staff' ? [] : gapsIn(reading, facts);
  // Nobody looks at a linked issue, so whatever the reading missed in it would be lost.
  const nothing_new =
    link &&
    (type !== 'SAFETY' || sameWords(link.first, issue)) &&
    (sameWords(link.first, issue) || gaps.every((gap) => gap === 'no_quantity'));
  if (nothing_new && (link.repeats || (uncompensated.made_good === 'all' && link.first.status !== 'declined'))) {
    await linkToFirst(scope, issue, link, noted);
    return change('linked', `It repeats issue ${link.first.id}, whose answer covers both.`);
  }
  await updateIssue(trx, issue, { ...noted, affected_qty });
  if (uncompensated.made_good === 'all' && uncompensated.undecided) {
    return change(
      'deferred',
      'Another case has proposed a remedy for this. The next batch will see what became of it.',
    );
  }

  const standing: Standing = {
    type,
    evidence,
    confidence: reading.confidence,
    minutes_late: minutesLate(facts),
    delivered: ledger.order.status === 'delivered' || facts.delivered_at !== null,
    prior_issue_count_90d,
    heard_before: link?.heard_before ?? false,
    made_good: uncompensated.made_good,
    has_goods: uncompensated.lines.length > 0,
    value_minor: uncompensated.value_minor,
    order_value_minor: orderTotal(ledger.order),
    refundable_minor: balanceOf(ledger).refundable_minor,
    goodwill_drawn_minor: drawnFrom(ledger, account.goodwill),
    in_stock: resolutionFor(reading, policy) === 'REPLACE' ? await canReplace(scope, uncompensated.lines) : null,
    gaps,
    photo_unseen: evidence === 'PHOTO' && BLIND_READERS.includes(fields.read_by ?? ''),
    refused: await lastRefusal(trx, issue, (remedy) =>
      type === 'LATE' ? isForDelay(remedy) : remedy.claim.lines.some(({ sku }) => fields.affected_skus.includes(sku)),
    ),
  };
  const decided = { type: 'issue', matter: issue.id, order_id: issue.order_id, facts: standing } as const;
  const cap = await withRule(scope, 'refund_cap', (ask) => capOf(standing, ask));
  if (!cap.ok) {
    await keepDecisions(scope, { ...decided, outcome: issueOutcome(null, []) });
    return change('flagged', `The refund_cap rule failed: ${cap.cause}`);
  }

  const terms = termsOf(standing, cap.result, policy);
  const review = reviewOf(standing, cap.result, terms, policy);
  const remedy =
    terms.remedy &&
    (await reserveRemedy(scope, ledger, claimUncompensated(uncompensated, terms.remedy, { ledger, policy })));
  if (remedy?.kind === 'exchange') updateState(scope, { to_replace: withPromised(scope, uncompensated.lines) });
  await updateIssue(trx, issue, { resolution: terms.resolution, remedy_id: remedy?.id ?? null });
  await keepDecisions(scope, { ...decided, remedy_id: remedy?.id, outcome: issueOutcome(terms, review) });
  return change('queued', terms.note, {
    proposed_resolution: terms.resolution,
    proposed_amount_minor: remedy?.amount_minor ?? 0,
    decline_cause: terms.decline_cause,
    review: remedy ? await withDoubts(trx, remedy, review) : review,
    remedy_id: remedy?.id ?? null,
  });
}

/** While the first is undecided, the customer has an answer coming and needs no second one. */
async function linkToFirst(scope: CaseScope, issue: IssueRow, { first }: Link, noted: Partial<IssueRow>) {
  const changes = { ...noted, status: 'linked' as const };
  if (first.status === 'open') await updateIssue(scope.trx, issue, changes);
  else await answerIssue(scope, issue, phrase('issue_linked', { order: issue.order_id }), changes);
}

type Units = Pick<ClaimedLine, 'sku' | 'qty'>;

const withPromised = (scope: CaseScope, goods: Units[]): Units[] =>
  addUp([...(stateOf(scope).to_replace ?? []), ...goods]);

/** Nothing is held until it is approved, but the batch never proposes the same unit twice. */
async function canReplace(scope: CaseScope, lines: ClaimedLine[]): Promise<boolean> {
  const needed = withPromised(scope, lines).filter(({ sku }) => lines.some((line) => line.sku === sku));
  return (await outOfStock(scope, needed, scope.case.location_id)).length === 0;
}
