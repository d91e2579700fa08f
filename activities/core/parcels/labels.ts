import { DateTime } from 'luxon';
import { referenceOf } from '../../../policy/case-protocol.ts';
import type { Label } from '../../../policy/contracts/goods.ts';
import type { Order } from '../../../policy/contracts/retail.ts';
import { addressInWords } from '../../../policy/messages/goods.ts';
import { phrase, type Phrase } from '../../../policy/messages/render.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { localDate } from '../../../policy/time.ts';
import type { BoughtLabel, Carrier, Party, Refused, ReturnParcel } from '../../connectors/capabilities/carrier.ts';
import { rethrowIfOurs } from '../../connectors/own-faults.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { fileDocument, filePdf, goodsTable } from '../cases/documents.ts';
import { commonStateOf } from '../cases/record.ts';
import type { CaseScope } from '../cases/scope.ts';
import { findCustomer } from '../retail/customers.ts';
import { findLocation } from '../retail/locations.ts';
import { beginLabelTry, keepShipment } from './shipments.ts';

export interface Parcel extends Omit<ReturnParcel, 'key'> {
  order_id: string;
  goods: { sku: string; name: string; qty: number }[];
  paid_by: Label['paid_by'];
}

/** Goods go back to the policy's location, or else to the one that sold them. */
export const returnLocationOf = ({ policy }: Tenant, order: Order): string =>
  policy.conversations.return_location_id ?? order.location_id;

export async function parcelFor(
  scope: CaseScope,
  order: Order,
  goods: Parcel['goods'],
  paid_by: Parcel['paid_by'],
): Promise<Parcel> {
  const { trx, tenant } = scope;
  const { return_phone = null, parcel_weight_g: weight_g } = tenant.policy.conversations;
  const location = await findLocation(trx, tenant.id, returnLocationOf(tenant, order));
  const on_file =
    order.customer_id && !commonStateOf(scope).gift ? await findCustomer(trx, tenant.id, order.customer_id) : undefined;
  return {
    order_id: order.id,
    goods,
    paid_by,
    weight_g,
    shop: { name: `${tenant.policy.name} returns`, phone: return_phone, address: location?.address ?? null },
    customer: {
      name: on_file?.name || 'Customer',
      phone: on_file?.phone_key ?? return_phone,
      address: order.shipping_address ?? on_file?.address ?? null,
    },
  };
}

/** The customer is waiting for an answer, so after these a person takes over. */
const TRIES = 3;

interface Wanted {
  /** One label is bought under it, however often it is asked for. */
  key: string;
  case_id: string;
  parcel: Parcel;
  /** An agent opened the case, and no person has approved the return. */
  unvouched: boolean;
}

/** `bought` is null where the customer gets only the address. `refused` says what staff must do. */
export type Obtained = { bought: BoughtLabel | null } | { refused: string };

/** Call it outside any transaction. */
export async function obtainLabel(dependencies: Dependencies, tenant: Tenant, wanted: Wanted): Promise<Obtained> {
  const { paid_by, shop, order_id } = wanted.parcel;
  const carrier = dependencies.connectors.carrier(tenant);
  const needs = paid_by === 'shop' ? 'a prepaid return label' : 'the address for their return';
  const refuse = (why: string) => ({ refused: `The customer needs ${needs} for order ${order_id}: ${why}.` });
  if (!carrier?.sandbox) {
    // A bought label is billed to the shop, so a customer who pays gets only the address.
    if (paid_by === 'customer')
      return shop.address ? { bought: null } : refuse('the location that takes returns has no address');
    if (wanted.unvouched) return refuse('an agent opened this case, and no person has approved the return');
  }
  if (!carrier) return refuse('no carrier is connected');
  const label = await buyOnce(dependencies, carrier, tenant, wanted);
  return 'refused' in label ? refuse(label.refused) : { bought: label };
}

async function buyOnce({ db, log }: Dependencies, carrier: Carrier, tenant: Tenant, { key, case_id, parcel }: Wanted) {
  let { shipment_ref, tries } = await beginLabelTry(db, { key, case_id, tenant_id: tenant.id });
  const refusal = ({ refused }: Refused) => ({ refused: `${carrier.name} sold none: ${refused}` });
  try {
    if (shipment_ref === null) {
      const prepared = await carrier.prepareReturn({ ...parcel, key });
      if ('refused' in prepared) return refusal(prepared);
      shipment_ref = await keepShipment(db, key, prepared.shipment_ref);
    }
    const label = await carrier.buyLabel(shipment_ref);
    return 'refused' in label ? refusal(label) : label;
  } catch (err) {
    rethrowIfOurs(err);
    if (tries < TRIES) throw err;
    log.warn({ err, key }, 'Left a return label to staff');
    const caution = shipment_ref
      ? `. Shipment ${shipment_ref} may be bought, so look there before you buy another`
      : '';
    return { refused: `${carrier.name} gave no clear answer${caution}` };
  }
}

export function lastDayToSend({ now, time_zone, tenant }: CaseScope, at_least_days = 0): string {
  const days = Math.max(tenant.policy.conversations.drop_off_days, at_least_days);
  return localDate(DateTime.fromJSDate(now, { zone: time_zone }).plus({ days }).toJSDate(), time_zone);
}

/**
 * Without a bought label, it is a sheet with the address. A text message carries no file, so `words` alone must be
 * enough to send the parcel.
 */
export async function fileLabel(
  scope: CaseScope,
  name: string,
  parcel: Parcel,
  bought: BoughtLabel | null,
  drop_off_by: string,
): Promise<{ label: Label; words: Phrase[] }> {
  const { order_id, goods, paid_by } = parcel;
  const file_id = await (bought?.printable
    ? filePdf(scope, name, bought.printable.pdf)
    : fileDocument(scope, name, ownSheet(scope, parcel, bought, drop_off_by)));
  const { carrier = null, tracking_number = null, sandbox = false } = bought ?? {};
  const items = goods.map(({ sku, qty }) => ({ sku, qty }));
  const date = { date: drop_off_by };
  const words = bought
    ? [
        phrase('write_label', { carrier: bought.carrier, tracking_number: bought.tracking_number, date }),
        ...(bought.printable ? [phrase('write_label_link', { url: bought.printable.url })] : []),
      ]
    : [phrase('write_return_address', { address: partyInWords(parcel.shop), date })];
  return { label: { file_id, order_id, items, carrier, tracking_number, sandbox, paid_by, drop_off_by }, words };
}

export const partyInWords = ({ name, address }: Party) => (address ? `${name}, ${addressInWords(address)}` : name);

function ownSheet(scope: CaseScope, parcel: Parcel, sandbox: BoughtLabel | null, drop_off_by: string) {
  const fields: [string, string][] = [
    ['From', partyInWords(parcel.customer)],
    ['To', partyInWords(parcel.shop)],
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
