import type { Order } from '../contracts/retail.ts';
import { everyItem } from '../messages/goods.ts';
import { phrase, type Phrase } from '../messages/render.ts';
import { paidLines } from '../orders/paid-lines.ts';
import { readIntent } from './language/intent.ts';
import { wordsOf } from './language/words.ts';
import { namedLines } from './wording.ts';

export interface Tracking {
  status: string;
  shipments: { carrier: string; tracking_number: string; status: string; eta: string | null }[];
}

/** Where an order is, from the record alone. */
export function statusPhrase(order: Order, shipments: Tracking['shipments'], delivered_on: string | null): Phrase {
  const about = { order: order.id, goods: everyItem(namedLines(order, { lines: paidLines(order) })) };
  const more = shipments.flatMap(({ carrier, tracking_number, status, eta }) => [
    phrase('status_parcel', { carrier, tracking_number, status: status.replaceAll('_', ' ') }),
    ...(eta && order.status !== 'delivered' ? [phrase('status_expected', { date: { date: eta } })] : []),
  ]);
  return order.status === 'delivered' && delivered_on
    ? { ...phrase('status_delivered_on', { ...about, date: { date: delivered_on } }), more }
    : { ...phrase(`status_${order.status}`, about), more };
}

const STATUS_WORDS = new Set(
  wordsOf(`hi hello hey please thanks thank you can could tell me i want to know would like check track tracking where when what is are has will does
    the my of for on it order parcel package delivery shipment status arrive come coming be delivered shipped get here number
    hallo waar wanneer blijft komt wordt mijn bestelling pakket pakketje bezorgd geleverd
    mera meri kahan kaha kab hai aayega ayega मेरा ऑर्डर आर्डर पार्सल कहाँ कहां कब है आएगा`),
);

/** It asks where an order is, and has no word for anything else. */
export function asksOnlyStatus(text: string): boolean {
  const { intent, confident } = readIntent(text);
  const words = wordsOf(text.replaceAll(/\S*\d\S*/g, ' '));
  return intent === 'order_status' && confident && words.every((word) => STATUS_WORDS.has(word));
}
