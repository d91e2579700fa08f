import { takeRefundNews } from '../../activities/core/payments/refund-news.ts';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { createKey } from '../../activities/services/access/staff.ts';
import { DEMO_TENANTS, seedTenant } from '../../activities/services/admin/tenants.ts';
import { role } from '../../policy/contracts/staff.ts';
import { orderTotal } from '../../policy/orders/paid-lines.ts';
import { unique } from './database.ts';
import { eventually } from './eventually.ts';

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

export const pendingApproval = (aCase) => aCase.approvals.find(({ status }) => status === 'pending');

export const settledMinor = (aCase) =>
  aCase.remedies
    .filter(({ status }) => status === 'settled')
    .reduce((total, { amount_minor }) => total + amount_minor, 0);

/** A new tenant like one of the demo's. `policy` is a merge patch. */
export async function openShop(stack, like, { id = unique(like), demo = true, policy } = {}) {
  await seedTenant(stack.db, like, { id, demo });
  const { currency } = { ...(await loadTenant(stack.db, id)).policy, ...policy };
  const [location_id] = Object.keys(DEMO_TENANTS[like]);
  const keys = {};
  for (const name of role.options) keys[name] = (await createKey(stack.db, id, name)).key;
  const shop = driveShop(stack, { id, keys, currency, location_id });
  if (policy) await shop.patchPolicy(policy);
  return shop;
}

/** One tenant, driven over HTTP. `who` is a role, or the id of someone hired. */
export function driveShop(stack, { id, keys, currency, location_id }) {
  /** Returns the status and the body, whatever they are. */
  async function send(who, method, path, body, content_type = 'application/json') {
    const response = await fetch(stack.url + path, {
      method,
      headers: { authorization: `Bearer ${keys[who]}`, ...(body && { 'content-type': content_type }) },
      ...(body && { body: Buffer.isBuffer(body) || typeof body === 'string' ? body : JSON.stringify(body) }),
    });
    const is_json = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      body: is_json ? await response.json() : Buffer.from(await response.arrayBuffer()),
    };
  }

  /** Returns the body, and throws unless the status is 200. */
  async function call(...request) {
    const { status, body } = await send(...request);
    if (status !== 200) throw new Error(`${request[1]} ${request[2]} gave ${status}: ${JSON.stringify(body)}`);
    return body;
  }

  /** An order body: one 100.00 line paid by card two days ago, unless `fields` say otherwise. */
  function orderBody({ lines = [{}], ...fields } = {}) {
    const order = {
      location_id,
      channel: 'store',
      currency,
      status: 'delivered',
      placed_at: daysAgo(2),
      discount_minor: 0,
      shipping_minor: 0,
      lines: lines.map((line, index) => ({
        line_id: `${index + 1}`,
        sku: `SKU-${index + 1}`,
        name: `Item ${index + 1}`,
        qty: 1,
        unit_price_minor: 10_000,
        discount_minor: 0,
        tax_minor: 0,
        ...line,
      })),
      ...fields,
    };
    return { ...order, payments: fields.payments ?? [{ method: 'card', amount_minor: orderTotal(order) }] };
  }

  /** A return body: one unit of the order's first line, unless `fields` say otherwise. */
  const returnBody = (order, fields = {}) => ({
    return_id: unique('return'),
    location_id,
    order_id: order?.id,
    items: [{ sku: order?.lines[0].sku ?? 'SKU-1', qty: 1 }],
    reason: 'changed_mind',
    resolution: 'refund',
    condition: 'unworn',
    ...fields,
  });

  const shop = {
    id,
    db: stack.db,
    keys,
    location_id,
    send,
    call,
    orderBody,
    returnBody,
    put: (path, body) => call('admin', 'PUT', path, body),
    get: (path) => call('admin', 'GET', path),
    patchPolicy: (patch) => call('admin', 'PATCH', '/v1/policy', patch),
    upload: async (bytes, type = 'image/jpeg') =>
      (await call('associate', 'POST', '/v1/files?name=upload', bytes, type)).id,
    async hire(staff_id, staff) {
      await shop.put(`/v1/staff/${staff_id}`, staff);
      keys[staff_id] = (await createKey(stack.db, id, staff_id)).key;
    },
    /** Stores an order, by default for a new customer with an email address. `customer: null` sells to nobody known. */
    async sell({
      customer = { email: `${unique('buyer')}@example.com` },
      id: order_id = unique('order'),
      ...fields
    } = {}) {
      const customer_id = fields.customer_id ?? (customer && unique('customer'));
      if (!fields.customer_id && customer) await shop.put(`/v1/customers/${customer_id}`, customer);
      return shop.put(`/v1/orders/${encodeURIComponent(order_id)}`, orderBody({ ...fields, customer_id }));
    },
    bringBack: (order, fields, who = 'associate') =>
      call(who, 'POST', '/v1/returns?wait=45', returnBody(order, fields)),
    event: (aCase, type, fields = {}, who = 'integration') =>
      call(who, 'POST', `/v1/cases/${aCase.id}/events?wait=45`, { event_id: unique('event'), type, ...fields }),
    tryEvent: (aCase, type, fields = {}, who = 'integration') =>
      send(who, 'POST', `/v1/cases/${aCase.id}/events?wait=45`, { event_id: unique('event'), type, ...fields }),
    decide: (aCase, decision = 'approve', fields = {}, who = 'supervisor') =>
      call(who, 'POST', `/v1/approvals/${pendingApproval(aCase).id}/decision?wait=45`, { decision, ...fields }),
    tryDecide: (aCase, decision = 'approve', fields = {}, who = 'supervisor') =>
      send(who, 'POST', `/v1/approvals/${pendingApproval(aCase).id}/decision?wait=45`, { decision, ...fields }),
    /** As a provider would report a refund that was made in its dashboard. */
    refundElsewhere: ({ id: order_id }, amount_minor) =>
      takeRefundNews(stack.db, id, 'dashboard', {
        provider_ref: unique('refund'),
        key: null,
        payment_refs: [],
        order_id,
        amount_minor,
        currency,
        status: 'settled',
      }),
    read: (aCase) => shop.get(`/v1/cases/${aCase.id}?wait=45`),
    /** For what a timer or a provider brings about. */
    until: (aCase, accept) => eventually(() => shop.get(`/v1/cases/${aCase.id}`), accept),
    balance: async (order) => (await shop.get(`/v1/orders/${order.id}`)).balance,
  };
  return shop;
}
