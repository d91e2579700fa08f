import { openDatabase } from '../../../activities/db/database.ts';
import { migrate } from '../../../activities/db/migrate.ts';
import { seedTenant } from '../../../activities/services/admin/tenants.ts';
import { openShop } from '../../support/shop.ts';
import { dice } from '../dice.ts';
import { untilAnswered } from './network.ts';

/** A tenant like Sallie, on a retailer's MCP server. */
export const CONNECTED = 'linked';
const likeOf = (id) => (id === CONNECTED ? 'sallie' : id);

/** Real tenants, so that nothing falls back on the sandbox or the local transport. The checker goes by these limits. */
export const TENANTS = {
  sallie: {
    currency: 'EUR',
    number: '+15005550101',
    cap_minor: 15_000,
    goodwill_limit_minor: 2500,
    cash_step_minor: 5,
  },
  harborline: { currency: 'USD', number: '+15005550102', cap_minor: 20_000, goodwill_limit_minor: 5000 },
  zipcart: { currency: 'INR', number: '+15005550103', cap_minor: 0, goodwill_limit_minor: 20_000 },
  [CONNECTED]: {
    currency: 'EUR',
    number: '+15005550104',
    cap_minor: 15_000,
    goodwill_limit_minor: 2500,
    cash_step_minor: 5,
    connected: true,
  },
};

export const STAFF = {
  anna: { role: 'supervisor', slack_user_id: 'UANNA' },
  bram: { role: 'supervisor', slack_user_id: 'UBRAM' },
  specialist: { role: 'specialist' },
  associate: { role: 'associate' },
};

/** The addresses that a shop has for a customer. */
const REACH = { phone: 84, email: 10, both: 6 };

/** Its approvals expire while the run lasts. */
export const HASTY_STORE = 'utrecht';

function policyOf(id, { wait_s, reply_s }) {
  const { cap_minor, goodwill_limit_minor, cash_step_minor = 1 } = TENANTS[id];
  const [third, wait] = [`${Math.ceil(wait_s / 3)}s`, `${wait_s}s`];
  const approvals = { remind_after: third, escalate_after: `${wait_s - 1}s`, deadline: wait };
  return {
    returns: { cap_minor, hold_ttl: wait, offer_window: wait, photo_deadline: `${reply_s}s` },
    payments: { goodwill_limit_minor, cash_step_minor },
    substitution: { reply_window: `${reply_s}s` },
    messages: { channels: ['sms', 'email'], unprompted: id === 'harborline' ? 'conversation' : 'staff' },
    sweep: { at: 'off' },
    issues: { at: 'off' },
    late_orders: { roll_up_at: 'off' },
    ...(likeOf(id) === 'sallie' && {
      conversations: { return_location_id: 'warehouse' },
      locations: { [HASTY_STORE]: { approvals } },
    }),
  };
}

/** What an operator does before the first start. Returns the way to open the shops once the API is there. */
export async function install(run, database_url, sql) {
  const db = openDatabase(database_url);
  await migrate(db);
  if (sql) await db.raw(sql);
  for (const id of Object.keys(TENANTS)) await seedTenant(db, likeOf(id), { id, demo: false });

  return async (url) => {
    const shops = Object.keys(TENANTS).map(async (id) => {
      const shop = await openShop({ db, url }, likeOf(id), { id, demo: false });
      await shop.patchPolicy(policyOf(id, run.timers));
      for (const [name, staff] of Object.entries(STAFF)) await shop.hire(name, staff);
      return [id, persistent(run, { ...shop, ...TENANTS[id], url })];
    });
    return Object.fromEntries(await Promise.all(shops).finally(() => db.destroy()));
  };
}

export class GivenUp extends Error {}

