import type { MoneyFacts } from '../approvals/automatic-authority.ts';
import type { CaseKind } from '../case-kinds.ts';
import type { Outcome } from '../contracts/backtest.ts';
import type { WriteFacts } from '../conversations/write-policy.ts';
import type { Standing } from '../issues/terms.ts';
import type { Timings } from '../late-orders/progress.ts';
import type { ReturnFacts } from '../returns/decide.ts';
import type { DefectFacts } from '../returns/defects.ts';
import type { RuleFacts } from '../rules/index.ts';
import type { NotSubstitutable } from '../substitutions/contracts.ts';
import type { Circumstances } from '../substitutions/eligibility.ts';
import type { BatchRecord } from '../sweeps/assess.ts';
import type { ExportLine } from '../sweeps/contracts.ts';

export interface DelayFacts {
  timings: Timings;
  /** When the order was last assessed, in epoch milliseconds. */
  now: number;
  order_value_minor: number;
  /** What other cases have drawn of the order's goodwill limit. */
  goodwill_drawn_minor: number;
}

export interface PickFailFacts {
  circumstances: Circumstances;
  ruled_out: NotSubstitutable | null;
  /** The products in stock that the price gate saw. */
  gated: { facts: RuleFacts<'swap_price_gate'>; passed: boolean }[];
  offered: boolean;
  /** The customer's choice. A cheaper one has a difference below zero. */
  chosen: { price_minor: number; difference_minor: number } | null;
  /** What leaving the goods out pays back. */
  refund_minor: number;
}

export interface ShelfFacts {
  /** At its regular price, whatever markdown the export showed. */
  line: ExportLine;
  sweep_date: string;
  record: BatchRecord;
}

/** All that each type of decision rests on, besides the policy. None of it is personal. */
export interface FactsOf {
  return: ReturnFacts;
  defect: DefectFacts;
  /** Money that is due already, such as a price difference, so that only the limits remain. */
  limits: MoneyFacts;
  write: WriteFacts;
  delay: DelayFacts;
  pick_fail: PickFailFacts;
  shelf: ShelfFacts;
  issue: Standing;
}
export type DecisionType = keyof FactsOf;

export type Question<Type extends DecisionType = DecisionType> = { [T in Type]: { type: T; facts: FactsOf[T] } }[Type];

/** What was proposed later came to less. */
export interface Cut {
  to_minor: number;
  at_ms: number;
  /** Whoever was asked refused it, lowered it or let it expire. Otherwise it fell through, as by a cancellation. */
  by_person: boolean;
}

export type PastDecision = Question & {
  outcome: Outcome;
  cut: Cut | null;
  at: Date;
  case_id: string;
  case_kind: CaseKind;
  policy_version: number;
  location_id: string | null;
  order_id: string | null;
  /** Whether the order has a later decision. */
  order_goes_on: boolean;
  opened_by: string | null;
  opened_by_agent: boolean;
  customer_number: number | null;
};
