import type { CaseStart } from '../../../policy/case-protocol.ts';
import type { SupplierClaimRequest, SupplierClaimState } from '../../../policy/claims/contracts.ts';
import { costOfGoods } from '../../../policy/claims/cost.ts';
import type { ClaimedLine } from '../../../policy/ledger/claims.ts';
import { sum } from '../../../policy/money.ts';
import { paidLines } from '../../../policy/orders/paid-lines.ts';
import { defer } from '../../core/cases/deferred.ts';
import { caseStartOf, openCase } from '../../core/cases/open.ts';
import type { RemedyRow } from '../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../core/cases/scope.ts';
import { findOrder } from '../../core/retail/orders.ts';
import { productsBySku } from '../../core/retail/products.ts';
import { findSupplier } from '../../core/retail/suppliers.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { creditFor } from './record/state.ts';

type Evidence = Omit<SupplierClaimRequest, 'return_id' | 'supplier_id' | 'order_id' | 'lines'>;

/** Opens one for each supplier of the remedy's goods, whose `names` are by SKU. */
export async function openSupplierClaims(
  scope: CaseScope,
  { claim, order_id }: RemedyRow,
  names: Map<string, string>,
  evidence: Evidence,
): Promise<CaseStart[]> {
  const { trx, tenant } = scope;
  const products = await productsBySku(
    trx,
    tenant.id,
    claim.lines.map(({ sku }) => sku),
  );
  const order = await findOrder(trx, tenant.id, order_id);
  const costOf = (line: ClaimedLine): number =>
    costOfGoods(
      line,
      products.get(line.sku),
      order && paidLines(order).find(({ line_id }) => line_id === line.line_id),
    );
  const supplierOf = (sku: string) => products.get(sku)?.supplier_id ?? null;
  const starts: CaseStart[] = [];
  for (const supplier_id of new Set(claim.lines.map(({ sku }) => supplierOf(sku)))) {
    const lines = claim.lines
      .filter(({ sku }) => supplierOf(sku) === supplier_id)
      .map((line) => ({
        sku: line.sku,
        qty: line.qty,
        amount_minor: costOf(line),
        name: names.get(line.sku) ?? line.sku,
      }));
    starts.push(await openSupplierClaim(scope, { supplier_id, order_id, lines, ...evidence }));
  }
  return starts;
}

/** A return may not wait for a claim's lock, so this is deferred. */
export const withdrawSupplierClaim = ({ trx, tenant }: CaseScope, subject_id: string): Promise<void> =>
  defer(trx, { tenant_id: tenant.id, type: 'withdraw_claim', subject_id });

/** For the case in `scope`, which then hears of each of its changes. */
export async function openSupplierClaim(
  { trx, now, case: { id: return_id, tenant_id, location_id } }: CaseScope,
  claim: Omit<SupplierClaimRequest, 'return_id'>,
): Promise<CaseStart> {
  const { supplier_id, order_id, lines } = claim;
  const tenant = await loadTenant(trx, tenant_id);
  const supplier = supplier_id === null ? undefined : await findSupplier(trx, tenant.id, supplier_id);
  const request = { return_id, ...claim };
  const state = {
    rma_status: 'submitted',
    changed_at: now.toISOString(),
    return_id,
    supplier_id,
    submitted_to: null,
    evidence_ref: null,
    claimed_minor: creditFor(supplier, sum(lines.map((line) => line.amount_minor))),
    accepted_minor: null,
    credited_minor: null,
  } satisfies SupplierClaimState;

  const kind = 'supplier_claim';
  const opening = {
    kind,
    caller_id: `${return_id} ${supplier_id}`,
    location_id,
    opened_by: null,
    request,
    state,
    summary: claim.fault_type === 'recall' ? 'Goods recalled' : 'Defect confirmed',
  } as const;
  const opened = await openCase(
    trx,
    tenant,
    opening,
    async (supplierClaimScope) => void (supplierClaimScope.case.order_id = order_id),
  );
  return caseStartOf(opened.case);
}

/** For more of the same goods at cost, or below zero for fewer. Deferred, as a withdrawal is. */
export const changeSupplierClaim = (
  { trx, tenant }: CaseScope,
  subject_id: string,
  amount_minor: number,
): Promise<void> => defer(trx, { tenant_id: tenant.id, type: 'change_claim', subject_id, amount_minor });
