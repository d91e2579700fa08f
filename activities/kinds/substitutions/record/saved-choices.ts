import { type SavedChoice, savedChoice } from '../../../../policy/substitutions/contracts.ts';
import type { PastAnswers } from '../../../../policy/substitutions/ranking.ts';
import type { CaseRow, CaseScope } from '../../../core/cases/scope.ts';
import { type Db, rowsOf, upsert } from '../../../db/database.ts';
import { stateOf } from './state.ts';

interface Whose {
  tenant_id: string;
  customer_id: string;
}

export const savedChoicesOf = (db: Db, whose: Whose) => db('substitution_choices').where(whose).orderBy('sku');

export async function saveChoice(
  db: Db,
  key: Whose & { sku: string },
  { choice, substitute_sku = null }: SavedChoice,
): Promise<void> {
  await upsert(db, 'substitution_choices', key, {
    choice,
    substitute_sku: choice === 'substitute' ? substitute_sku : null,
  });
}

export async function savedChoiceFor(scope: Pick<CaseScope, 'trx' | 'case'>): Promise<SavedChoice | undefined> {
  const { tenant_id, customer_id } = scope.case;
  const found =
    customer_id === null
      ? undefined
      : await savedChoicesOf(scope.trx, { tenant_id, customer_id })
          .where({ sku: stateOf(scope).sku })
          .first();
  return found && savedChoice.parse(found);
}

/** What the customer chose on this case, as a choice for next time. Null if they chose nothing themselves. */
export function choiceMadeOn(aCase: CaseRow): SavedChoice | null {
  const { substitute, reason, by_saved_choice } = stateOf({ case: aCase });
  if (aCase.customer_id === null || by_saved_choice) return null;
  return substitute
    ? { choice: 'substitute', substitute_sku: substitute.sku }
    : reason === 'customer_skipped'
      ? { choice: 'refund' }
      : null;
}

const RECENT_ANSWERS = 200;

/** By substitute, how often shoppers took it for this product, and how often they were offered it and chose otherwise. */
export async function answersBefore(scope: CaseScope): Promise<Map<string, PastAnswers>> {
  const rows = await rowsOf<PastAnswers & { sku: string }>(
    scope.trx,
    `select offered ->> 'sku' as sku, count(*) filter (where offered -> 'sku' = state -> 'substitute' -> 'sku') as accepted, count(*) as offered
       from (select state from cases where tenant_id = :tenant_id and kind = 'substitution' and request ->> 'sku' = :sku
              order by position desc limit :limit) recent, jsonb_array_elements(state -> 'candidates') offered
      where state -> 'by_saved_choice' is null and (state -> 'substitute' <> 'null' or state ->> 'reason' = 'customer_skipped') group by 1`,
    { tenant_id: scope.tenant.id, sku: stateOf(scope).sku, limit: RECENT_ANSWERS },
  );
  return new Map(rows.map((row) => [row.sku, row]));
}
