import { createHmac } from 'node:crypto';
import { newId, openBooks, prefixed, seconds } from './gateway-books.ts';
import { serve } from './loopback.ts';

const SMALLEST_CHARGE = 50;

const error = (status, code, message, type = 'invalid_request_error') => [status, { error: { type, code, message } }];
const missing = (id) => error(404, 'resource_missing', `No such object: '${id}'`);

const DIALECT = {
  too_many: error(429, 'rate_limit', 'Too many requests in a period of time.'),
  in_flight: error(409, 'idempotency_key_in_use', 'Another request with this key is in progress.'),
  key_reused: error(400, undefined, 'This key was first used with other parameters.', 'idempotency_error'),
  paymentOf: (refund) => refund.payment_intent,
  sign: (body, secret, at) => ({
    'stripe-signature': `t=${at},v1=${createHmac('sha256', secret).update(`${at}.${body}`).digest('hex')}`,
  }),
};

function page(all, { limit = 10, starting_after }) {
  if (limit > 100) return error(400, 'parameter_invalid_integer', 'limit must be at most 100');
  const rest = all.slice(all.findIndex(({ id }) => id === starting_after) + 1);
  return [200, { object: 'list', data: rest.slice(0, Number(limit)), has_more: rest.length > limit }];
}

const metadataIn = (params) =>
  Object.fromEntries(
    Object.entries(params).flatMap(([name, value]) =>
      name.startsWith('metadata[') ? [[name.slice(9, -1), value]] : [],
    ),
  );

