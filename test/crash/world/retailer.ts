import { orderInput } from '../../../policy/contracts/retail.ts';
import { useMcpRetailers } from '../../support/mcp-retailer.ts';
import { lossyProxy } from './network.ts';
import { CONNECTED } from './shops.ts';

const READS = ['search_sales', 'read_stock', 'find_operation'];
const FATES = { passes: 82, 'done, but answered 502': 6, 'reply lost': 8, 'request lost': 4 };

/** The systems of the connected tenant. They have its sales and its stock, and pay its card refunds. */
export async function startRetailer(run) {
  const server = await useMcpRetailers();
  const { retailer, applied, misbehave } = server.of(CONNECTED);
  const { origin, pathname } = new URL(server.env.MCP_URL);

  return {
    async env(party) {
      function route({ headers: { 'mcp-name': tool } }) {
        return { url: origin, party, kind: tool && (READS.includes(tool) ? 'lookup' : 'shop') };
      }
      const url = await lossyProxy(run, `${party} shop`, route, FATES);
      const env = { MCP_URL: url + pathname, MCP_TOKEN: server.env.MCP_TOKEN, MCP_PAYS: 'card' };
      return Object.fromEntries(
        Object.entries(env).map(([name, value]) => [`${CONNECTED.toUpperCase()}_${name}`, value]),
      );
    },
    sell: (id, order, customer) => retailer.sales.set(id, { id, order: orderInput.parse(order), customer }),
    setStock: (location_id, sku, count) => retailer.setStock(location_id, sku, count),
    refuseOnce: (tool) => misbehave(tool, 'refuse'),
    journal: () => applied(),
    available: (sku) => retailer.readStock({ skus: [sku] }).levels.reduce((total, level) => total + level.available, 0),
    refunds: () =>
      applied('post_refund').map(({ idempotency_key: key, payment_ref, amount_minor }) => ({
        id: `The shop's refund under ${key}`,
        key,
        payment_ref,
        amount_minor,
        status: 'succeeded',
      })),
  };
}