/** A shop's systems and staff. They repeat a request until it is answered, and write down what was acknowledged. */
function persistent(run, { id, url, number, currency, connected, orderBody, returnBody, send }) {
  const { diary, options } = run;

  /** Returns null if the answer is one of `may_refuse`. */
  async function call(who, method, path, body?, { may_refuse = [], type = 'application/json' } = {}) {
    const answer = await untilAnswered(run, () => send(who, method, path, body, type));
    if (!answer) throw new GivenUp();
    if (method !== 'GET') run.progressed();
    if (answer.status < 300) return answer.body;
    if (may_refuse.includes(answer.status)) return null;
    throw new Error(`${method} ${path} gave ${answer.status}: ${JSON.stringify(answer.body)}`);
  }

  /** For a request that returns its case. Some callers wait for it to rest, and some send everything twice at once. */
  async function post(who, path, body, may_refuse = []) {
    const roll = dice(options.seed, path, body.event_id ?? body.return_id ?? body.conversation_id);
    const once = () => call(who, 'POST', path + (roll.chance(0.7) ? '?wait=10' : ''), body, { may_refuse });
    const twice = roll.chance(0.1);
    if (twice) run.count('requests repeated');
    const aCase = (await Promise.all([once(), twice && once()])).find(Boolean) ?? null;
    if (aCase) diary.cases.set(aCase.id, aCase.kind);
    if (aCase && body.event_id) diary.events.push({ case_id: aCase.id, event_id: body.event_id });
    return aCase;
  }

  // A dark store's customers choose a substitute by text message.
  const reachOf = (order_id) => (id === 'zipcart' ? 'phone' : dice(options.seed, 'reach', order_id).weighted(REACH));
  const charge = (amount_minor, label) => (connected ? `till-${label}` : run.gateways.charge(id, amount_minor, label));
  const put = (path, body) => call('integration', 'PUT', path, body);
  return {
    id,
    url,
    number,
    call,
    post,
    put,
    returnBody,
    send,
    /** For a case that Makegood has opened, and named to someone. */
    async follow(case_id) {
      const aCase = await call('integration', 'GET', `/v1/cases/${case_id}`);
      diary.cases.set(aCase.id, aCase.kind);
      return aCase;
    },
    /** Null if the case has moved on, so that the event is refused. */
    event: (who, aCase, event_id, type, fields = {}) =>
      post(who, `/v1/cases/${aCase.id}/events`, { event_id, type, ...fields }, [409]),
    async stock(sku, product, on_hand) {
      await put(`/v1/products/${sku}`, product);
      for (const [location_id, count] of Object.entries(on_hand))
        if (connected) run.retailer.setStock(location_id, sku, count);
        else await put(`/v1/stock/${location_id}/${sku}`, { on_hand: count });
      const received = Object.values<number>(on_hand).reduce((a, b) => a + b);
      if (connected) diary.shop_stock.push({ sku, received });
      else diary.stock.set(sku, { sku, received, price_minor: product.price_minor });
    },
    /** `methods` share the total evenly. `claimed` is for the stories to note which units anybody asks about. */
    async sell(order_id, methods, fields, { reach = reachOf(order_id) } = {}) {
      const phone = ['phone', 'both'].includes(reach) ? `+316${String(diary.orders.size).padStart(8, '0')}` : null;
      const email = ['email', 'both'].includes(reach) ? `${order_id}@example.com` : null;
      const body = orderBody({ ...fields, currency, customer_id: reach === 'none' ? null : `buyer-${order_id}` });
      const total = body.payments[0].amount_minor;
      const share = Math.floor(total / methods.length);
      body.payments = methods.map((method, index) => {
        const amount_minor = index === 0 ? total - share * (methods.length - 1) : share;
        const by_provider = method === 'card' || method === 'upi';
        return {
          method,
          amount_minor,
          ...(by_provider && { provider_ref: charge(amount_minor, `${order_id}-${index}`) }),
        };
      });
      const order = { ...body, id: order_id, tenant_id: id, phone, email, claimed: {}, needs_person: false };
      diary.orders.set(order_id, order);
      if (connected) run.retailer.sell(order_id, body, { phone, email });
      else {
        if (body.customer_id) await put(`/v1/customers/${body.customer_id}`, { phone, email });
        await put(`/v1/orders/${order_id}`, body);
      }
      return order;
    },
  };
}
