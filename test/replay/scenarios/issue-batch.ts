import { openStore } from '../../workflows/issues/store.ts';

export const scenarios = {
  async 'refunded-replaced-and-declined'({ stack }) {
    const shop = await stack.shop('zipcart');
    const store = await openStore(shop);
    await store.stock('EGGS', 1);
    for (const text of ['milk missing', 'wrong eggs', 'not happy']) await store.issue(text);
    return (await shop.decide(await shop.decide(await store.batch()), 'reject')).id;
  },
};
