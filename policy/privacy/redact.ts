import type { OrderInput } from '../contracts/retail.ts';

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
