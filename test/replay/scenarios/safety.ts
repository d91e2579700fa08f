import { eventually } from '../../support/eventually.ts';

const complain = async (shop, customer_text) =>
  shop.call('integration', 'POST', '/v1/issues', { issue_id: 'i', order_id: (await shop.sell()).id, customer_text });

export const scenarios = {
  async escalated({ stack }) {
    const shop = await stack.shop('zipcart', { policy: { safety: { escalate_every: '2s' } } });
    await complain(shop, 'It made me ill');
    const [report] = (await shop.get('/v1/cases?kind=safety_report')).items;
    await shop.until(report, ({ state }) => state.alerts > 1);
    await shop.event(report, 'take', {}, 'supervisor');
    return (await shop.event(report, 'dealt_with', { finding: 'Called them' }, 'supervisor')).id;
  },

  async screening({ stack }) {
    const shop = await stack.shop('zipcart');
    await complain(shop, 'It is missing');
    await eventually(async () => !(await stack.db('harm_screenings').where({ tenant_id: shop.id }).first()));
    return `${shop.id}-harm-screening`;
  },
};
