import { shopOf } from '../../../activities/core/shop/systems.ts';

export const scenarios = {
  /** The stock system loses its reply to a restock, and then says that it has it. */
  async 'restock-looked-up'({ stack }) {
    const shop = await stack.shop();
    const restock = { send: () => Promise.reject(new Error('No reply')), find: async () => ({ status: 'applied' }) };
    shopOf({ trx: stack.db, tenant: shop }).stock = {
      name: 'flaky',
      available: async () => [],
      operations: { restock },
    };
    const aCase = await shop.bringBack(await shop.sell());
    await shop.until(aCase, ({ status }) => status === 'closed');
    return `${aCase.id}-operations`;
  },
};
