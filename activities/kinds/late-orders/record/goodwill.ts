import { describeRefusal } from '../../../../policy/approvals/refused.ts';
import type { Order } from '../../../../policy/contracts/retail.ts';
import { isForDelay } from '../../../../policy/issues/uncompensated.ts';
import { goodwillToPropose, withinLimit } from '../../../../policy/late-orders/goodwill.ts';
import { type Cause, inWords } from '../../../../policy/late-orders/stages.ts';
import { account, drawnFrom } from '../../../../policy/ledger/accounts.ts';
import { claimGoodwill } from '../../../../policy/ledger/claims.ts';
import { formatMoney, sum } from '../../../../policy/money.ts';
import { orderTotal } from '../../../../policy/orders/paid-lines.ts';
import { evaluateRule, type RuleFacts, type RuleOutcome } from '../../../../policy/rules/index.ts';
import { rulesPolicy } from '../../../../policy/rules/section.ts';
import { lastRefusal } from '../../../core/approvals/refused.ts';
import { endUnanswered, requestApproval } from '../../../core/approvals/requests.ts';
import { type ApprovalRow, approvalsOfCase } from '../../../core/cases/approval-rows.ts';
import { runRule } from '../../../core/cases/rules.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { releaseRemedy, remediesOfCase, remediesOfOrder, reserveRemedy } from '../../../core/ledger/remedies.ts';
import { lockOwnOrder, stateOf, updateState } from './state.ts';

const RULE_FAILED = 'rule_failed';

const money = ({ tenant }: CaseScope, minor: number) => formatMoney(minor, tenant.policy.currency);

/** Keeps the proposal in step with the delay. Every approval that has ended must have been applied first. */
export async function weighGoodwill(scope: CaseScope): Promise<void> {
  const { stage } = stateOf(scope);
  if (stage === null) return;
  await weighDelay(scope, stage);
  const credits = await creditsOf(scope);
  const total = (authorised: boolean) =>
    sum(
      credits.filter(({ authorised_at }) => (authorised_at !== null) === authorised).map((each) => each.amount_minor),
    );
  updateState(scope, { goodwill_asked_minor: total(false), goodwill_granted_minor: total(true) });
}

const creditsOf = async ({ trx, case: { id } }: CaseScope) =>
  (await remediesOfCase(trx, id)).filter(({ kind, status }) => kind === 'goodwill' && status !== 'released');

async function weighDelay(scope: CaseScope, stage: Cause): Promise<void> {
  const { at_risk, minutes_late } = stateOf(scope);
  const approvals = await approvalsOfCase(scope.trx, scope.case.id);
  const failure = approvals.find(({ reasons }) => reasons.includes(RULE_FAILED));
  const remark = failure?.status === 'approved' ? ', with the built-in band allowed' : '';
  const weighed = at_risk ? `${minutes_late} min at ${stage}${remark}` : 'none';
  if (weighed === stateOf(scope).weighed) return;
  updateState(scope, { weighed });

  const order = await lockOwnOrder(scope);
  if (!at_risk) {
    updateState(scope, { remedy_band: null, goodwill_minor: 0, reason: 'The order is within its promise after all.' });
    return propose(scope, order, approvals);
  }

  const facts = { minutes_late, order_value_minor: orderTotal(order), stage };
  const own = withinLimit(await runRule(scope, 'goodwill_band', facts), scope.tenant.policy);
  updateState(scope, { rule_failed: !own.ok });
  const outcome = own.ok || failure?.status !== 'approved' ? own : await builtInBand(scope, facts);
  const delay = `${minutes_late > 0 ? `${minutes_late} min late` : 'About to be late'}, most of all through ${inWords(stage)}.`;
  if (outcome.ok) {
    const { band, amount_minor } = outcome.result;
    const reason = `${delay} Band ${band} gives ${amount_minor > 0 ? money(scope, amount_minor) : 'no credit'}.`;
    updateState(scope, { remedy_band: band, goodwill_minor: amount_minor, reason });
    return propose(scope, order, approvals);
  }

  const reason = `${delay} The rule goodwill_band failed (${outcome.cause}).`;
  updateState(scope, { reason });
  if (failure) return;
  const policy_line = `${reason} Approve to have the built-in band propose a credit instead, or reject to propose none.`;
  await requestApproval(scope, { subject: 'remedy', reasons: [{ code: RULE_FAILED, policy_line }] });
}

async function builtInBand(scope: CaseScope, facts: RuleFacts<'goodwill_band'>): Promise<RuleOutcome<'goodwill_band'>> {
  const result = evaluateRule({ rules: rulesPolicy.parse({}) }, 'goodwill_band', facts);
  await audit(scope, {
    action: 'rule.goodwill_band',
    actor: 'policy',
    summary: 'The built-in band stood in',
    facts,
    result,
  });
  return result;
}

/** At most one proposal is pending. It is replaced whenever the amount still due differs from it. */
async function propose(scope: CaseScope, order: Order, approvals: ApprovalRow[]): Promise<void> {
  const { trx, tenant } = scope;
  const proposal = (await creditsOf(scope)).find(({ authorised_at }) => authorised_at === null);
  const pending = approvals.find(({ status, remedy_id }) => status === 'pending' && remedy_id === proposal?.id);

  const state = stateOf(scope);
  const answered_minor = pending ? state.answered_minor : Math.max(state.answered_minor, state.proposed_minor);
  // An issue batch may already have made good a complaint about this delay.
  const of_order = await remediesOfOrder(trx, { tenant_id: tenant.id, order_id: order.id });
  const granted_minor =
    sum(of_order.filter(isForDelay).map(({ claim }) => claim.amount_minor)) - (proposal?.amount_minor ?? 0);
  const drawn = drawnFrom(await lockLedger(trx, tenant.id, order.id), account.goodwill) - (proposal?.amount_minor ?? 0);
  const due = goodwillToPropose({
    band_minor: state.goodwill_minor,
    granted_minor,
    answered_minor,
    room_minor: tenant.policy.payments.goodwill_limit_minor - drawn,
  });
  updateState(scope, { answered_minor, proposed_minor: due > 0 ? state.goodwill_minor : 0 });
  if (due === (proposal?.amount_minor ?? 0)) return;

  if (pending) await endUnanswered(scope, pending, due > 0 ? 'superseded' : 'withdrawn');
  if (proposal) await releaseRemedy(scope, proposal);
  if (due === 0) return;

  const ledger = await lockLedger(trx, tenant.id, order.id);
  const priced = claimGoodwill(ledger, due, tenant.policy);
  if ('problem' in priced) throw new Error(`Goodwill for ${scope.case.id} does not fit the room that was found for it`);
  const top_up = granted_minor > 0 ? ` ${money(scope, granted_minor)} has been given, and this tops it up.` : '';
  const refused = await lastRefusal(trx, { tenant_id: tenant.id, order_id: order.id }, isForDelay);
  await requestApproval(scope, {
    subject: 'remedy',
    remedy: await reserveRemedy(scope, ledger, { kind: 'goodwill', claim: priced.claim }),
    reasons: [
      { code: 'late_order', policy_line: `${state.reason}${top_up}` },
      ...(refused ? [{ code: 'refused_before' as const, policy_line: describeRefusal(refused, order.currency) }] : []),
    ],
  });
}
