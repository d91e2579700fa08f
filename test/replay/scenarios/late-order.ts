import { PACKED, placeOrder } from '../../support/dark-store.ts';

export const scenarios = {
  async 'alarm-clock'({ stack }) {
    const shop = await stack.shop('zipcart', { policy: { late_orders: { tolerance: '3s' } } });
    const quiet = await (await placeOrder(shop, 15)).report({ ...PACKED, dispatched_at: 6 });
    await shop.until(quiet, ({ messages }) => messages.length > 0);
    return `${shop.id}-alarm-clock-${shop.location_id}`;
  },

  async 'credited-then-cancelled'({ stack }) {
    const shop = await stack.shop('zipcart');
    const credited = await shop.decide(await (await placeOrder(shop, 40)).report(PACKED));
    return (await shop.decide(await shop.event(credited, 'cancel'))).id;
  },
};
