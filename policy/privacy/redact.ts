import type { CaseKind } from '../contracts/cases.ts';
import type { ClaimRequest, ClaimState } from '../claims/contracts.ts';
import type { ConversationRequest, ConversationState } from '../conversations/contracts.ts';
import type { OrderInput } from '../contracts/retail.ts';
import type { ReturnRequest, ReturnState } from '../returns/contracts.ts';

// What is left of a record once its person is gone: codes, goods, amounts and times, in the shape that it had.

export const ERASED = '[erased]';

export function redactOrder(order: OrderInput): OrderInput {
  return {
    ...order,
    shipping_address: undefined,
    payments: order.payments.map((payment) => ({ ...payment, card_last_four: undefined })),
    // A carrier's page shows where a parcel went.
    shipments: order.shipments.map((shipment) => ({ ...shipment, tracking_number: ERASED })),
  };
}

export interface CaseRecord {
  kind: CaseKind;
  request: object;
  state: object;
}

/** The fields to overwrite. A caller's own id for a case may be a phone number. */
function blanksOf({ kind, state }: CaseRecord): { request?: object; state?: object } {
  switch (kind) {
    case 'return': {
      const { defect_classification: defect } = state as ReturnState;
      return {
        request: {
          return_id: ERASED,
          lookup: null,
          contact: null,
          fault_description: null,
          receipt_file_ids: [],
          photo_file_ids: [],
        } satisfies Partial<ReturnRequest>,
        state: {
          supervisor_notes: null,
          tried: [],
          receipt_reading: null,
          photo_file_ids: [],
          photo_request: null,
          defect_classification: defect && { ...defect, explanation: ERASED },
          replacement_proof_ref: null,
          transfer_manifest_ref: null,
        } satisfies Partial<ReturnState>,
      };
    }
    case 'supplier_claim':
      return {
        request: { photo_file_ids: [], fault_description: null, explanation: null } satisfies Partial<ClaimRequest>,
        state: { evidence_ref: null } satisfies Partial<ClaimState>,
      };
    case 'conversation': {
      const { handoff } = state as ConversationState;
      const unsaid = { summary: ERASED, recommendation: ERASED, transcript: [], facts: [], agent_facts: [] };
      return {
        request: { conversation_id: ERASED, text: ERASED, customer_id: null } satisfies Partial<ConversationRequest>,
        state: {
          reply: null,
          draft: null,
          labels: [],
          handoff: handoff && { ...handoff, ...unsaid },
        } satisfies Partial<ConversationState>,
      };
    }
    case 'late_order':
    case 'substitution':
    case 'sweep':
    case 'issue_batch':
      return {};
  }
}

export function redactCase(record: CaseRecord): Pick<CaseRecord, 'request' | 'state'> {
  const { request, state } = blanksOf(record);
  return { request: { ...record.request, ...request }, state: { ...record.state, ...state } };
}
