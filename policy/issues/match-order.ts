import type { Order } from '../contracts/retail.ts';
import { wordsOf } from '../conversations/language/words.ts';
import { goodsOf } from './facts.ts';
import { goodsNamed } from './parts.ts';

/** Of a customer's recent orders, newest first: the one named, else the latest with the goods named, else the latest. */
export function orderMeant(text: string, orders: Order[]): Order | undefined {
  const said = ` ${wordsOf(text).join(' ')} `;
  // A name as short as a quantity cannot be told from one.
  const isNamed = (name?: string | null) => name && name.length > 3 && said.includes(` ${wordsOf(name).join(' ')} `);
  return (
    orders.find(({ id, receipt_number }) => isNamed(id) || isNamed(receipt_number)) ??
    orders.find((order) => goodsNamed(text, goodsOf(order)).length > 0) ??
    orders[0]
  );
}
