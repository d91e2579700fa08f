import type { Policy } from '../contracts/policy.ts';
import { type ReturnRequest, type ReturnState, returnState } from './contracts.ts';
import { claimsDefect } from './defects.ts';
import { itemsOf, leadResolution, methodOf } from './items.ts';

export const openingState = (request: ReturnRequest, { returns }: Policy): ReturnState =>
  returnState.parse({
    method: methodOf(request),
    ships: request.method === 'post' && !request.collect_location_id,
    kept_photo_ids: request.kept_photo_ids ?? [],
    proof_verified: false,
    replacement_proof_ref: null,
    resolution_type: leadResolution(itemsOf(request)),
    escalation_reason: null,
    cap_authorization: null,
    supervisor_notes: null,
    resolution_time: null,
    tried: [],
    receipt_reading: null,

    photo_file_ids: request.photo_file_ids,
    photos_in_last_set: request.photo_file_ids.length,
    photos_needed: itemsOf(request).some(claimsDefect) ? returns.defect_photos : 0,
    photo_request: null,
    asked_for_angles: false,
    condition_verdict: null,
    defect_classification: null,
    defect_confirmed_by: null,
    supplier_claim_id: null,
    supplier_claim_ids: [],
    rma_status: null,

    exchange: null,
    hold_reservation_id: null,
    stock_source_store_id: null,
    transfer_manifest_ref: null,
  });
