import type { MoneyFacts } from '../approvals/automatic-authority.ts';
import type { Outcome } from '../contracts/backtest.ts';
import type { Policy } from '../contracts/policy.ts';
import { listedIn } from '../names.ts';
import { durationMs } from '../time.ts';
import { policyAt } from '../versions/at-location.ts';
import { type Course, courseOf } from './cost.ts';
import type { PastDecision, Question } from './decisions.ts';
import { OrderChanges } from './orders.ts';
import { isSame } from './outcomes.ts';
import { replay, REPLAYERS } from './replay.ts';
import { RollingTotals } from './rolling.ts';
import { differsIn, notReplayed, withSetting } from './settings.ts';
import { ShelfChanges } from './shelves.ts';
import { Tally } from './tally.ts';

/** Stands in for a setting where a decision changes only because one before it did. */
const KNOCK_ON = 'earlier decisions';

const LIMITED = ['staff', 'customer'] as const;
type Limited = (typeof LIMITED)[number];

const asksPerson = ({ route }: Outcome) => route === 'approval' || route === 'bulk';

/** Puts past decisions to a draft. They must come oldest first, since each may depend on those before it. */
export class Backtest {
  private readonly draft: Policy;
  private readonly in_force: { policy: Policy; policy_version: number };
  private readonly rolling: Partial<Record<Limited, RollingTotals>> = {};
  private readonly orders = new OrderChanges();
  private readonly shelves = new ShelfChanges();
  private readonly tally = new Tally();

  /** How long before the period a payment can still count towards one of the draft's rolling limits. */
  readonly lead_ms: number = 0;

  constructor(draft: Policy, in_force: { policy: Policy; policy_version: number }) {
    this.draft = draft;
    this.in_force = in_force;
    for (const who of LIMITED) {
      const limit = draft.payments[`${who}_limit`];
      if (!limit) continue;
      this.rolling[who] = new RollingTotals(durationMs(limit.per));
      this.lead_ms = Math.max(this.lead_ms, durationMs(limit.per));
    }
    if (sweepsMore(draft, in_force.policy)) this.tally.assume('unswept', 0);
  }

  /** For a decision from before the period, which stands as it was made. */
  leadIn(decision: PastDecision): void {
    this.pay(decision, decision);
  }

  /** `then` is the policy that the decision was made under. */
  weigh(decision: PastDecision, then: Policy): void {
    const { outcome: before, location_id } = decision;
    const draft = policyAt(this.draft, location_id);
    const replayed = this.replayUnder(draft, decision);
    const after = isSame(before, replayed.outcome) ? null : courseOf(decision, replayed.outcome);

    this.tally.count(decision, after && { after, rule: this.blame(decision, policyAt(then, location_id), draft) });
    if (after) {
      if (replayed.unknown) this.tally.assume(replayed.unknown);
      if (asksPerson(after.outcome))
        this.tally.assume(asksPerson(before) ? 'person_asked_otherwise' : 'person_not_asked');
      if (decision.policy_version !== this.in_force.policy_version) this.noteVersion(decision, then);
    }

    this.pay(decision, after ?? decision);
    this.orders.note(decision, after);
    if (decision.type === 'shelf') this.shelves.note(decision, after && replayed);
  }

  result() {
    return { ...this.tally.result(), not_replayed: notReplayed(this.in_force.policy, this.draft) };
  }

  private pay({ opened_by, customer_number, at }: PastDecision, course: Course): void {
    this.rolling.staff?.add(opened_by, at.getTime(), course);
    this.rolling.customer?.add(customer_number, at.getTime(), course);
  }

  private replayUnder(policy: Policy, decision: PastDecision) {
    return replay(this.asItWouldStand(decision, policy), policy, decision);
  }

  /** The facts, had the draft made the decisions before this one. */
  private asItWouldStand(decision: PastDecision, policy: Policy): Question {
    const more = (limit: NonNullable<Outcome['draws_on']>) => this.orders.moreDrawn(decision, limit);
    switch (decision.type) {
      case 'return':
        return { type: 'return', facts: this.withTotals(decision, policy) };
      case 'write':
        return { type: 'write', facts: this.withTotals(decision, policy) };
      case 'limits':
        return { type: 'limits', facts: this.withTotals(decision, policy) };
      case 'shelf':
        return { type: 'shelf', facts: { ...decision.facts, record: this.shelves.recordOf(decision) } };
      case 'delay': {
        const goodwill_drawn_minor = decision.facts.goodwill_drawn_minor + more('goodwill');
        return { type: 'delay', facts: { ...decision.facts, goodwill_drawn_minor } };
      }
      case 'issue': {
        const facts = { ...decision.facts };
        facts.goodwill_drawn_minor += more('goodwill');
        facts.refundable_minor -= more('refunds') + more('goods');
        const credited = facts.type === 'LATE' ? this.orders.delayCredited(decision) : undefined;
        if (credited !== undefined) facts.made_good = credited ? 'all' : 'none';
        return { type: 'issue', facts };
      }
      default:
        return decision;
    }
  }

  private withTotals<Facts extends MoneyFacts>(decision: PastDecision & { facts: Facts }, policy: Policy): Facts {
    const facts: Facts = { ...decision.facts };
    facts.order_drawn_minor += this.orders.moreDrawn(decision, 'refunds');
    // The support agent is no staff member, though what it pays counts towards whoever opened the conversation.
    const whose = {
      staff: decision.case_kind === 'return' ? decision.opened_by : null,
      customer: decision.customer_number,
    };
    for (const who of LIMITED) {
      const [totals, limit] = [this.rolling[who], `${who}_limit` as const];
      if (totals && policy.payments[limit]?.per === this.draft.payments[limit]?.per)
        facts[`${who}_automatic_minor`] = totals.totalOf(whose[who], decision.at.getTime());
    }
    return facts;
  }

  /** The settings without which the decision would not have changed as it does, or else those that each suffice. */
  private blame(decision: PastDecision, then: Policy, draft: Policy): string {
    const under = (policy: Policy) => this.replayUnder(policy, decision).outcome;
    const [old, drafted] = [under(then), under(draft)];
    if (isSame(old, drafted)) return KNOCK_ON;
    const edited = REPLAYERS[decision.type].reads.filter((path) => differsIn(then, draft, path));
    if (edited.length === 1) return edited.join();
    const needed = edited.filter((path) => !isSame(drafted, under(withSetting(draft, path, then))));
    const enough = () => edited.filter((path) => !isSame(old, under(withSetting(then, path, draft))));
    return [needed, enough(), edited].find(({ length }) => length > 0)?.join(' + ') ?? KNOCK_ON;
  }

  private noteVersion({ type, location_id }: PastDecision, then: Policy): void {
    const [earlier, now] = [policyAt(then, location_id), policyAt(this.in_force.policy, location_id)];
    if (REPLAYERS[type].reads.some((path) => differsIn(earlier, now, path))) this.tally.assume('earlier_version');
  }
}

function sweepsMore({ sweep: draft }: Policy, { sweep: in_force }: Policy): boolean {
  if (in_force.categories.length === 0) return false;
  return draft.categories.length === 0 || !draft.categories.every(listedIn(in_force.categories));
}
