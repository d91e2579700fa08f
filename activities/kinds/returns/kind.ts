import { ERASED } from '../../../policy/privacy/redact.ts';
import type { ReturnRequest, ReturnState } from '../../../policy/returns/contracts.ts';
import { requireFiles } from '../../core/cases/files.ts';
import type { KindModule } from '../../core/cases/kind.ts';
import { toldInPerson } from '../../core/outbox/telling.ts';
import { viewReturnForCustomer } from './queries.ts';
import { extendHold, markArrived, markCollected, markNotFound } from './record/exchange.ts';
import { receivePhotos } from './record/photos.ts';
import { noteDecisions, noteSupplierClaim, record, stateOf } from './record/state.ts';
import { handGoodsBack, notePassedOn } from './record/store-tasks.ts';
import { returnActivities } from './steps/index.ts';

export const returns = {
  record,
  activities: returnActivities,
  events: {
    async photos(scope, { photo_file_ids }) {
      await requireFiles(scope.trx, scope.tenant.id, 'photo_file_ids', photo_file_ids, ['image']);
      return receivePhotos(scope, photo_file_ids);
    },
    arrived: (scope, { sku }) => markArrived(scope, sku),
    not_found: (scope, { sku }) => markNotFound(scope, sku),
    extend_hold: (scope, { by }) => extendHold(scope, by),
    collected: (scope, { payment }, _actor, staff) => markCollected(scope, staff, payment),
    async told_in_person(scope) {
      await notePassedOn(scope);
      return toldInPerson(scope);
    },
  },
  redact(row) {
    const defect = stateOf({ case: row }).defect_classification;
    return {
      request: {
        return_id: ERASED,
        lookup: null,
        contact: null,
        fault_description: null,
        receipt_file_ids: [],
        photo_file_ids: [],
      },
      state: {
        supervisor_notes: null,
        tried: [],
        receipt_reading: null,
        photo_file_ids: [],
        photo_request: null,
        defect_classification: defect && { ...defect, explanation: ERASED },
        replacement_proof_ref: null,
        transfer_manifest_ref: null,
      },
    };
  },
  shows_request: true,
  // The customer can leave with their goods instead. Any other kind's payout makes good something that has happened.
  cancels_payouts: true,
  onCancel: (scope) => handGoodsBack(scope, 'cancelled'),
  onApprovalApplied: noteDecisions,
  onNews: noteSupplierClaim,
  viewForCustomer: viewReturnForCustomer,
} satisfies KindModule<ReturnRequest, ReturnState>;
