import type { ViewOutput } from '@slack/bolt';
import { cut } from '../../activities/connectors/slack/blocks.ts';
import type { ApprovalRow } from '../../activities/core/cases/approval-rows.ts';
import type { Db } from '../../activities/db/database.ts';
import { Unusable } from '../../activities/files/table/grid.ts';
import { currencySigns, readMoney } from '../../activities/files/table/numbers.ts';
import { type DecisionInput, decisionInput } from '../../policy/contracts/approvals.ts';
import { parseOrRefuse } from '../../policy/contracts/parse.ts';
import type { Staff } from '../../policy/contracts/staff.ts';
import { type Refusal, refuseField } from '../../policy/refusal.ts';
import { capitalised } from '../../policy/words.ts';
import type { Field, FormState } from './forms.ts';
import { chosenEntries } from './picker.ts';

/** A submitted form as the decision that the API would be sent. */
export async function readDecision(
  db: Db,
  staff: Staff,
  approval: ApprovalRow,
  state: FormState,
  view: ViewOutput,
): Promise<DecisionInput> {
  const answer = (field: Field) => {
    const given = view.state.values[field]?.[field];
    return (given?.selected_option?.value ?? given?.value)?.trim() || undefined;
  };
  const chosen = <Item>(field: Field, items: Item[]) => items[Number(answer(field))];

  const decision = answer('decision') ?? { reject: 'reject', change: 'approve', review: undefined }[state.form];
  const words = { note: answer('note'), customer_note: answer('customer_note'), made_good: answer('made_good') };
  if (decision === 'reject' && !words.note) throw refuseField('note', 'say why');
  if (decision !== 'approve') return parseOrRefuse(decisionInput, { decision, ...words });

  const { brief, currency, subject } = approval;
  const [sale, other_sale, amount] = [
    chosen('sale', brief.candidates)?.order_id,
    answer('other_sale'),
    answer('amount'),
  ];
  if (sale && other_sale && sale !== other_sale) throw refuseField('order_id', 'choose a sale or type one, not both');
  return parseOrRefuse(decisionInput, {
    decision,
    ...words,
    amount_minor: amount && readAmount(amount, currency),
    resolution: chosen('resolution', brief.resolutions),
    order_id: sale ?? other_sale,
    source_location_id: chosen('source', brief.source_location_ids),
    ...(subject === 'entries' && (await chosenEntries(db, staff, approval, state, view))),
  });
}

/** "120", "120.50", "120,50" and "€ 120,-" all mean what they say. */
function readAmount(text: string, currency: string): number {
  const amount = readMoney(text, { mark: '.', units: currencySigns(currency, 'en') }, currency, false);
  if (amount instanceof Unusable) throw refuseField('amount_minor', `this ${amount.cause}`);
  if (amount < 0) throw refuseField('amount_minor', 'this cannot be negative');
  return amount;
}

const FIELDS: Record<string, Field> = {
  amount_minor: 'amount',
  order_id: 'other_sale',
  source_location_id: 'source',
  resolution: 'resolution',
  made_good: 'made_good',
  decision: 'decision',
  note: 'note',
  customer_note: 'customer_note',
};

/** Each cause by the block that it belongs under. Slack drops an error for a block that the form does not have. */
export function showRefusal(refusal: Refusal, view: ViewOutput): Record<string, string> {
  // A refusal without a field is about the approver's limit.
  const problems = refusal.problems.length > 0 ? refusal.problems : [{ field: 'amount_minor', cause: refusal.message }];
  return Object.fromEntries(
    problems.map(({ field, cause }) => {
      const block = FIELDS[field];
      return [block && block in view.state.values ? block : 'note', cut(`${capitalised(cause)}.`, 500)];
    }),
  );
}
