import type { ReceiptReading } from '../contracts/model.ts';
import type { Order } from '../contracts/retail.ts';
import { currencyExponent } from '../money.ts';
import { orderTotal } from '../orders/paid-lines.ts';
import { localDate } from '../time.ts';

/** A number that a model has read proves nothing by itself: something else on the receipt must agree, and nothing differ. */
export function receiptFitsSale({ date, total, card_last_four }: ReceiptReading, order: Order, zone: string): boolean {
  const total_minor = orderTotal(order);
  const digits = total?.replaceAll(/\D/g, '');
  const cards = order.payments.flatMap((payment) => payment.card_last_four ?? []);
  const checks = [
    date ? date === localDate(new Date(order.placed_at), zone) : null,
    // A whole amount may be printed without its decimals.
    digits
      ? [
          total_minor,
          total_minor - (order.rounding_minor ?? 0),
          total_minor / 10 ** currencyExponent(order.currency),
        ].includes(Number(digits))
      : null,
    card_last_four && cards.length > 0 ? cards.includes(card_last_four) : null,
  ];
  return checks.includes(true) && !checks.includes(false);
}
