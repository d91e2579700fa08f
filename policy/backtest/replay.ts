import { inAgentsCase } from '../approvals/agents.ts';
import { limitsExceeded, type MoneyFacts } from '../approvals/automatic-authority.ts';
import type { Reason } from '../approvals/reasons.ts';
import type { Outcome } from '../contracts/backtest.ts';
import type { Policy } from '../contracts/policy.ts';
import { judgeWrite } from '../conversations/write-policy.ts';
import { capOf, reviewOf, termsOf } from '../issues/terms.ts';
import { diagnose } from '../late-orders/diagnose.ts';
import { withinLimit } from '../late-orders/goodwill.ts';
import { decideReturn, decisionFrom, moneyIn, type ReturnFacts } from '../returns/decide.ts';
import { weighDefect } from '../returns/defects.ts';
import { type Announcement, returnTermsOf } from '../returns/terms.ts';
import { evaluateRule } from '../rules/index.ts';
import { whyNotSubstitutable } from '../substitutions/eligibility.ts';
import { assess, type Assessment, ladderFacts, unassessed } from '../sweeps/assess.ts';
import { scopeOf } from '../sweeps/lines.ts';
import { isRemoval } from '../sweeps/removals.ts';
import type { DecisionType, FactsOf, PastDecision, Question } from './decisions.ts';
import * as outcomes from './outcomes.ts';
import type { Unknown } from './unknowns.ts';

export interface Replayed {
  outcome: Outcome;
  /** What had to be assumed, should this differ from what was decided. */
  unknown?: Unknown;
  /** For a batch on the shelf, whose later nights depend on it. */
  assessment?: Assessment;
}

type Past = Pick<PastDecision, 'outcome' | 'opened_by_agent'>;

/** No draft takes the person out of a case that an agent opened, or off an order that was refunded elsewhere. */
function toAsk(reasons: Reason[], { amount_minor }: MoneyFacts, { opened_by_agent, outcome }: Past): Reason[] {
  const by_draft = opened_by_agent ? inAgentsCase(decisionFrom(reasons), amount_minor).reasons : reasons;
  const code = 'outside_refund';
  return outcome.reasons.includes(code) ? [...by_draft, { code, policy_line: '' }] : by_draft;
}

interface Replayer<Facts> {
  /** The settings that can move such a decision. */
  reads: string[];
  replay(facts: Facts, policy: Policy, past: Past): Replayed;
}

const LIMITS = [
  'returns.cap_minor',
  'returns.by_channel',
  'returns.by_category',
  'payments.staff_limit',
  'payments.customer_limit',
];
const RETURNS = ['window_days', 'warranty_days', 'require_unworn', 'ineligible_categories', 'resolutions'].map(
  (name) => `returns.${name}`,
);

