import { limitsExceeded, NOTHING_TO_REFUND } from '../approvals/automatic-authority.ts';
import type { Reason } from '../approvals/reasons.ts';
import type { Policy } from '../contracts/policy.ts';
import { decideReturn, type ReturnFacts } from '../returns/decide.ts';

export interface WriteFacts extends ReturnFacts {
  awaits_parcel: boolean;
}

export interface WriteJudgement {
  /** The agent may not offer it at all. */
  outside: Reason[];
  /** Limits that it exceeds, so that a person must approve it too. */
  limits: Reason[];
}

/** The till's returns policy, as it binds the support agent. */
export function judgeWrite(facts: WriteFacts, policy: Policy): WriteJudgement {
  // A refund of nothing is no offer to put to the customer, so a specialist takes it.
  const { reasons } = decideReturn(facts, policy);
  const limits = limitsExceeded(facts, policy).filter((reason) => reason !== NOTHING_TO_REFUND);
  // Nobody may refuse a withdrawal, and a closer look is no refusal.
  const is_for_a_person = ({ code }: Reason) =>
    facts.withdrawal || code === 'review' || code === 'rule_failed' || limits.some((limit) => limit.code === code);
  const outside = reasons.filter((reason) => reason === NOTHING_TO_REFUND || !is_for_a_person(reason));
  // Goods sent before any come back are as good as money. An exchange that waits for its parcel risks nothing.
  return { outside, limits: facts.resolution === 'exchange' && facts.awaits_parcel ? [] : limits };
}
