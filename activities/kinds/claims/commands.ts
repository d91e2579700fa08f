import type { CaseStart } from '../../../policy/case-protocol.ts';
import type { SupplierClaimRequest, SupplierClaimState } from '../../../policy/claims/contracts.ts';
import { shareOf, sum } from '../../../policy/money.ts';
import { defer } from '../../core/cases/deferred.ts';
import { caseStartOf, openCase } from '../../core/cases/open.ts';
import type { RemedyRow } from '../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../core/cases/scope.ts';
import { productsBySku } from '../../core/retail/products.ts';
import { findSupplier } from '../../core/retail/suppliers.ts';
import { loadTenant } from '../../core/tenants/policies.ts';

type Evidence = Omit<SupplierClaimRequest, 'return_id' | 'supplier_id' | 'order_id' | 'lines'>;

/** Opens one for each supplier of the remedy's goods, whose `names` are by SKU. */
export async function openSupplierClaims(
  { trx, now, case: { id: return_id, tenant_id, location_id } }: CaseScope,
  { claim, order_id }: RemedyRow,
  names: Map<string, string>,
  evidence: Evidence,
): Promise<CaseStart[]> {
  const tenant = await loadTenant(trx, tenant_id);
  const products = await productsBySku(
    trx,
    tenant.id,
    claim.lines.map(({ sku }) => sku),
  );
  const supplierOf = (sku: string) => products.get(sku)?.supplier_id ?? null;
  const starts: CaseStart[] = [];
  for (const supplier_id of new Set(claim.lines.map(({ sku }) => supplierOf(sku)))) {
    const lines = claim.lines
      .filter(({ sku }) => supplierOf(sku) === supplier_id)
      .map(({ sku, qty, amount_minor }) => ({ sku, qty, amount_minor, name: names.get(sku) ?? sku }));
    const supplier = supplier_id === null ? undefined : await findSupplier(trx, tenant.id, supplier_id);
    const basis_points = Math.round((supplier?.claim_terms.credit_pct ?? 100) * 100);
    const request: SupplierClaimRequest = { return_id, supplier_id, order_id, lines, ...evidence };
    const state = {
      rma_status: 'submitted',
      changed_at: now.toISOString(),
      return_id,
      supplier_id,
      submitted_to: null,
      evidence_ref: null,
      claimed_minor: shareOf(sum(lines.map((line) => line.amount_minor)), basis_points, 10_000),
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
      summary: 'Defect confirmed',
    } as const;
    const opened = await openCase(
      trx,
      tenant,
      opening,
      async (supplierClaimScope) => void (supplierClaimScope.case.order_id = order_id),
    );
    starts.push(caseStartOf(opened.case));
  }
  return starts;
}

/** A return may not wait for a claim's lock, so this is deferred. */
export const withdrawSupplierClaim = ({ trx, tenant }: CaseScope, subject_id: string): Promise<void> =>
  defer(trx, { tenant_id: tenant.id, type: 'withdraw_claim', subject_id });
