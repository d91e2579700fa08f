import type { Reason } from '../../../../policy/approvals/reasons.ts';
import type { SuppliedLine } from '../../../../policy/contracts/retail.ts';
import type { Ledger } from '../../../../policy/ledger/accounts.ts';
import { type Claim, claimDifference, claimItems, lowered } from '../../../../policy/ledger/claims.ts';
import { type Phrase, phrase } from '../../../../policy/messages/render.ts';
import { formatMoney, sum } from '../../../../policy/money.ts';
import { amountDue, paidLines } from '../../../../policy/orders/paid-lines.ts';
import { refuseFields } from '../../../../policy/refusal.ts';
import type { Candidate, SkipReason } from '../../../../policy/substitutions/contracts.ts';
import { taxWithin, unitsLeft } from '../../../../policy/substitutions/pricing.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import { publish } from '../../../core/cases/publish.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { recordDecision } from '../../../core/ledger/authority.ts';
import { getRemedy, remediesOfCase, reserveRemedy } from '../../../core/ledger/remedies.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { settleWithGoods } from '../../../core/payments/amendments.ts';
import { refreshRemedy } from '../../../core/payments/attempts.ts';
import { tellCustomerOnceConfirmed, tellShop } from '../../../core/shop/queue.ts';
import { unitsOf } from '../../../core/shop/stock.ts';
import { keepPickFail } from './decision.ts';
import { askIfReservedElsewhere, uncoveredLines } from './reserved-elsewhere.ts';
import { lockItsLedger, stateOf, updateState, wordsFor } from './state.ts';

// What becomes of the missing goods. Each is one transaction: the order, the picker's instruction and the customer's
// message change together, and none waits for the manager. Only a connected system's confirmation holds the message up.

/** The missing units that no case has taken since they were reported; null if there are none. */
export async function claimMissing(
  scope: CaseScope,
  ledger: Ledger,
  { with_shipping }: { with_shipping: boolean },
): Promise<Claim | null> {
  const { sku } = stateOf(scope);
  const items = (await uncoveredLines(scope))
    .map(({ line_id, qty }) => ({ sku, line_id, qty: Math.min(qty, unitsLeft(ledger, line_id)) }))
    .filter(({ qty }) => qty > 0);
  const with_uncollected = ledger.order.status !== 'cancelled';
  const priced = claimItems(ledger, items, scope.tenant.policy, { with_shipping, with_uncollected });
  return items.length > 0 && 'claim' in priced ? priced.claim : null;
}

const SKIP_NEWS: Partial<Record<SkipReason, 'substitution_unanswered' | 'substitution_choice_gone'>> = {
  no_reply: 'substitution_unanswered',
  substitute_missing: 'substitution_choice_gone',
};

const RULE_FAILED: Reason = {
  code: 'rule_failed',
  policy_line: 'The rule swap_price_gate failed, so nothing was offered. The timeline has the cause.',
};

export async function skipGoods(scope: CaseScope, reason: SkipReason): Promise<void> {
  const ledger = await lockItsLedger(scope);
  const claim = await claimMissing(scope, ledger, { with_shipping: true });
  updateState(scope, { reason, resolution: 'skipped' });
  await instructPicker(scope, 'skip');
  await keepPickFail(scope, claim?.amount_minor ?? 0);
  if (claim) await refundSkipped(scope, ledger, claim, reason);
  const undecided = await askIfReservedElsewhere(scope);
  if (claim) return;
  await (undecided ? tellSkipped(scope, reason, phrase('money_undecided', {})) : endAsMadeGood(scope));
}

/** Another case had reserved some of the skipped units. Whatever it has released since is owed here. */
export async function claimReleasedGoods(scope: CaseScope): Promise<void> {
  const { reason } = stateOf(scope);
  const ledger = await lockItsLedger(scope);
  const claim = await claimMissing(scope, ledger, { with_shipping: true });
  if (claim && reason) await refundSkipped(scope, ledger, claim, reason);
  if (await askIfReservedElsewhere(scope)) return;
  if ((await remediesOfCase(scope.trx, scope.case.id)).length === 0) await endAsMadeGood(scope);
}

async function endAsMadeGood(scope: CaseScope): Promise<void> {
  updateState(scope, { resolution: 'already_made_good' });
  await tellCustomerOnceConfirmed(scope, phrase('substitution_moot', wordsFor(scope)));
}

const tellSkipped = (scope: CaseScope, reason: SkipReason, money: Phrase) =>
  tellCustomerOnceConfirmed(
    scope,
    phrase(SKIP_NEWS[reason] ?? 'substitution_skipped', { ...wordsFor(scope), money: [money] }),
  );

export async function refundSkipped(scope: CaseScope, ledger: Ledger, claim: Claim, reason: SkipReason): Promise<void> {
  updateState(scope, { resolution: 'skipped' });
  await amendInShop(scope, ledger, claim, []);
  const policy_line = `Left out (${reason.replaceAll('_', ' ')}), so what the customer paid for it is owed.`;
  const reasons: Reason[] = [...(reason === 'rule_failed' ? [RULE_FAILED] : []), { code: 'skipped_line', policy_line }];
  await tellSkipped(scope, reason, await proposeRefund(scope, ledger, claim, reasons));
}

