import { eventually } from '../../support/eventually.ts';

export const scenarios = {
  async products({ stack }) {
    const shop = await stack.shop();
    const { id } = await shop.call('admin', 'POST', '/v1/imports', 'SKU,Name,Price\nTEA,Tea,2.50', 'text/csv');
    await shop.call('admin', 'POST', `/v1/imports/${id}/runs`, {});
    await eventually(async () => (await shop.get(`/v1/imports/${id}`)).status === 'done');
    return `${shop.id}-${id}-1`;
  },
};
