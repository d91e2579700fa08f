import { unique } from './database.ts';
import { eventually } from './eventually.ts';
import { daysAgo } from './shop.ts';

export const DELIVERED_TO = { line1: 'Kade 1', city: 'Delft', postal_code: '2611 AB', country: 'NL' };

/** A tenant like Sallie, with a webshop whose parcels go back to its warehouse. */
export async function openWebshop(stack, { policy, ...options } = {}) {
  const shop = await stack.shop('sallie', options);
  await shop.patchPolicy({ ...policy, conversations: { return_location_id: 'warehouse', ...policy?.conversations } });
  await shop.hire('packer', { role: 'associate', location_ids: ['warehouse'] });
  return driveWebshop(stack, shop);
}

/** Any tenant, with what a shopper does in its portal. */
export function driveWebshop(stack, shop) {
  /** As a browser, from an address of its own, or the limit on one visitor would answer. */
  async function visitor(token, method, path, body) {
    const from = `203.0.113.${Math.floor(Math.random() * 250)}`;
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'x-forwarded-for': from };
    const response = await fetch(`${stack.url}/v1/customer${path}`, {
      method,
      headers,
      body: body && JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  }
  const codesTo = async (email) =>
    (
      await stack
        .db('messages')
        .where({ tenant_id: shop.id, template: 'verification_code' })
        .whereRaw("recipient ->> 'email' = ?", [email])
        .orderBy('position')
    ).map(({ text }) => /\d{6}/.exec(text)[0]);

  const webshop = {
    ...shop,
    visitor,
    codesTo,
    codeTo: (email) => eventually(async () => (await codesTo(email)).at(-1)),

    /** Each line is of a product of its own. By default it was delivered 20 days ago, so its return is no withdrawal. */
    async order({ days = 20, lines = [{}], ...fields } = {}) {
      const email = `${unique('buyer')}@example.com`;
      const sold = await shop.sell({
        customer: { email },
        channel: 'online',
        location_id: 'webshop',
        placed_at: daysAgo(days + 2),
        delivered_at: daysAgo(days),
        shipping_address: DELIVERED_TO,
        lines: lines.map((line) => ({ sku: unique('SHOE').toUpperCase(), ...line })),
        ...fields,
      });
      return { ...sold, email };
    },
    announce: (order, fields) =>
      shop.bringBack(order, { method: 'post', location_id: 'webshop', items: allOf(order), ...fields }, 'integration'),
    receive: (aCase, items, fields) => shop.event(aCase, 'arrived', { items, ...fields }, 'packer'),
    stockOf: async (sku, location_id = 'warehouse') => {
      const row = await stack.db('stock').where({ tenant_id: shop.id, sku, location_id }).first();
      return [row?.on_hand ?? 0, row?.quarantined ?? 0];
    },
    tasksOf: async ({ id }) => (await shop.get(`/v1/tasks?case_id=${id}`)).items.map(({ subject }) => subject),
    returnsOf: async (order) => (await shop.get(`/v1/cases?kind=return&order_id=${order.id}`)).items,

    /** Returns the token of a visit whose code has been typed. */
    async enterPortal(order, knock = {}) {
      const { token } = (
        await visitor('', 'POST', `/portals/${shop.id}/visits`, { order: order.id, proof: order.email, ...knock })
      ).body;
      await visitor(token, 'POST', '/visit/code', { code: await webshop.codeTo(knock.gift_email ?? order.email) });
      return token;
    },
    async returnInPortal(order, item = {}, { knock, ...fields } = {}) {
      const token = await webshop.enterPortal(order, knock);
      const items = order.lines.map(({ line_id, sku, qty }) => ({
        line_id,
        sku,
        qty,
        reason: 'changed_mind',
        condition: 'unworn',
        resolution: 'refund',
        ...item,
      }));
      const quote = (await visitor(token, 'POST', '/visit/quote', { method: 'post', items })).body;
      const opened = await visitor(token, 'POST', '/visit/returns?wait=45', {
        request_id: 'r',
        method: 'post',
        items,
        quote,
        gift_email: knock?.gift_email,
        ...fields,
      });
      if (opened.status !== 200) throw new Error(JSON.stringify(opened.body));
      return { quote, token: opened.body.token, aCase: await shop.read((await webshop.returnsOf(order))[0]) };
    },
  };
  return webshop;
}

export const allOf = (order) => order.lines.map(({ sku, qty }) => ({ sku, qty }));

export const told = (aCase) => aCase.messages.map(({ text }) => text).join('\n');
