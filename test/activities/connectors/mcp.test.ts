import { describe, expect, test } from 'vitest';
import { mcpShop } from '../../../activities/connectors/mcp/shop.ts';
import { checkShop } from '../../../activities/services/doctor/shop.ts';
import { connectShop } from '../../../activities/services/setup/shop.ts';
import { readSettings } from '../../../workers/settings.ts';
import { useMcpRetailers } from '../../support/mcp-retailer.ts';

const retailers = await useMcpRetailers({ renamed: { restock: 'put_back' } });
const doctor = (env, id = 'shop') => checkShop(null, readSettings({ ...retailers.env, ...env }), { id });

describe('settings', () => {
  const systemsOf = (env, id) => {
    const { sales, stock, store } = connectShop(null, readSettings(env))({ id });
    return [sales.name, stock.name, store.name];
  };

  test('choose a system for each capability and tenant', () => {
    const env = { NORTH_MCP_URL: retailers.env.MCP_URL, NORTH_STOCK_SYSTEM: ' Builtin ' };
    expect(systemsOf(env, 'north')).toEqual(['mcp', 'builtin', 'mcp']);
    expect(systemsOf(env, 'south')).toEqual(['builtin', 'builtin', 'builtin']);
    expect(systemsOf({ ...retailers.env, MCP_TOOLS: 'search_sales = off,' }, 'north')).toEqual([
      'builtin',
      'mcp',
      'mcp',
    ]);
    expect(() => systemsOf({ SALES_SYSTEM: 'mcp' }, 'south')).toThrow(
      'SALES_SYSTEM: must name a system that is set up',
    );
  });

  test.for([
    [{ MCP_TOOLS: 'restok=put_back' }, 'entry 1 must be'],
    [{ MCP_TOOLS: 'find_operation=off' }, 'cannot be off'],
    [{ MCP_TOOLS: 'release_hold=off' }, 'must all be on'],
    [{ MCP_TOOLS: 'restock=write_off' }, 'same name'],
    [{ MCP_PAYS: 'cheque' }, 'MCP_PAYS'],
    [{ MCP_TIMEOUT: '10' }, 'with its unit'],
  ])('refuse %o', ([env, cause]) => {
    expect(() => readSettings(env)).toThrow(cause);
  });
});

test('a result may come as JSON in a text block', async () => {
  retailers.of('old').misbehave('flag_out_of_stock', 'as text');
  const handler = mcpShop(readSettings(retailers.env)).store.operations.flag_out_of_stock;
  expect(await handler.send({ key: 'k', tenant_id: 'old', location_id: 'a', sku: 'b' })).toEqual({
    status: 'applied',
    ref: 'T-1',
  });
});

describe('the doctor', () => {
  test('passes a server that keeps the contract, and changes nothing there', async () => {
    expect(await doctor({ MCP_PAYS: 'card' }, 'sound')).toMatchObject({
      Systems: [{ status: 'ok', says: 'Sales: mcp. Stock: mcp. Store operations: mcp' }],
      MCP: [{ status: 'ok', says: '17 tools fit the contract. It serves sales, stock, store, card refunds' }],
    });
    expect(retailers.of('sound').calls.toSorted()).toEqual(['find_operation', 'read_stock', 'search_sales']);
  });

  test.for([
    [{ MCP_TOKEN: 'wrong' }, '401'],
    [{ MCP_TOOLS: '' }, 'It has no tool restock'],
    [{ MCP_TOOLS: 'restock=write_off, write_off=off' }, 'write_off requires sku, qty, batch_id'],
  ])('finds the fault in %o', async ([env, says]) => {
    expect((await doctor(env)).MCP).toMatchObject([{ status: 'fault', says: expect.stringContaining(says) }]);
  });

  test('names the field of a result that does not fit', async () => {
    retailers.of('odd').misbehave('read_stock', 'nonsense');
    expect((await doctor({}, 'odd')).MCP).toMatchObject([{ says: expect.stringContaining('contract at levels') }]);
  });
});
