import { referenceOf } from '../../../../policy/case-protocol.ts';
import { phrase, type Phrase } from '../../../../policy/messages/render.ts';
import { sum } from '../../../../policy/money.ts';
import { sharesOf } from '../../../../policy/returns/division.ts';
import { itemsOf } from '../../../../policy/returns/items.ts';
import { postalTerms } from '../../../../policy/returns/terms.ts';
import { withdrawalTerms } from '../../../../policy/returns/withdrawal.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { fileDocument, goodsTable } from '../../../core/cases/documents.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { lockLedger } from '../../../core/ledger/accounts.ts';
import { standingRemedies } from '../../../core/ledger/remedies.ts';
import { assignTask } from '../../../core/outbox/tasks.ts';
import {
  fileLabel,
  lastDayToSend,
  type Obtained,
  obtainLabel,
  type Parcel,
  parcelFor,
  partyInWords,
} from '../../../core/parcels/labels.ts';
import { whileUnderway } from '../../../core/steps/step.ts';
import { lessFeeDue } from '../record/fee.ts';
import { namedItems } from '../record/named-items.ts';
import { expectsParcel, tellHowToReturn } from '../record/parcel.ts';
import { requestOf, stateOf, updateState } from '../record/state.ts';
import { liveItems, wishOf } from '../record/wish.ts';

/** Null once the customer has been told how the goods come back, or if none need to. */
async function labelWanted(scope: CaseScope) {
  const { method, instructed_for, label, awaits_goods } = stateOf(scope);
  if (!expectsParcel(scope) || instructed_for === method || scope.case.order_id === null) return null;
  const { trx, tenant, case: aCase } = scope;
  const { order } = await lockLedger(trx, tenant.id, scope.case.order_id);
  const items = liveItems(scope);
  const remedy = (await standingRemedies(trx, aCase.id)).at(-1);
  const parcel = await parcelFor(
    scope,
    order,
    await namedItems(scope, items),
    postalTerms(items, tenant.policy).label_paid_by,
  );
  const unvouched = aCase.opened_by_agent && !remedy?.approval_id;
  return {
    tenant,
    remedy: awaits_goods ? remedy : undefined,
    buys: method === 'post' && !label,
    key: aCase.id,
    case_id: aCase.id,
    parcel,
    unvouched,
  };
}

function fileSlip(scope: CaseScope, { order_id, goods }: Parcel): Promise<string> {
  const reference = referenceOf(scope.case.id);
  return fileDocument(scope, 'return-slip', {
    title: 'Return slip',
    reference,
    sections: [{ fields: [['Order', order_id]] }, goodsTable(scope, goods), { qr_code: reference }],
    footer: 'Put this in the parcel, or show it in a store.',
  });
}

async function instruct(scope: CaseScope, obtained: Obtained | null): Promise<void> {
  const wanted = await labelWanted(scope);
  const { method, withdrawal, label, slip_ref } = stateOf(scope);
  // The method has changed meanwhile, so the wait for the parcel asks again.
  if (!wanted || (wanted.buys && !obtained)) return;
  const { parcel, remedy } = wanted;
  const drop_off_by = lastDayToSend(scope, withdrawal ? withdrawalTerms(scope.tenant.policy)?.days : 0);
  const date = { date: drop_off_by };
  const words: Phrase[] = [];
  if (method === 'drop_off') words.push(phrase('return_drop_off', { date }));
  else if (label?.carrier && label.tracking_number)
    words.push(
      phrase('write_label', {
        carrier: label.carrier,
        tracking_number: label.tracking_number,
        date: { date: label.drop_off_by },
      }),
    );
  else if (label) words.push(phrase('write_return_address', { address: partyInWords(parcel.shop), date }));
  else if (obtained && 'bought' in obtained) {
    const filed = await fileLabel(scope, 'return-label', parcel, obtained.bought, drop_off_by);
    updateState(scope, { label: filed.label });
    words.push(...filed.words);
  } else if (obtained) {
    await assignTask(scope, phrase('label_needed', { line: `${obtained.refused} Attach it to the return.` }), {
      role: 'specialist',
    });
    words.push(phrase('write_label_follows', { order: parcel.order_id }));
  }
  const shares = remedy?.authorised_at ? sharesOf(lessFeeDue(scope, remedy), itemsOf(wishOf(scope, remedy.kind))) : [];
  const minor = sum(shares.flatMap(({ kind, claim }) => (kind === 'exchange' ? [] : claim.amount_minor)));
  if (minor > 0 && !requestOf(scope).gift)
    words.push(phrase('write_awaits_delivery', { order: parcel.order_id, amount: { minor } }));
  if (shares.some(({ kind }) => kind === 'exchange')) words.push(phrase('exchange_awaits_delivery', {}));
  updateState(scope, { instructed_for: method, slip_ref: slip_ref ?? (await fileSlip(scope, parcel)) });
  await tellHowToReturn(scope, words);
}

export const instructionActivities = (dependencies: Dependencies) => ({
  /** Gets the customer a label or an address, and a slip. Safe to repeat. */
  async sendInstructions(case_id: string): Promise<void> {
    const wanted = await whileUnderway(dependencies.db, case_id, labelWanted);
    if (!wanted) return;
    const obtained = wanted.buys ? await obtainLabel(dependencies, wanted.tenant, wanted) : null;
    await whileUnderway(dependencies.db, case_id, (scope) => instruct(scope, obtained));
  },
});
