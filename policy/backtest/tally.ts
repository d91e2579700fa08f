import type { CaseKind } from '../case-kinds.ts';
import type { BacktestReport, Example, Figures } from '../contracts/backtest.ts';
import { caseKind } from '../contracts/cases.ts';
import { costOf, type Course, paidAutomatically } from './cost.ts';
import type { PastDecision } from './decisions.ts';
import { type Unknown, UNKNOWNS } from './unknowns.ts';

const EXAMPLES_PER_RULE = 3;

const nothing = (): Figures => ({
  decisions: 0,
  changed: 0,
  cost_before_minor: 0,
  difference_minor: 0,
  automatic_difference_minor: 0,
  approvals_saved: 0,
  approvals_added: 0,
});

function addTo<Key>(split: Map<Key, Figures>, key: Key, more: Figures): void {
  const figures = split.get(key) ?? nothing();
  split.set(key, figures);
  for (const name of Object.keys(more) as (keyof Figures)[]) figures[name] += more[name];
}

type Ranked = { difference_minor: number; changed?: number };
const largestFirst = (a: Ranked, b: Ranked) =>
  Math.abs(b.difference_minor) - Math.abs(a.difference_minor) || (b.changed ?? 0) - (a.changed ?? 0);

/** Adds decisions up as they pass. It grows with the locations and the rules, and not with the decisions. */
export class Tally {
  private readonly total = new Map<'all', Figures>();
  private readonly byKind = new Map<CaseKind, Figures>();
  private readonly byLocation = new Map<string | null, Figures>();
  private readonly byRule = new Map<string, Figures>();
  private readonly examples = new Map<string, Example[]>();
  private readonly unknowns = new Map<Unknown, number>();

  /** `change` is null for a decision that stays as it was. */
  count(decision: PastDecision, change: { after: Course; rule: string } | null): void {
    const after = change?.after ?? decision;
    const [asked_before, asked_after] = [decision, after].map(({ outcome }) => outcome.route === 'approval');
    const figures = {
      decisions: 1,
      changed: change ? 1 : 0,
      cost_before_minor: costOf(decision),
      difference_minor: costOf(after) - costOf(decision),
      automatic_difference_minor: paidAutomatically(after) - paidAutomatically(decision),
      approvals_saved: Number(asked_before && !asked_after),
      approvals_added: Number(asked_after && !asked_before),
    };
    addTo(this.total, 'all', figures);
    addTo(this.byKind, decision.case_kind, figures);
    addTo(this.byLocation, decision.location_id, figures);
    if (!change) return;

    const { rule } = change;
    addTo(this.byRule, rule, figures);
    const { case_id, case_kind, order_id, location_id, cut } = decision;
    const example = {
      case_id,
      case_kind,
      order_id,
      sku: decision.type === 'shelf' ? decision.facts.line.sku : null,
      location_id,
      at: decision.at.toISOString(),
      rule,
      before: decision.outcome,
      after: after.outcome,
      person_allowed_minor: cut?.by_person ? cut.to_minor : null,
      difference_minor: figures.difference_minor,
    };
    const largest = [...(this.examples.get(rule) ?? []), example].sort(largestFirst);
    this.examples.set(rule, largest.slice(0, EXAMPLES_PER_RULE));
  }

  assume(unknown: Unknown, decisions = 1): void {
    this.unknowns.set(unknown, (this.unknowns.get(unknown) ?? 0) + decisions);
  }

  result(): Pick<BacktestReport, 'total' | 'by_kind' | 'by_location' | 'by_rule' | 'examples' | 'unknowns'> {
    const by_rule = [...this.byRule].map(([rule, figures]) => ({ rule, ...figures })).sort(largestFirst);
    return {
      total: this.total.get('all') ?? nothing(),
      by_kind: caseKind.options.flatMap((kind) => {
        const figures = this.byKind.get(kind);
        return figures ? [{ kind, ...figures }] : [];
      }),
      by_location: [...this.byLocation]
        .map(([location_id, figures]) => ({ location_id, ...figures }))
        .sort(largestFirst),
      by_rule,
      examples: by_rule.flatMap(({ rule }) => this.examples.get(rule) ?? []),
      unknowns: [...this.unknowns]
        .map(([code, decisions]) => ({ code, decisions, text: UNKNOWNS[code] }))
        .sort((a, b) => b.decisions - a.decisions),
    };
  }
}
