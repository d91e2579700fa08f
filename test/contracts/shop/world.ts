import { expect } from 'vitest';
import { openCase } from '../../../activities/core/cases/open.ts';
import { orderInput } from '../../../policy/contracts/retail.ts';
import { newTenant, unique } from '../../support/database.ts';
import { daysAgo } from '../../support/shop.ts';

export const [HERE, THERE] = ['amsterdam', 'rotterdam'];
export const ADDRESS = { line1: 'Kade 1', city: 'Utrecht', postal_code: '3511 AA', country: 'NL' };

/** Two of SHOE at 50.00, paid by card yesterday. */
const orderOf = ({ sku = 'SHOE', card_last_four = '4242', ...fields } = {}) =>
  orderInput.parse({
    location_id: HERE,
    channel: 'online',
    currency: 'EUR',
    status: 'delivered',
    placed_at: daysAgo(1),
    lines: [{ line_id: '1', sku, name: 'Runner', qty: 2, unit_price_minor: 5000 }],
    payments: [{ method: 'card', amount_minor: 10_000, card_last_four }],
    shipping_address: ADDRESS,
    ...fields,
  });

/** A tenant and a case of its own on `implementation`. A test that needs an operation which it lacks is skipped. */
export async function openWorld(db, implementation, capability, { skip }, { hurried = false } = {}) {
  const tenant = await newTenant(db);
  const opening = { kind: 'sweep', caller_id: 'contract', location_id: HERE, opened_by: null, request: {}, state: {} };
  const opened = await db.transaction((trx) => openCase(trx, tenant, { ...opening, summary: 'Contract' }));
  const case_id = opened.case.id;
  const world = await implementation.open({ db, tenant, case_id, hurried });
  if (!world[capability]) skip();

  function prepare(kind, details) {
    const handler = world[capability].operations[kind] ?? skip();
    const key = unique(`${case_id}-operation`);
    const operation = { ...details, key, tenant_id: tenant.id, case_id, recorded_at: new Date().toISOString() };
    return { send: () => handler.send(operation), find: () => handler.find(operation) };
  }

  return {
    ...world,
    sell: (fields = {}, customer = {}) => world.sell(orderOf(fields), { never_substitute: false, ...customer }),
    search: (query) => world.sales.search(tenant.id, { limit: 20, ...query }),
    async levels(...skus) {
      const levels = await world.stock.available(tenant.id, skus);
      return Object.fromEntries(levels.map(({ sku, location_id, available }) => [`${sku} ${location_id}`, available]));
    },
    send: (kind, details) => prepare(kind, details).send(),

    /** Sends it twice under one key, so the caller sees whether it took effect only once. */
    async apply(kind, details) {
      const { send, find } = prepare(kind, details);
      expect(await find()).toBeNull();
      expect(await send()).toMatchObject({ status: 'applied' });
      // A system with no lookup may say null, because a repeat is safe.
      expect((await find())?.status ?? 'applied').toBe('applied');
      expect(await send()).toMatchObject({ status: 'applied' });
    },

    /** The first call meets `fault`, and must not claim to know. Then it is looked up, and sent again if need be. */
    async applyThrough(fault, kind, details) {
      const { send, find } = prepare(kind, details);
      world.misbehave(kind, fault);
      await expect(send()).rejects.toThrow(Error);
      await world.anHourLater?.();
      expect((await find()) ?? (await send())).toMatchObject({ status: 'applied' });
    },
  };
}
