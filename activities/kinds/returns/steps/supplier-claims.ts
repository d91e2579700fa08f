import type { CaseStart } from '../../../../policy/case-protocol.ts';
import type { ClaimRequest, ClaimState } from '../../../../policy/claims/contracts.ts';
import { shareOf, sum } from '../../../../policy/money.ts';
import { openCase } from '../../../core/cases/open.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import type { RemedyRow } from '../../../core/ledger/remedies.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { findSupplier } from '../../../core/retail/suppliers.ts';
import { loadTenant } from '../../../core/tenants/policies.ts';
import { judgeCasePhotos } from '../record/photos.ts';
import { noteOnReturn, requestOf, stateOf } from '../record/state.ts';
import { namedItems } from './escalate.ts';

/** Opens one claim per supplier for a return whose defect is confirmed. */
export async function openClaims(scope: CaseScope, { claim, order_id }: RemedyRow): Promise<CaseStart[]> {
  const {
    trx,
    now,
    case: { id: return_id, location_id },
  } = scope;
  const tenant = await loadTenant(trx, scope.tenant.id);
  const products = await productsBySku(
    trx,
    tenant.id,
    claim.lines.map(({ sku }) => sku),
  );
  const supplierOf = (sku: string) => products.get(sku)?.supplier_id ?? null;
  const names = new Map((await namedItems(scope)).map(({ sku, name }) => [sku, name]));
  const { defect_classification: found, defect_confirmed_by } = stateOf(scope);
  const evidence = {
    photo_file_ids: (await judgeCasePhotos(scope)).usable_file_ids,
    fault_description: requestOf(scope).fault_description ?? null,
    fault_type: found?.fault_type ?? 'unclassified',
    confidence: found?.confidence ?? null,
    explanation: found?.explanation ?? null,
    confirmed_by: defect_confirmed_by ?? 'inspection',
  };

  const starts: CaseStart[] = [];
  for (const supplier_id of new Set(claim.lines.map(({ sku }) => supplierOf(sku)))) {
    const lines = claim.lines
      .filter(({ sku }) => supplierOf(sku) === supplier_id)
      .map(({ sku, qty, amount_minor }) => ({ sku, qty, amount_minor, name: names.get(sku) ?? sku }));
    const supplier = supplier_id === null ? undefined : await findSupplier(trx, tenant.id, supplier_id);
    const basis_points = Math.round((supplier?.claim_terms.credit_pct ?? 100) * 100);
    const request: ClaimRequest = { return_id, supplier_id, order_id, lines, ...evidence };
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
    } satisfies ClaimState;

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
      async (claimScope) => void (claimScope.case.order_id = order_id),
    );
    starts.push({ case_id: opened.case.id, tenant_id: tenant.id, kind, location_id, seq: opened.case.last_seq });
  }
  const supplier_claim_ids = starts.map(({ case_id }) => case_id);
  noteOnReturn(scope, {
    supplier_claim_ids,
    supplier_claim_id: supplier_claim_ids[0] ?? null,
    rma_status: 'submitted',
  });
  return starts;
}
