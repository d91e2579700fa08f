import type { CaseStart } from '../../../../policy/case-protocol.ts';
import type { WantedItem } from '../../../../policy/ledger/claims.ts';
import { narrowedTo } from '../../../../policy/ledger/parts.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { openSupplierClaims } from '../../claims/commands.ts';
import { judgeCasePhotos } from '../record/photos.ts';
import { requestOf, stateOf, updateState } from '../record/state.ts';
import { namedItems } from './named-items.ts';

/** For a return whose defect is confirmed. */
export async function openClaims(
  scope: CaseScope,
  remedy: RemedyRow,
  faulty: readonly WantedItem[],
): Promise<CaseStart[]> {
  const names = new Map((await namedItems(scope)).map(({ sku, name }) => [sku, name]));
  const { defect_classification: found, defect_confirmed_by } = stateOf(scope);
  const evidence = {
    photo_file_ids: (await judgeCasePhotos(scope)).usable_file_ids,
    fault_description: requestOf(scope).fault_description ?? null,
    fault_type: found?.fault_type ?? 'unclassified',
    confidence: found?.confidence ?? null,
    explanation: found?.explanation ?? null,
    confirmed_by: defect_confirmed_by === 'model' ? 'model' : 'inspection',
  } as const;

  const starts = await openSupplierClaims(
    scope,
    { ...remedy, claim: narrowedTo(remedy.claim, faulty) },
    names,
    evidence,
  );
  const supplier_claim_ids = starts.map(({ case_id }) => case_id);
  updateState(scope, {
    supplier_claim_ids,
    supplier_claim_id: supplier_claim_ids[0] ?? null,
    rma_status: 'submitted',
  });
  return starts;
}
