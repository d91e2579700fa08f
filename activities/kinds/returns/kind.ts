import { ERASED } from '../../../policy/privacy/redact.ts';
import type { ReturnRequest, ReturnState } from '../../../policy/returns/contracts.ts';
import { requireFiles } from '../../core/cases/files.ts';
import type { KindModule } from '../../core/cases/kind.ts';
import { toldInPerson } from '../../core/outbox/telling.ts';
import { viewReturnForCustomer } from './queries.ts';
import { receiveParcel } from './record/arrival.ts';
import { extendHold, markArrived, markCollected, markNotFound, sourceAgain } from './record/exchange.ts';
import { attachLabel, cancelReturn, changeMethod, expectsParcel, noteSent } from './record/parcel.ts';
import { receivePhotos } from './record/photos.ts';
import { noteDecisions, noteSupplierClaim, record, stateOf } from './record/state.ts';
import { handGoodsBack, notePassedOn } from './record/store-tasks.ts';
import { returnActivities } from './steps/index.ts';
import { assessCondition } from './steps/tasks/assess-condition.ts';
import { classifyDefect } from './steps/tasks/classify-defect.ts';
import { readReceipt } from './steps/tasks/read-receipt.ts';

export const returns = {
  record,
  activities: returnActivities,
  model_tasks: [readReceipt, assessCondition, classifyDefect],
  events: {
    async photos(scope, { photo_file_ids, kept_photo_ids }) {
      await requireFiles(scope.trx, scope.tenant.id, 'photo_file_ids', photo_file_ids, ['image']);
      return receivePhotos(scope, photo_file_ids, kept_photo_ids);
    },
    arrived(scope, event, _actor, staff) {
      const { method, exchange } = stateOf(scope);
      const is_transfer = method === 'in_hand' || (!event.items && Boolean(exchange?.transfers?.length));
      return is_transfer ? markArrived(scope, staff, event.sku) : receiveParcel(scope, event, staff);
    },
    sent: (scope, { tracking_number }) => noteSent(scope, tracking_number),
    method: (scope, { method }) => changeMethod(scope, method),
    label: attachLabel,
    cancel: (scope, _event, actor) => cancelReturn(scope, actor),
    not_found: (scope, event, _actor, staff) => markNotFound(scope, staff, event),
    extend_hold: (scope, { by }) => extendHold(scope, by),
    collected: (scope, { payment }, _actor, staff) => markCollected(scope, staff, payment),
    async told_in_person(scope) {
      await notePassedOn(scope);
      return toldInPerson(scope);
    },
  },
  redact(row) {
    const { defect_classification: defect, exchange } = stateOf({ case: row });
    return {
      request: {
        return_id: ERASED,
        lookup: null,
        contact: null,
        fault_description: null,
        receipt_file_ids: [],
        photo_file_ids: [],
        kept_photo_ids: [],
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
        label: null,
        slip_ref: null,
        sent: null,
        kept_photo_ids: [],
        exchange: exchange && { ...exchange, difference_paid: undefined },
      },
    };
  },
  shows_request: true,
  onHoldLost: sourceAgain,
  // The customer can leave with their goods instead. Any other kind's payout makes good something that has happened.
  cancels_payouts: true,
  onCancel: (scope) => handGoodsBack(scope, 'cancelled'),
  // Anyone who knows an order's number and postcode can call it a gift.
  unconfirmed: {
    remedies: async (db, tenant_id, order_id) =>
      db('remedies').where({ tenant_id, order_id, status: 'reserved' })
        .whereRaw(`exists (select from cases c where c.id = remedies.case_id and c.kind = 'return' and c.outcome is null
                              and c.state @> '{"door": "portal", "gift": true, "sent": null}' and c.state -> 'received' = '[]')`),
    giveWay: (scope) => cancelReturn(scope, 'system'),
  },
  onApprovalApplied: noteDecisions,
  async onParcelScan(scope, tracking_number) {
    if (expectsParcel(scope)) await noteSent(scope, tracking_number);
    return { counted: stateOf(scope).counted };
  },
  onNews: noteSupplierClaim,
  viewForCustomer: viewReturnForCustomer,
} satisfies KindModule<ReturnRequest, ReturnState>;
