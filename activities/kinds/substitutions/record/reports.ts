import type { Ledger } from '../../../../policy/ledger/accounts.ts';
import { type Claim, claimItems } from '../../../../policy/ledger/claims.ts';
import { goodsInWords } from '../../../../policy/messages/goods.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { fromThousandths, sum, toThousandths } from '../../../../policy/money.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import { refuseField } from '../../../../policy/refusal.ts';
import type { PickFail } from '../../../../policy/substitutions/contracts.ts';
import { whyNotSubstitutable } from '../../../../policy/substitutions/eligibility.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import { audit, type CaseScope } from '../../../core/cases/scope.ts';
import { priceItems } from '../../../core/ledger/pricing.ts';
import { reserveRemedy, standingRemedies } from '../../../core/ledger/remedies.ts';
import { reopenCase } from '../../../core/outbox/conclude.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { findCustomer } from '../../../core/retail/customers.ts';
import { findProduct } from '../../../core/retail/products.ts';
import { lockItsLedger, pickFailsOfOrder, stateOf, updateState, wordsFor } from './state.ts';

type Missing = Pick<PickFail, 'sku' | 'qty' | 'line_id'>;

async function requireClaim({ trx, tenant }: CaseScope, ledger: Ledger, missing: Missing): Promise<Claim> {
  const priced = await priceItems(trx, tenant, ledger, [missing], { with_uncollected: true });
  if ('claim' in priced) return priced.claim;
  const { field, cause } = priced.problem;
  throw refuseField(field.replace(/^items(\.0\.)?/, '') || 'qty', cause.replace('returnable', 'left to pick'));
}

/** Fills in a new case, or refuses a report that does not fit its order. */
export async function admitPickFail(scope: CaseScope, report: PickFail): Promise<void> {
  const { trx, tenant } = scope;
  const { order_id, sku, qty } = report;
  scope.case.order_id = order_id;
  const ledger = await lockItsLedger(scope);
  const { order } = ledger;
  if (order.status === 'cancelled') throw refuseField('order_id', 'this order is cancelled', 'conflict');
  scope.case.customer_id = order.customer_id ?? null;

  const { lines } = await requireClaim(scope, ledger, report);
  const line = paidLines(order).find(({ line_id }) => line_id === lines[0]?.line_id);
  const supplied_by = order.amendments.find((change) => change.lines.some(({ line_id }) => line_id === line?.line_id));
  const product = await findProduct(trx, tenant.id, sku);
  const customer = order.customer_id ? await findCustomer(trx, tenant.id, order.customer_id) : undefined;
  const facts = {
    category: product?.category ?? null,
    never_substitute: customer?.never_substitute ?? false,
    order_status: order.status,
  };
  const reason = whyNotSubstitutable(facts, tenant.policy.substitution);
  await audit(scope, {
    action: 'substitution.judged',
    actor: 'policy',
    summary: reason ? `Not substitutable: ${reason.replaceAll('_', ' ')}` : 'Substitutable',
    facts,
    result: { reason },
  });

  updateState(scope, {
    sku,
    name: line?.name || product?.name || sku,
    qty,
    line_id: report.line_id ?? null,
    lines: lines.map((claimed) => ({ line_id: claimed.line_id, qty: claimed.qty })),
    category: facts.category,
    original_price_minor: line?.unit_price_minor ?? 0,
    follows_case_id:
      supplied_by && (await pickFailsOfOrder(scope)).has(supplied_by.case_id) ? supplied_by.case_id : null,
    substitutable: reason === null,
    reason,
    shortlist: [],
    ranked_by: null,
    candidates: [],
    reminded_question_id: null,
    picker_instruction: null,
    substitute: null,
    followed_by_case_id: null,
    surcharge: null,
    resolution: null,
    later_reports: [],
  });
}

/** The units that this case has already taken in hand, of one line or of all. */
async function unitsCovered(scope: CaseScope, line_id: Missing['line_id']): Promise<number> {
  const { resolution, lines } = stateOf(scope);
  const remedies = await standingRemedies(scope.trx, scope.case.id);
  const covered = [...(resolution === null ? lines : []), ...remedies.flatMap(({ claim }) => claim.lines)];
  return sum(covered.filter((line) => !line_id || line.line_id === line_id).map(({ qty }) => toThousandths(qty)));
}

/**
 * A second report may be a correction or a further shortage, and only a person can tell. Its `qty` is read as the total
 * now missing, and a refund is proposed for whatever the case does not yet cover.
 */
export async function joinLaterReport(scope: CaseScope, { sku, qty, line_id = null }: PickFail): Promise<void> {
  const ledger = await lockItsLedger(scope);
  await requireClaim(scope, { order: ledger.order, drawn: new Map() }, { sku, qty, line_id });
  // A cancelled case has given up its units without saying so itself.
  updateState(scope, {
    resolution: stateOf(scope).resolution ?? (scope.case.outcome === 'cancelled' ? 'cancelled' : null),
  });
  reopenCase(scope);

  const state = stateOf(scope);
  const more = fromThousandths(toThousandths(qty) - (await unitsCovered(scope, line_id)));
  const priced =
    more > 0 && claimItems(ledger, [{ sku, qty: more, line_id }], scope.tenant.policy, { with_uncollected: true });
  const remedy =
    priced && 'claim' in priced
      ? await reserveRemedy(scope, ledger, { kind: 'refund', claim: priced.claim })
      : undefined;

  const changed = `The picker first reported ${state.qty} missing, and now ${qty}${line_id ? ` on line ${line_id}` : ''}.`;
  const proposal = remedy ? `Approve to refund ${more} more; reject if the report is wrong.` : 'Check what was packed.';
  const approval_id = await requestApproval(scope, {
    subject: remedy ? 'remedy' : 'pick_report',
    remedy,
    reasons: [{ code: 'changed_pick_fail', policy_line: `${changed} ${proposal}` }],
    brief: { items: [{ sku, name: state.name, qty }] },
  });
  updateState(scope, { later_reports: [...state.later_reports, { qty, line_id, approval_id }] });
  const goods = goodsInWords([{ name: state.name, qty }]);
  await tellStaff(scope, phrase('picker_later_report', { ...wordsFor(scope), goods }), { role: 'floor' });
}
