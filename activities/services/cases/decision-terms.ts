import { mayAskForPhotos } from '../../../policy/approvals/who-decides.ts';
import type { DecisionInput } from '../../../policy/contracts/approvals.ts';
import { formatMoney } from '../../../policy/money.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { approveEntries, splitEntries } from '../../core/approvals/entries.ts';
import type { ApprovalRow } from '../../core/cases/approval-rows.ts';
import type { CaseScope } from '../../core/cases/scope.ts';
import { onlyOrderCalled } from '../../core/retail/orders.ts';
import { priceOnSale, priceWithoutSale } from '../../kinds/returns/queries.ts';

export interface Terms {
  /** With any choice filled in that was the only one. */
  decision: DecisionInput;
  approved_amount_minor: number | null;
  /** What the approver's limit is held against. */
  at_stake_minor: number;
}

/** Checks what an approver chose against what was asked. */
export async function termsOf(scope: CaseScope, approval: ApprovalRow, decision: DecisionInput): Promise<Terms> {
  const { subject, owed, brief, currency } = approval;
  if (decision.decision === 'request_photos' && !mayAskForPhotos(approval, scope.case.kind)) {
    throw refuseField('decision', 'photos can be asked for only while returned goods are being judged');
  }
  const narrowed_by = (['entry_ids', 'undecided_entry_ids'] as const).find((field) => decision[field]);
  if (narrowed_by && subject !== 'entries') throw refuseField(narrowed_by, 'this is not a bulk approval');
  if (decision.decision !== 'approve') {
    if (narrowed_by) await splitEntries(scope.trx, approval.id, decision);
    const writes_off = owed && Boolean(decision.made_good);
    return {
      decision,
      approved_amount_minor: writes_off ? 0 : null,
      at_stake_minor: writes_off ? (approval.amount_minor ?? 0) : 0,
    };
  }

  if (subject === 'reading')
    throw refuseField('decision', 'nothing is proposed yet: say what the complaint is about, or reject it');
  if (decision.resolution && !brief.resolutions.includes(decision.resolution)) {
    throw refuseField('resolution', `must be one of those offered: ${brief.resolutions.join(', ') || 'none'}`);
  }
  if (subject === 'stock_source' && !brief.source_location_ids.includes(decision.source_location_id ?? '')) {
    throw refuseField(
      'source_location_id',
      `name the location that has the goods: ${brief.source_location_ids.join(', ')}`,
    );
  }
  if (subject !== 'sale' && decision.order_id && decision.order_id !== scope.case.order_id) {
    throw refuseField('order_id', 'the sale is already settled for this case');
  }

  if (subject === 'sale') return saleTerms(scope, approval, decision);
  if (subject !== 'entries') return moneyTerms(currency, decision, approval.amount_minor, owed, brief.lowerable);
  if (decision.amount_minor != null) throw refuseField('amount_minor', 'a bulk approval is narrowed with entry_ids');
  return moneyTerms(currency, decision, await approveEntries(scope.trx, approval.id, decision), false);
}

function moneyTerms(
  currency: string,
  decision: DecisionInput,
  asked_minor: number | null,
  owed: boolean,
  lowerable = false,
): Terms {
  if (asked_minor === null) {
    if (decision.amount_minor != null) throw refuseField('amount_minor', 'this approval is not about an amount');
    return { decision, approved_amount_minor: null, at_stake_minor: 0 };
  }
  const approved_amount_minor = decision.amount_minor ?? asked_minor;
  if (approved_amount_minor > asked_minor)
    throw refuseField('amount_minor', `can only be lowered from ${formatMoney(asked_minor, currency)}`);
  if (owed && approved_amount_minor < asked_minor && !decision.made_good) {
    if (!lowerable) throw refuseField('made_good', 'this money is owed: say how the rest was made good');
    if (!decision.customer_note?.trim()) throw refuseField('customer_note', 'tell the customer why it is lowered');
  }
  return { decision, approved_amount_minor, at_stake_minor: owed ? asked_minor : approved_amount_minor };
}

async function saleTerms(scope: CaseScope, { brief, currency }: ApprovalRow, decision: DecisionInput): Promise<Terms> {
  const named = decision.order_id && (await onlyOrderCalled(scope.trx, scope.tenant.id, decision.order_id));
  const order_id =
    (named ? named.id : decision.order_id) ??
    (brief.candidates.length === 1 ? brief.candidates[0]?.order_id : undefined);
  if (!order_id && decision.resolution === 'store_credit')
    return moneyTerms(currency, decision, await priceWithoutSale(scope), false);
  if (!order_id)
    throw refuseField('order_id', "name the sale that these goods came from, or choose store credit at today's price");
  return moneyTerms(
    currency,
    { ...decision, order_id },
    await priceOnSale(scope, order_id, decision.resolution),
    false,
  );
}