function openAccount(url, { timeout = '5s', key = newId('sk_live') } = {}) {
  const books = openBooks(DIALECT);
  const sessions = [];
  const emit = (about, type, object) =>
    books.emit(about, { id: newId('evt'), object: 'event', type, created: seconds(), data: { object } });
  const find = (ref) => books.payments.get(ref) ?? [...books.payments.values()].find(({ charge }) => ref === charge);

  /** Takes `amount` in Stripe's units, and returns the payment as an order names it. */
  function pay(amount, { currency = 'EUR', disputed = false } = {}) {
    const payment = { id: newId('pi'), charge: newId('ch'), amount, currency: currency.toLowerCase(), disputed };
    books.payments.set(payment.id, payment);
    return { method: 'card', amount_minor: amount, provider_ref: payment.id };
  }

  function refund(params, fault) {
    const payment = find(params.payment_intent ?? params.charge);
    if (!payment) return missing(params.payment_intent ?? params.charge);
    if (payment.disputed || fault === 'refuse') return error(400, 'charge_disputed', 'This charge is disputed.');
    const left = books.paid({ provider_ref: payment.id }).reduce((rest, amount) => rest - amount, payment.amount);
    const amount = Number(params.amount ?? left);
    if (left === 0) return error(400, 'charge_already_refunded', 'This charge has already been refunded.');
    if (!Number.isInteger(amount) || amount < 1) return error(400, 'parameter_invalid_integer', 'Invalid amount');
    if (amount > left) return error(400, undefined, 'The amount is greater than the unrefunded amount on the charge.');

    const { id: payment_intent, charge, currency } = payment;
    const status = fault === 'pending' ? 'pending' : 'succeeded';
    const made = { id: newId('re'), object: 'refund', amount, currency, charge, payment_intent, status };
    books.refunds.unshift(Object.assign(made, { created: seconds(), metadata: metadataIn(params) }));
    emit(payment_intent, 'refund.created', made);
    emit(payment_intent, 'charge.refunded', { id: charge, object: 'charge', payment_intent });
    // The money has left, and the key now replays this error.
    return fault === '500' ? error(500, undefined, 'An unknown error occurred.', 'api_error') : [200, made];
  }

  function listRefunds(params) {
    const ref = params.payment_intent ?? params.charge;
    const payment = ref && find(ref);
    if (ref && !payment) return missing(ref);
    const since = Number(params['created[gte]'] ?? 0);
    return page(
      books.refunds.filter((one) => (!ref || one.payment_intent === payment.id) && one.created >= since),
      params,
    );
  }

  function createLink(params, fault) {
    const [amount, currency] = ['unit_amount', 'currency'].map((name) => params[`line_items[0][price_data][${name}]`]);
    if (!(amount >= SMALLEST_CHARGE) || fault === 'refuse')
      return error(400, 'amount_too_small', 'The amount is too small.');
    const id = newId('plink');
    const limit = Number(params['restrictions[completed_sessions][limit]'] ?? Infinity);
    const link = { id, object: 'payment_link', active: true, url: `https://buy.stripe.example/${id}` };
    books.links.unshift(Object.assign(link, { metadata: metadataIn(params), amount: Number(amount), currency, limit }));
    return [200, link];
  }

  function change(all, id, allowed, changes) {
    const found = all.find((one) => one.id === id);
    if (!found) return missing(id);
    return allowed(found)
      ? [200, Object.assign(found, changes)]
      : error(400, undefined, 'Its status does not allow this.');
  }

  /** The call's name, what it is about, and how to carry it out. */
  function route(method, path, params) {
    const id = /(plink|cs)_\w+/.exec(path)?.[0];
    const payment = find(params.payment_intent ?? params.charge)?.id;
    const where =
      (...names) =>
      (one) =>
        names.every((name) => !params[name] || `${one[name]}` === params[name]);
    return {
      'POST /v1/refunds': ['refund', payment, (fault) => refund(params, fault)],
      'GET /v1/refunds': ['list', payment, () => listRefunds(params)],
      'POST /v1/payment_links': ['link', 'links', (fault) => createLink(params, fault)],
      'GET /v1/payment_links': ['list links', 'links', () => page(books.links.filter(where('active')), params)],
      'POST /v1/payment_links/ID': [
        'close',
        id,
        () => change(books.links, id, Boolean, { active: params.active === 'true' }),
      ],
      'GET /v1/checkout/sessions': [
        'sessions',
        params.payment_link,
        () => page(sessions.filter(where('payment_link', 'status')), params),
      ],
      'POST /v1/checkout/sessions/ID/expire': [
        'expire',
        id,
        () => change(sessions, id, ({ status }) => status === 'open', { status: 'expired' }),
      ],
    }[`${method} ${id ? path.replace(id, 'ID') : path}`];
  }

  /** A customer opens a link. Returns the function with which they pay, which gives null once they no longer can. */
  function visit(link) {
    const session = { id: newId('cs'), object: 'checkout.session', payment_link: link.id, payment_intent: null };
    sessions.unshift(Object.assign(session, { status: link.active ? 'open' : 'expired', payment_status: 'unpaid' }));
    return () => {
      if (session.status !== 'open') return null;
      const payment = pay(link.amount, link);
      Object.assign(session, { status: 'complete', payment_status: 'paid', payment_intent: payment.provider_ref });
      link.active = --link.limit > 0;
      emit(payment.provider_ref, 'checkout.session.completed', session);
      return payment;
    };
  }

  return Object.assign(books, {
    key,
    route,
    pay,
    visit,
    /** The paths that this key may not use, as with a restricted key. */
    forbidden: [],
    /** The settings that connect a tenant, with `prefix` in front of each. */
    env: (prefix = '') =>
      prefixed(prefix, {
        STRIPE_SECRET_KEY: key,
        STRIPE_API_URL: url,
        STRIPE_WEBHOOK_SECRET: books.webhook_secret,
        PAYMENT_TIMEOUT: timeout,
      }),
    chargeOf: ({ provider_ref }) => find(provider_ref).charge,
    /** `how` is `inquiry`, `open`, `won` or `lost`. */
    dispute({ provider_ref }, how) {
      const { id: payment_intent, charge, amount, currency } = find(provider_ref);
      const status = { inquiry: 'warning_needs_response', open: 'needs_response' }[how] ?? how;
      const dispute = { id: `du_${charge}`, object: 'dispute', amount, currency, charge, payment_intent, status };
      emit(payment_intent, `charge.dispute.${status === how ? 'closed' : 'updated'}`, dispute);
    },
    refundInDashboard: ({ provider_ref }, amount) => refund({ payment_intent: provider_ref, amount })[1],
    /** `how` is `settled` or `failed`. Even a refund that has succeeded can fail. */
    finish(made, how) {
      const failure = { status: 'failed', failure_reason: 'expired_or_canceled_card' };
      Object.assign(made, how === 'failed' ? failure : { status: 'succeeded' });
      emit(made.payment_intent, how === 'failed' ? 'refund.failed' : 'refund.updated', made);
    },
  });
}

/**
 * Stripe's refunds, payment links and events, for any number of accounts: `(await useStripe()).open()`. An account's
 * controls are those of `openBooks` and `openAccount`. Outside a test, pass `atEnd`, as for `serve`.
 */
export async function useStripe({ atEnd } = {}) {
  const accounts = new Map();
  const url = await serve((request, body) => {
    const account = accounts.get(request.headers.authorization?.replace('Bearer ', ''));
    if (!account)
      return error(401, undefined, `Invalid API Key provided: ${request.headers.authorization?.slice(7, 19)}***`);
    const { pathname, searchParams } = new URL(request.url, url);
    if (account.forbidden.includes(pathname)) return error(403, undefined, 'The key lacks a permission.');
    const params = Object.fromEntries([...searchParams, ...new URLSearchParams(body.toString())]);
    const [name, about, act] = account.route(request.method, pathname, params) ?? [];
    if (!act) return error(404, undefined, 'Unrecognized request URL');
    return account.answer(request, { name, about, act, params, key: request.headers['idempotency-key'] });
  }, atEnd);

  function open(options) {
    const account = openAccount(url, options);
    accounts.set(account.key, account);
    return account;
  }
  return { url, open };
}