/** `claim` is for all the missing units, and the substitute is held. Its new line is worth only what was paid for it. */
export async function swapGoods(scope: CaseScope, ledger: Ledger, claim: Claim, substitute: Candidate): Promise<void> {
  const { sku, name, price_minor, difference_minor } = substitute;
  const { qty, original_price_minor } = stateOf(scope);
  updateState(scope, { substitute, resolution: 'swapped' });
  await instructPicker(scope, 'swap');
  await keepPickFail(scope, claim.amount_minor);

  const back_minor = Math.min(Math.max(0, -difference_minor), claim.amount_minor);
  let money = phrase('money_unchanged', {});
  if (back_minor > 0) {
    const priced = claimDifference(ledger, back_minor, claim, scope.tenant.policy, { with_uncollected: true });
    if ('problem' in priced) throw refuseFields([priced.problem]);
    const policy_line = `The substitute, ${name}, is cheaper, so the difference is owed.`;
    money = await proposeRefund(scope, ledger, priced.claim, [{ code: 'cheaper_substitute', policy_line }]);
  }

  const paid_minor = sum(claim.lines.map((line) => line.amount_minor)) - back_minor;
  const replaced = paidLines(ledger.order).find(({ line_id }) => line_id === claim.lines[0]?.line_id);
  const unit_price_minor = Math.min(price_minor, original_price_minor);
  const goods = { sku, name, qty, unit_price_minor, paid_minor, tax_minor: taxWithin(paid_minor, replaced) };
  const exchange = await reserveRemedy(scope, ledger, { kind: 'exchange', claim: lowered(claim, 0) });
  const [line] = await settleWithGoods(scope, await authoriseWithoutMoney(scope, exchange), [goods], null);
  await amendInShop(scope, ledger, claim, line ? [line] : []);

  if (line && difference_minor > 0) money = await proposeSurcharge(scope, substitute, line.line_id);
  await tellCustomerOnceConfirmed(scope, phrase('substitution_swapped', { ...wordsFor(scope), money: [money] }));
}

async function amendInShop(scope: CaseScope, { order }: Ledger, claim: Claim, add: SuppliedLine[]): Promise<void> {
  if (order.status !== 'placed') return;
  const { id: order_id, currency } = order;
  await tellShop(scope, [{ kind: 'amend_order', order_id, currency, remove: unitsOf(claim.lines), add }]);
}

async function instructPicker(scope: CaseScope, picker_instruction: 'swap' | 'skip'): Promise<void> {
  updateState(scope, { picker_instruction, shortlist: [] });
  const { sku, qty, lines, substitute, reason } = stateOf(scope);
  const words = wordsFor(scope);
  const withSkus = {
    ...words,
    goods: `${words.goods} (${sku})`,
    substitute: `${words.substitute} (${substitute?.sku})`,
  };
  await tellStaff(scope, phrase(`picker_${picker_instruction}`, withSkus), { role: 'floor', urgent: true });
  const missing = { sku, qty, line_ids: lines.map(({ line_id }) => line_id) };
  await (picker_instruction === 'swap' && substitute
    ? publish(scope, 'picker.swap', { ...missing, substitute_sku: substitute.sku })
    : publish(scope, 'picker.skip', { ...missing, reason }));
  const place = { order_id: words.order_id, location_id: scope.case.location_id ?? '' };
  const instead = substitute && { sku: substitute.sku, name: substitute.name };
  await tellShop(scope, [{ kind: 'instruct_picker', ...place, sku, qty, substitute: instead }]);
  await audit(scope, {
    action: `substitution.${picker_instruction}`,
    summary: substitute ? `Swap ${sku} for ${substitute.sku}` : `Skip ${sku}: ${reason?.replaceAll('_', ' ')}`,
    result: { sku, substitute_sku: substitute?.sku, difference_minor: substitute?.difference_minor, reason },
  });
}

/** Using up units moves no money, so it needs no person. */
async function authoriseWithoutMoney(scope: CaseScope, remedy: RemedyRow): Promise<RemedyRow> {
  const facts = { amount_minor: remedy.amount_minor };
  await recordDecision(scope, remedy, {
    action: 'substitution.decided',
    facts,
    decision: { route: 'automatic', reasons: [] },
  });
  return getRemedy(scope.trx, remedy.id);
}

/** Returns what to tell the customer about it. */
async function proposeRefund(scope: CaseScope, ledger: Ledger, claim: Claim, reasons: Reason[]): Promise<Phrase> {
  const remedy = await reserveRemedy(scope, ledger, { kind: 'refund', claim, owed: true });
  if (claim.amount_minor === 0) {
    await refreshRemedy(scope, await authoriseWithoutMoney(scope, remedy));
    return phrase('money_unchanged', {});
  }
  const { sku, name, qty } = stateOf(scope);
  const units = claim.lines.length > 0 ? sum(claim.lines.map((line) => line.qty)) : qty;
  await requestApproval(scope, { subject: 'remedy', remedy, reasons, brief: { items: [{ sku, name, qty: units }] } });
  const amount = { minor: claim.amount_minor };
  return phrase(amountDue(ledger.order) > 0 ? 'money_reduction_coming' : 'money_refund_coming', { amount });
}

async function proposeSurcharge(scope: CaseScope, substitute: Candidate, line_id: string): Promise<Phrase> {
  const { sku, name, verdict, difference_minor: amount_minor } = substitute;
  const kind = verdict === 'ABSORB' ? 'absorbed' : 'extra_charge';
  const costs = `The substitute, ${name}, costs ${formatMoney(amount_minor, scope.tenant.policy.currency)} more`;
  const reason: Reason =
    kind === 'absorbed'
      ? { code: 'absorbed_difference', policy_line: `${costs}, which the store is to bear.` }
      : { code: 'extra_charge', policy_line: `${costs}, which the customer has agreed to pay.` };
  const brief = { items: [{ sku, name, qty: stateOf(scope).qty }] };
  const approval_id = await requestApproval(scope, { subject: 'surcharge', amount_minor, reasons: [reason], brief });
  updateState(scope, { surcharge: { kind, amount_minor, line_id, approval_id, status: 'pending' } });
  return phrase(kind === 'absorbed' ? 'money_unchanged' : 'money_charge_coming', { amount: { minor: amount_minor } });
}
