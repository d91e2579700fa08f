import type { DecisionType, Question } from '../../../policy/backtest/decisions.ts';
import type { Outcome } from '../../../policy/contracts/backtest.ts';
import { writeBehind } from '../../db/database.ts';
import type { CaseScope } from './scope.ts';

export type KeptDecision = Question & {
  /** What was decided about, such as a remedy or an issue. A later decision of its type takes this one's place. */
  matter: string;
  outcome: Outcome;
  order_id?: string | null;
  remedy_id?: string | null;
};

/** Keeps what a backtest needs to decide again, in the transaction that decided. */
export async function keepDecisions({ trx, case: aCase }: CaseScope, ...decisions: KeptDecision[]): Promise<void> {
  if (decisions.length === 0) return;
  // `+ 0` keeps the planner on the customer's index, and off a walk through all cases by position.
  const insert = trx.raw(
    `insert into decisions (tenant_id, case_id, customer_number, type, matter, order_id, remedy_id, facts, outcome)
     select :tenant_id, :case_id,
            (select min(position + 0) from cases where tenant_id = :tenant_id and customer_id = :customer_id), kept.*
       from jsonb_to_recordset(:decisions)
            as kept (type text, matter text, order_id text, remedy_id text, facts jsonb, outcome jsonb)
         on conflict (tenant_id, type, matter) do update
        set position = default, at = default, case_id = excluded.case_id, remedy_id = excluded.remedy_id,
            facts = excluded.facts, outcome = excluded.outcome
      where (decisions.case_id, decisions.remedy_id, decisions.facts, decisions.outcome)
            is distinct from (excluded.case_id, excluded.remedy_id, excluded.facts, excluded.outcome)`,
    {
      tenant_id: aCase.tenant_id,
      case_id: aCase.id,
      customer_id: aCase.customer_id,
      decisions: JSON.stringify(decisions),
    },
  );
  await writeBehind(insert);
}

export const entryMatter = (case_id: string, entry_id: string): string => `${case_id}/${entry_id}`;

/** For entries that are about to be replaced. What was applied stays decided. */
export async function forgetUnapplied({ trx, case: aCase }: CaseScope, type: DecisionType): Promise<void> {
  await trx.raw(
    `delete from decisions where tenant_id = :tenant_id and type = :type and matter in
       (select case_id || '/' || entry_id from case_entries where case_id = :case_id and status <> 'applied')`,
    { tenant_id: aCase.tenant_id, case_id: aCase.id, type },
  );
}
