import { exchangeOf, stockProduct, uploadPhotos } from '../../support/shoes.ts';
import { allOf, openWebshop } from '../../support/webshop.ts';

const OVER_CAP = { lines: [{ unit_price_minor: 18_000 }] };

async function confirmedDefect(shop) {
  const waiting = await shop.bringBack(await shop.sell(), { reason: 'defect' });
  return shop.decide(await shop.event(waiting, 'photos', { photo_file_ids: await uploadPhotos(shop, 0, 1, 2) }));
}

export const scenarios = {
  async 'by-post-worn-and-mixed'({ stack }) {
    const shop = await openWebshop(stack);
    const order = await shop.order({ days: 2, lines: [{ unit_price_minor: 6000 }, { unit_price_minor: 4000 }] });
    const [refunded, credited] = allOf(order);
    const waiting = await shop.announce(order, { items: [refunded, { ...credited, resolution: 'store_credit' }] });
    return (await shop.decide(await shop.receive(waiting, [{ ...refunded, condition: 'worn' }, credited]))).id;
  },

  async automatic({ stack }) {
    const shop = await stack.shop();
    return (await shop.bringBack(await shop.sell())).id;
  },

  async 'no-receipt-over-cap-cash'({ stack }) {
    const shop = await stack.shop();
    const order = await shop.sell({ ...OVER_CAP, payments: [{ method: 'cash', amount_minor: 18_000 }] });
    const searching = await shop.bringBack(undefined, { lookup: { email: 'unknown@example.com' } });
    await shop.decide(await shop.decide(searching, 'approve', { order_id: order.id }));
    return (await shop.event(searching, 'paid_out')).id;
  },

  async 'provider-and-untold'({ stack, provider }) {
    const shop = await stack.shop('sallie', { demo: false });
    const untold = await shop.bringBack(await shop.sell({ payments: [provider.card(10_000)] }));
    return (await shop.event(untold, 'told_in_person')).id;
  },

  async expired({ stack }) {
    const approvals = { remind_after: '100ms', escalate_after: '200ms', deadline: '300ms' };
    const shop = await stack.shop('sallie', { policy: { approvals } });
    return (await shop.bringBack(await shop.sell(OVER_CAP))).id;
  },

  async 'exchange-second-source'({ stack }) {
    const shop = await stack.shop();
    const [order, sku] = [
      await shop.sell(),
      await stockProduct(shop, { rotterdam: 1, warehouse: 1 }, { price_minor: 9000 }),
    ];
    const moving = await shop.bringBack(order, exchangeOf(order, sku));
    for (const type of ['not_found', 'arrived', 'collected']) await shop.event(moving, type);
    return moving.id;
  },

  async 'exchange-expired'({ stack }) {
    const shop = await stack.shop('sallie', { policy: { returns: { hold_ttl: '1s', offer_window: '500ms' } } });
    const [order, sku] = [await shop.sell(), await stockProduct(shop, { amsterdam: 1 })];
    return (await shop.bringBack(order, exchangeOf(order, sku))).id;
  },

  defect: async ({ stack }) => (await confirmedDefect(await stack.shop())).id,

  async 'supplier-claim'({ stack }) {
    const shop = await stack.shop();
    const claim = await shop.read({ id: (await confirmedDefect(shop)).state.supplier_claim_id });
    for (const type of ['accepted', 'credited']) await shop.event(claim, type);
    return claim.id;
  },

  async cancelled({ stack }) {
    const shop = await stack.shop();
    return (await shop.event(await shop.bringBack(await shop.sell(OVER_CAP)), 'cancel')).id;
  },
};
