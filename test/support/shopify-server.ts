import { createHmac, randomUUID } from 'node:crypto';
import { scripts, serve } from './loopback.ts';
import { prepare } from './shopify/execute.ts';
import { mutationsOf } from './shopify/mutations.ts';
import { queriesOf } from './shopify/queries.ts';
import { openStore } from './shopify/store.ts';

export { numberOf } from './shopify/lists.ts';

const UNAUTHORISED = [401, { errors: '[API] Invalid API key or access token (unrecognized login or wrong password)' }];

function answer(store, request, fault) {
  const { bucket } = store;
  bucket.points = Math.min(bucket.size, bucket.points + ((Date.now() - bucket.at) / 1000) * bucket.rate);
  bucket.at = Date.now();
  const requestedQueryCost = request.cost();
  const reply = (body, actualQueryCost = null) => {
    const throttleStatus = {
      maximumAvailable: bucket.size,
      currentlyAvailable: Math.floor(bucket.points),
      restoreRate: bucket.rate,
    };
    return [200, { ...body, extensions: { cost: { requestedQueryCost, actualQueryCost, throttleStatus } } }];
  };
  function refusal(code) {
    store.refusals.push(code);
    return reply({ errors: [{ message: code, extensions: { code } }] });
  }
  if (requestedQueryCost > store.most_cost) return refusal('MAX_COST_EXCEEDED');
  if (requestedQueryCost > bucket.points || fault === 'throttled') return refusal('THROTTLED');
  if (fault === 'internal error') return refusal('INTERNAL_SERVER_ERROR');

  const result = request.run({ ...queriesOf(store), ...mutationsOf(store, fault) });
  const cost = request.cost(result.data ?? null);
  bucket.points -= cost;
  return reply(result, cost);
}

/**
 * Shopify's Admin GraphQL API, for any number of stores. With SHOPIFY_SCHEMA set to the path of the API's schema, it
 * also validates every query, its variables and its own answers.
 */
export async function useShopify() {
  const stores = [];
  const url = await serve(async (http, body) => {
    if (http.url === '/admin/oauth/access_token') {
      const form = new URLSearchParams(body.toString());
      const store = stores.find(
        ({ domain, secret }) => domain === form.get('client_id') && secret === form.get('client_secret'),
      );
      if (!store || form.get('grant_type') !== 'client_credentials') return [400, { error: 'invalid_request' }];
      if (store.of_another_organisation)
        return [
          400,
          Buffer.from('<title>400 - Oauth error shop_not_permitted</title>'),
          { 'content-type': 'text/html' },
        ];
      store.tokens.push(randomUUID());
      return [200, { access_token: store.tokens.at(-1), scope: store.scopes.join(), expires_in: 86_399 }];
    }
    if (http.url !== '/admin/api/2026-10/graphql.json') return [404, { errors: 'Not Found' }];
    const store = stores.find(({ tokens }) => tokens.includes(http.headers['x-shopify-access-token']));
    if (!store) return UNAUTHORISED;

    const request = prepare(JSON.parse(body.toString()));
    store.calls.push(request.field);
    const scripted = store.script.next(request.field);
    const fault = typeof scripted === 'function' ? await scripted() : scripted;
    if (fault === 'hang') return undefined;
    if (fault === 'empty') return [200, Buffer.alloc(0)];
    if (fault === '429') return [429, { errors: 'Too Many Requests' }, { 'retry-after': '4.0' }];
    if (/^\d+$/.test(fault))
      return [Number(fault), Buffer.from('<html>Something went wrong</html>'), { 'content-type': 'text/html' }];
    const reply = answer(store, request, fault);
    return fault === 'lose the reply' ? void http.socket.destroy() : reply;
  });

  /** `rate` is points a second. It is far above any plan's unless a test is about throttling. */
  function open(name, { rate = 1_000_000, bucket_size = 2000, most_cost = 1000, timeout = '5s', ...options } = {}) {
    const store = Object.assign(openStore(options), {
      domain: `${name}.myshopify.com`,
      secret: `shpss_${randomUUID()}`,
      bucket: { size: bucket_size, points: bucket_size, rate, at: Date.now() },
      most_cost,
      tokens: [],
      keys: new Map(),
      calls: [],
      refusals: [],
      script: scripts(),
      /**
       * What the next calls of a query or mutation meet: a status, `hang`, `lose the reply`, `empty`, `throttled`,
       * `internal error`, `refuse`, `in progress`, `pending`, `decline`, `fail later`, or a function to run first.
       */
      misbehave: (field, ...faults) => store.script.add(field, ...faults),
      /** The settings that connect a tenant, with `prefix` in front of each. */
      env(prefix = '', more = {}) {
        const variables = {
          STORE: name,
          CLIENT_ID: store.domain,
          CLIENT_SECRET: store.secret,
          API_URL: url,
          TIMEOUT: timeout,
          ...more,
        };
        return Object.fromEntries(Object.entries(variables).map(([key, value]) => [`${prefix}SHOPIFY_${key}`, value]));
      },
      /** Posts a webhook as Shopify does, and returns the status. */
      async deliver(address, topic, payload, { id = randomUUID(), secret = store.secret, domain = store.domain } = {}) {
        const body = JSON.stringify(payload);
        const headers = {
          'content-type': 'application/json',
          'x-shopify-topic': topic,
          'x-shopify-shop-domain': domain,
          'x-shopify-webhook-id': id,
          'x-shopify-hmac-sha256': createHmac('sha256', secret).update(body).digest('base64'),
        };
        return (await fetch(address, { method: 'POST', headers, body })).status;
      },
    });
    stores.push(store);
    return store;
  }
  return { open };
}
