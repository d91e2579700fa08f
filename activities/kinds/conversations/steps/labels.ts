import { DateTime } from 'luxon';
import { referenceOf } from '../../../../policy/case-protocol.ts';
import type { Label } from '../../../../policy/conversations/contracts.ts';
import { addressInWords } from '../../../../policy/conversations/wording.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import { localDate } from '../../../../policy/time.ts';
import type { BoughtLabel, Carrier, Party, Refused, ReturnParcel } from '../../../connectors/capabilities/carrier.ts';
import { rethrowIfOurs } from '../../../connectors/own-faults.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { fileDocument, filePdf, goodsTable } from '../../../core/cases/documents.ts';
import { tellStaff } from '../../../core/outbox/queue.ts';
import { announce } from '../record/answers.ts';
import { handOff } from '../record/handoff.ts';
import { beginLabelTry, keepShipment } from '../record/return-shipments.ts';
import { remember, stateOf, type ConversationScope, updateState, withSpecialist } from '../record/state.ts';
import type { WriteRow } from '../record/writes.ts';

export interface Parcel extends Omit<ReturnParcel, 'key'> {
  order_id: string;
  goods: { sku: string; name: string; qty: number }[];
  paid_by: Label['paid_by'];
}

/** The customer is waiting for an answer, so after these a person takes over. */
const TRIES = 3;

export const itemsOf = (goods: Label['items']) => goods.map(({ sku, qty }) => ({ sku, qty }));

/** Gets a confirmed write its label, outside any transaction, and returns how to record what came of it. */
export async function obtainLabel(dependencies: Dependencies, tenant: Tenant, write: WriteRow<{ details: Parcel }>) {
  const { details: parcel } = write.plan;
  const carrier = dependencies.connectors.carrier(tenant);
  const refuse = (why: string) => (scope: ConversationScope) => leaveToStaff(scope, parcel, why);
  if (!carrier?.sandbox) {
    // A bought label is billed to the shop, so a customer who pays gets only the address.
    if (parcel.paid_by === 'customer' && parcel.shop.address)
      return (scope: ConversationScope) => issue(scope, parcel, null);
    if (parcel.paid_by === 'customer') return refuse('the location that takes returns has no address');
    if (write.progress.unvouched) return refuse('an agent opened this case, and no person has approved the return');
  }
  if (!carrier) return refuse('no carrier is connected');
  const label = await buyOnce(dependencies, carrier, write);
  return 'refused' in label ? refuse(label.refused) : (scope: ConversationScope) => issue(scope, parcel, label);
}

async function buyOnce({ db, log }: Dependencies, carrier: Carrier, write: WriteRow<{ details: Parcel }>) {
  let { shipment_ref, tries } = await beginLabelTry(db, write);
  const refusal = ({ refused }: Refused) => ({ refused: `${carrier.name} sold none: ${refused}` });
  try {
    if (shipment_ref === null) {
      const prepared = await carrier.prepareReturn({ ...write.plan.details, key: write.id });
      if ('refused' in prepared) return refusal(prepared);
      shipment_ref = await keepShipment(db, write.id, prepared.shipment_ref);
    }
    const label = await carrier.buyLabel(shipment_ref);
    return 'refused' in label ? refusal(label) : label;
  } catch (err) {
    rethrowIfOurs(err);
    if (tries < TRIES) throw err;
    log.warn({ err, write_id: write.id }, 'Left a return label to staff');
    const caution = shipment_ref
      ? `. Shipment ${shipment_ref} may be bought, so look there before you buy another`
      : '';
    return { refused: `${carrier.name} gave no clear answer${caution}` };
  }
}

async function leaveToStaff(scope: ConversationScope, { order_id, paid_by }: Parcel, why: string): Promise<void> {
  const wanted = paid_by === 'shop' ? 'a prepaid return label' : 'the address for their return';
  const line = `The customer needs ${wanted} for order ${order_id}: ${why}.`;
  announce(scope, phrase('write_label_follows', { order: order_id }));
  if (withSpecialist(scope)) await tellStaff(scope, phrase('label_needed', { line }), { role: 'specialist' });
  else await handOff(scope, { reason: 'label_needed', lines: [line] });
}

/** Without a bought label, it is a sheet with the address. */
async function issue(scope: ConversationScope, parcel: Parcel, bought: BoughtLabel | null): Promise<void> {
  const { order_id, goods, paid_by } = parcel;
  const { labels } = stateOf(scope);
  const { drop_off_days: days } = scope.tenant.policy.conversations;
  const last_day = DateTime.fromJSDate(scope.now, { zone: scope.time_zone }).plus({ days });
  const drop_off_by = localDate(last_day.toJSDate(), scope.time_zone);

  const name = `return-label-${labels.length + 1}`;
  const file_id = await (bought?.printable
    ? filePdf(scope, name, bought.printable.pdf)
    : fileDocument(scope, name, ownSheet(scope, parcel, bought, drop_off_by)));
  const { carrier = null, tracking_number = null, sandbox = false } = bought ?? {};
  const label = { file_id, order_id, items: itemsOf(goods), carrier, tracking_number, sandbox, paid_by, drop_off_by };
  updateState(scope, { labels: [...labels, label] });
  scope.memory.unsent.file_ids.push(file_id);
  remember(scope, { actions: ['label'] });

  // A text message carries no file, so the words alone must be enough to send the parcel.
  const date = { date: drop_off_by };
  if (!bought) return announce(scope, phrase('write_return_address', { address: inWords(parcel.shop), date }));
  announce(scope, phrase('write_label', { carrier: bought.carrier, tracking_number: bought.tracking_number, date }));
  if (bought.printable) announce(scope, phrase('write_label_link', { url: bought.printable.url }));
}

const inWords = ({ name, address }: Party) => (address ? `${name}, ${addressInWords(address)}` : name);

function ownSheet(scope: ConversationScope, parcel: Parcel, sandbox: BoughtLabel | null, drop_off_by: string) {
  const fields: [string, string][] = [
    ['From', inWords(parcel.customer)],
    ['To', inWords(parcel.shop)],
    ['Carrier', sandbox?.carrier ?? "The sender's choice"],
    ['Order', parcel.order_id],
    ['Postage', parcel.paid_by === 'shop' ? `Paid by ${scope.tenant.policy.name}` : 'Paid by the sender at drop-off'],
    ['Drop off by', drop_off_by],
  ];
  return {
    title: sandbox ? 'Sandbox return label' : 'Return address label',
    reference: sandbox?.tracking_number ?? referenceOf(scope.case.id),
    sections: [{ fields }, goodsTable(scope, parcel.goods)],
    footer: sandbox ? 'Issued by the sandbox carrier. No real carrier will accept it.' : 'This is not postage.',
  };
}