/** Each type of decision, made again by the functions that its workflow calls. */
export const REPLAYERS: { [Type in DecisionType]: Replayer<FactsOf[Type]> } = {
  return: {
    reads: [...RETURNS, ...LIMITS, 'rules.return_terms'],
    replay(stored, policy, past) {
      const facts = underTerms(stored, policy);
      const reasons = toAsk(decideReturn(facts, policy).reasons, facts, past);
      return { outcome: outcomes.returnOutcome(facts.resolution, moneyIn(facts), reasons) };
    },
  },

  defect: {
    reads: ['returns.defect_confidence'],
    replay: (facts, policy) => ({ outcome: outcomes.defectOutcome(weighDefect(facts, policy)), unknown: 'inspection' }),
  },

  limits: {
    reads: LIMITS,
    replay: (facts, policy, past) => ({
      outcome: { ...past.outcome, ...outcomes.routed(toAsk(limitsExceeded(facts, policy), facts, past)) },
    }),
  },

  write: {
    reads: [...RETURNS, ...LIMITS],
    replay(facts, policy, past) {
      const { outside, limits } = judgeWrite(facts, policy);
      if (outside.length > 0) return { outcome: outcomes.refusedOutcome(outside), unknown: 'exception' };
      const outcome = outcomes.writeOutcome(facts, toAsk(limits, facts, past));
      return past.outcome.route === 'none' ? { outcome, unknown: 'consent' } : { outcome };
    },
  },

  delay: {
    reads: ['late_orders.tolerance', 'stage_norms', 'rules.goodwill_band', 'payments.goodwill_limit_minor'],
    replay({ timings, now, order_value_minor, goodwill_drawn_minor }, policy) {
      const { at_risk, stage, minutes_late } = diagnose(timings, policy, now);
      const band = withinLimit(
        evaluateRule(policy, 'goodwill_band', { minutes_late, order_value_minor, stage }),
        policy,
      );
      const outcome = outcomes.delayOutcome({
        at_risk,
        rule_failed: !band.ok,
        band_minor: band.ok ? band.result.amount_minor : 0,
        room_minor: policy.payments.goodwill_limit_minor - goodwill_drawn_minor,
      });
      return { outcome, unknown: at_risk && !band.ok ? 'rule_failed' : 'top_ups' };
    },
  },

  pick_fail: { reads: ['substitution.blocked_categories', 'rules.swap_price_gate'], replay: replayPickFail },

  shelf: {
    reads: ['sweep.categories', 'sweep.max_markdown_pct', 'rules.markdown_ladder'],
    replay({ line, sweep_date, record }, policy, { outcome: decided }) {
      if (!scopeOf(policy.sweep.categories)(line)) return { outcome: outcomes.costless('leave'), unknown: 'sales' };
      // Goods that were still on the shelf after a real pull were assessed again. After the draft's, they have gone.
      if (record.actions.some((earlier) => isRemoval(earlier.action) && 'by_draft' in earlier))
        return { outcome: decided.route === 'none' ? decided : outcomes.costless('already pulled'), unknown: 'sales' };
      const entry = unassessed(line, sweep_date);
      const asked = ladderFacts(entry);
      const ladder = asked && evaluateRule(policy, 'markdown_ladder', asked);
      const assessment = assess(entry, { sweep_date, policy, record, ladder });
      return { outcome: outcomes.shelfOutcome(assessment), assessment, unknown: ladder?.ok ? 'sales' : 'rule_failed' };
    },
  },

  issue: {
    reads: [
      'issues.resolutions',
      'issues.min_confidence',
      'issues.high_value_minor',
      'issues.repeat_from',
      'rules.refund_cap',
      'payments.goodwill_limit_minor',
    ],
    replay(standing, policy) {
      const cap = capOf(standing, (facts) => evaluateRule(policy, 'refund_cap', facts));
      if (!cap.ok) return { outcome: outcomes.issueOutcome(null, []), unknown: 'rule_failed' };
      const terms = termsOf({ ...standing, in_stock: standing.in_stock ?? true }, cap.result, policy);
      const outcome = outcomes.issueOutcome(terms, reviewOf(standing, cap.result, terms, policy));
      return terms.resolution === 'REPLACE' && standing.in_stock === null ? { outcome, unknown: 'stock' } : { outcome };
    },
  },
};

/** A return's facts with the fee and the bonus that the draft would have given. */
function underTerms(facts: ReturnFacts, policy: Policy): ReturnFacts {
  if (!facts.terms) return facts;
  const [was, terms] = [facts.terms, returnTermsOf(facts as Announcement, policy)];
  const amount_minor = facts.amount_minor + was.fee_minor - was.bonus_minor - terms.fee_minor + terms.bonus_minor;
  return { ...facts, terms, amount_minor: Math.max(0, amount_minor) };
}

function replayPickFail(facts: FactsOf['pick_fail'], policy: Policy): Replayed {
  const { ruled_out, gated, offered, chosen } = facts;
  const skipped = outcomes.skipOutcome(facts.refund_minor);
  const offer: Replayed = { outcome: { ...skipped, verdict: 'offer a substitute' }, unknown: 'choice' };
  if (whyNotSubstitutable(facts.circumstances, policy.substitution)) return { outcome: skipped };
  if (ruled_out) return offer;

  const passing = [];
  for (const product of gated) {
    const verdict = evaluateRule(policy, 'swap_price_gate', product.facts);
    if (!verdict.ok) return { outcome: skipped, unknown: 'rule_failed' };
    if (verdict.result !== 'REJECT') passing.push({ ...product, verdict: verdict.result });
  }
  if (!chosen) return !offered && passing.some(({ passed }) => !passed) ? offer : { outcome: skipped };
  const same = passing.find((product) => product.facts.price_minor === chosen.price_minor);
  if (same) return { outcome: outcomes.swapOutcome({ ...chosen, verdict: same.verdict }) };
  return passing.length > 0 ? offer : { outcome: skipped };
}

export const replay = <Type extends DecisionType>(
  { type, facts }: Question<Type>,
  policy: Policy,
  past: Past,
): Replayed => REPLAYERS[type].replay(facts, policy, past);
