import { referenceOf } from '../../../../policy/case-protocol.ts';
import { fromThousandths, sum, toThousandths } from '../../../../policy/money.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import { getApproval } from '../../../core/cases/approval-rows.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { remediesOfCase } from '../../../core/ledger/remedies.ts';
import { stateOf } from './state.ts';

export const UNITS_RESERVED = 'units_reserved';

/** The units first reported that this case has not claimed. A later report's refund is for further ones. */
export async function uncoveredLines(scope: CaseScope): Promise<{ line_id: string; qty: number }[]> {
  const further: (string | null)[] = [];
  for (const { approval_id } of stateOf(scope).later_reports)
    further.push((await getApproval(scope.trx, approval_id)).remedy_id);
  const covered = (await remediesOfCase(scope.trx, scope.case.id))
    .filter(({ id, status }) => status !== 'released' && !further.includes(id))
    .flatMap(({ claim }) => claim.lines);
  const unitsOf = (id: string) =>
    sum(covered.filter(({ line_id }) => line_id === id).map(({ qty }) => toThousandths(qty)));
  return stateOf(scope)
    .lines.map(({ line_id, qty }) => ({ line_id, qty: fromThousandths(toThousandths(qty) - unitsOf(line_id)) }))
    .filter(({ qty }) => qty > 0);
}

/**
 * Units that another case has only reserved are not made good, since it may yet release them. An approval keeps this
 * case open until that is known. Returns whether it asked. The caller holds the order's lock.
 */
export async function askIfReservedElsewhere(scope: CaseScope): Promise<boolean> {
  const { trx, tenant, case: aCase } = scope;
  const missing = await uncoveredLines(scope);
  if (missing.length === 0) return false;
  const reserved = await trx('remedies')
    .where({ tenant_id: tenant.id, order_id: aCase.order_id ?? '', status: 'reserved' })
    .whereNot({ case_id: aCase.id });
  // Owed money is always paid, but an owed exchange can still fall through.
  const undecided = reserved.find(
    ({ owed, kind, claim }) =>
      (!owed || kind === 'exchange') &&
      claim.lines.some((line) => missing.some(({ line_id }) => line_id === line.line_id)),
  );
  if (!undecided) return false;

  const { sku, name } = stateOf(scope);
  const policy_line = `Case ${referenceOf(undecided.case_id)} has reserved these goods, and may yet give them up. Answer once it has ended: what it has not made good is then proposed as a refund.`;
  await requestApproval(scope, {
    subject: 'pick_report',
    reasons: [{ code: UNITS_RESERVED, policy_line }],
    brief: { items: missing.map(({ qty }) => ({ sku, name, qty })) },
  });
  return true;
}
