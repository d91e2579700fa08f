export const scenarios = {
  async refunded({ stack }) {
    const shop = await stack.shop();
    await shop.sell();
    const recall = await shop.call('supervisor', 'POST', '/v1/recalls?wait=45', {
      recall_id: 'r',
      sku: 'SKU-1',
      reason: 'Glass',
    });
    await shop.decide(await shop.decide(recall));
    return (await shop.event(recall, 'pulled', { location_id: shop.location_id, qty: 3, confirmed: true })).id;
  },
};
