import { createHmac } from 'node:crypto';
import { newId, openBooks, prefixed, seconds } from './gateway-books.ts';
import { serve } from './loopback.ts';

const SMALLEST_AMOUNT = 100;
const SIX_MONTHS_IN_DAYS = 183;

// Nearly every error has this status and this code.
const error = (description, status = 400) => [status, { error: { code: 'BAD_REQUEST_ERROR', description } }];
const TOO_SMALL = error('The amount must be at least INR 1.00');

const DIALECT = {
  too_many: error('Too many requests', 429),
  in_flight: error('A request with this key is being processed', 409),
  key_reused: error('Different request with the same idempotency key has already been processed.'),
  paymentOf: (refund) => refund.payment_id,
  sign: (body, secret) => ({
    'x-razorpay-signature': createHmac('sha256', secret).update(body).digest('hex'),
    'x-razorpay-event-id': createHmac('sha256', 'id').update(body).digest('hex').slice(0, 14),
  }),
};

function collection(all, { count = 10, skip = 0, from = 0 }) {
  if (count > 100) return error('The count may not be greater than 100.');
  const items = all.filter(({ created_at }) => created_at >= from).slice(Number(skip), Number(skip) + Number(count));
  return [200, { entity: 'collection', count: items.length, items }];
}

function openAccount(url, { timeout = '5s', key_id = newId('rzp_live') } = {}) {
  const books = openBooks(DIALECT);
  const key_secret = newId('secret');
  function emit(about, event, entities) {
    const payload = Object.fromEntries(Object.entries(entities).map(([name, entity]) => [name, { entity }]));
    books.emit(about, { entity: 'event', event, contains: Object.keys(payload), payload, created_at: seconds() });
  }
  const emitRefund = (event, made) =>
    emit(made.payment_id, event, { refund: made, payment: books.payments.get(made.payment_id) });

  /** Takes `amount` in paise, and returns the payment as an order names it. */
  function pay(amount, { currency = 'INR', method = 'upi', days_ago = 0 } = {}) {
    const payment = { id: newId('pay'), entity: 'payment', amount, currency, method, status: 'captured' };
    books.payments.set(payment.id, { ...payment, vpa: 'shopper@bank', created_at: seconds() - days_ago * 86_400 });
    return { method, amount_minor: amount, provider_ref: payment.id };
  }

  function refund(payment_id, params, fault) {
    const payment = books.payments.get(payment_id);
    if (!payment) return error(`${payment_id} is not a valid id`);
    const left = books.paid({ provider_ref: payment_id }).reduce((rest, amount) => rest - amount, payment.amount);
    // Without notes, Razorpay gives an empty array.
    const { amount = left, speed = 'normal', notes = [], receipt = null, ...extra } = params;
    if (Object.keys(extra).length > 0)
      return error(`${Object.keys(extra).join()} is/are not required and should not be sent`);
    if (left === 0) return error('The payment has been fully refunded already');
    if (amount < SMALLEST_AMOUNT) return TOO_SMALL;
    if (amount > left || fault === 'refuse') return error('The refund amount provided is greater than amount captured');

    // A payment that is too old gets a refund all the same, which has failed.
    const too_old = payment.created_at < seconds() - SIX_MONTHS_IN_DAYS * 86_400;
    const status = too_old ? 'failed' : fault === 'pending' ? 'pending' : 'processed';
    const made = {
      id: newId('rfnd'),
      entity: 'refund',
      amount,
      currency: payment.currency,
      payment_id,
      notes,
      receipt,
    };
    books.refunds.unshift(Object.assign(made, { status, speed_requested: speed, created_at: seconds() }));
    emitRefund('refund.created', made);
    if (status !== 'pending') emitRefund(`refund.${status}`, made);
    return [200, made];
  }

  function createLink({ amount, currency, reference_id, notes }, fault) {
    if (!(amount >= SMALLEST_AMOUNT) || fault === 'refuse') return TOO_SMALL;
    if (reference_id?.length > 40) return error('reference_id: the length must be no more than 40.');
    if (books.links.some((link) => link.reference_id === reference_id))
      return error(`payment link with given reference_id: ${reference_id} already exists`);
    const id = newId('plink');
    const link = { id, amount, currency, reference_id, notes, status: 'created', payments: null };
    books.links.unshift(Object.assign(link, { short_url: `https://rzp.example/i/${id}` }));
    return [200, link];
  }

  /** The call's name, what it is about, and how to carry it out. */
  function route(method, path, params) {
    const id = /(?:payments|payment_links)\/(\w+)/.exec(path)?.[1];
    const link = books.links.find((one) => one.id === id);
    const unknown = error(`${id} is not a valid id`);
    const own = () => collection(books.refundsOf({ provider_ref: id }).toReversed(), params);
    const named = () => books.links.filter(({ reference_id }) => reference_id === params.reference_id);
    const cancel = () =>
      link?.status === 'created'
        ? [200, Object.assign(link, { status: 'cancelled' })]
        : error('This link cannot be cancelled');
    return {
      'POST /v1/payments/ID/refund': ['refund', id, (fault) => refund(id, params, fault)],
      'GET /v1/payments/ID/refunds': ['list', id, () => (books.payments.has(id) ? own() : unknown)],
      'GET /v1/refunds': ['list', undefined, () => collection(books.refunds, params)],
      'POST /v1/payment_links': ['link', 'links', (fault) => createLink(params, fault)],
      'GET /v1/payment_links': ['list links', 'links', () => [200, { payment_links: named() }]],
      'GET /v1/payment_links/ID': ['read link', id, () => (link ? [200, link] : unknown)],
      'POST /v1/payment_links/ID/cancel': ['close', id, cancel],
    }[`${method} ${id ? path.replace(id, 'ID') : path}`];
  }

  /** A customer opens a link. Returns the function with which they pay, which gives null once they no longer can. */
  const visit = (link) => () => {
    if (link.status !== 'created') return null;
    const payment = pay(link.amount, link);
    const { provider_ref: payment_id, method } = payment;
    Object.assign(link, {
      status: 'paid',
      payments: [{ payment_id, method, amount: link.amount, status: 'captured' }],
    });
    emit(payment_id, 'payment_link.paid', { payment_link: link, payment: books.payments.get(payment_id) });
    return payment;
  };

  return Object.assign(books, {
    authorization: `Basic ${btoa(`${key_id}:${key_secret}`)}`,
    route,
    pay,
    visit,
    /** The settings that connect a tenant, with `prefix` in front of each. */
    env: (prefix = '') =>
      prefixed(prefix, {
        RAZORPAY_KEY_ID: key_id,
        RAZORPAY_KEY_SECRET: key_secret,
        RAZORPAY_API_URL: url,
        RAZORPAY_WEBHOOK_SECRET: books.webhook_secret,
        PAYMENT_TIMEOUT: timeout,
      }),
    /** `how` is `inquiry`, `open`, `won` or `lost`. */
    dispute({ provider_ref: payment_id }, how) {
      const payment = books.payments.get(payment_id);
      const [phase, status] = how === 'inquiry' ? ['retrieval', 'open'] : ['chargeback', how];
      const { amount, currency } = payment;
      const dispute = { id: `disp_${payment_id}`, entity: 'dispute', payment_id, amount, currency, phase, status };
      emit(payment_id, `payment.dispute.${status === 'open' ? 'created' : status}`, { payment, dispute });
    },
    refundInDashboard: ({ provider_ref }, amount) => refund(provider_ref, { amount })[1],
    /** `how` is `settled` or `failed`. */
    finish(made, how) {
      made.status = how === 'failed' ? 'failed' : 'processed';
      emitRefund(`refund.${made.status}`, made);
    },
  });
}

/**
 * Razorpay's refunds, payment links and events, for any number of accounts: `(await useRazorpay()).open()`. An account's
 * controls are those of `openBooks` and `openAccount`. Outside a test, pass `atEnd`, as for `serve`.
 */
export async function useRazorpay({ atEnd } = {}) {
  const accounts = new Map();
  const url = await serve((request, body) => {
    const account = accounts.get(request.headers.authorization);
    if (!account) return error('The api key provided is invalid', 401);
    const { pathname, searchParams } = new URL(request.url, url);
    const params = body.length > 0 ? JSON.parse(body.toString()) : Object.fromEntries(searchParams);
    const [name, about, act] = account.route(request.method, pathname, params) ?? [];
    if (!act) return error('The requested URL was not found on the server.');
    const key = request.headers['x-refund-idempotency'];
    if (key && !/^[\w-]{10,}$/.test(key)) return error('The idempotency key is not valid');
    return account.answer(request, { name, about, act, params, key });
  }, atEnd);

  function open(options) {
    const account = openAccount(url, options);
    accounts.set(account.authorization, account);
    return account;
  }
  return { url, open };
}
