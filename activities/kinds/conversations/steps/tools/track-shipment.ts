import { z } from 'zod';
import { id } from '../../../../../policy/contracts/common.ts';
import { statusPhrase, type Tracking } from '../../../../../policy/conversations/status.ts';
import { render } from '../../../../../policy/messages/render.ts';
import { boundOf, localDate } from '../../../../../policy/time.ts';
import { ownOrder } from '../own-orders.ts';
import { readTool } from '../tool.ts';

export const trackShipment = readTool({
  name: 'track_shipment',
  description: "The carrier's status, ETA and tracking number for each parcel of an order.",
  input: z.object({ order_id: id }),
  async read(reading, { order_id }): Promise<Tracking & { in_words: string }> {
    const { time_zone, tenant, shown } = reading;
    const order = await ownOrder(reading, order_id);
    const carrier = reading.connectors.carrier(tenant);
    const tracked = carrier ? await Promise.all(order.shipments.map((sent) => carrier.track(sent))) : order.shipments;
    reading.order_ids.push(order.id);
    if (order.status === 'cancelled') shown.actions.push('cancellation');
    const dayOf = (instant?: string | null) =>
      instant ? localDate(boundOf(instant, time_zone, 'start'), time_zone) : null;
    const shipments = tracked.map(({ eta, ...shipment }) => ({ ...shipment, eta: dayOf(eta) }));
    const reader = { policy: tenant.policy, language: 'en', time_zone, reference: '' };
    return {
      status: order.status === 'placed' && tracked.length === 0 ? 'still processing' : order.status,
      shipments,
      in_words: render(statusPhrase(order, shipments, dayOf(order.delivered_at)), reader).text,
    };
  },
});
