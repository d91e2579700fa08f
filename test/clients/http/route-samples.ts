import sharp from 'sharp';
import { recordDifference } from '../../../activities/core/payments/differences.ts';
import { registerEndpoints } from '../../../activities/core/webhooks/endpoints.ts';
import { unique } from '../../support/database.ts';
import { pendingApproval } from '../../support/shop.ts';
import { DAY, line, openStore } from '../../workflows/sweeps/exports.ts';

// An admin may do everything, so is in no list.
const BUT_FINANCE = ['integration', 'associate', 'supervisor', 'specialist', 'purchasing'];
const EVERYONE = [...BUT_FINANCE, 'finance'];
const FINANCE = ['finance'];
const REPORTS = ['integration', 'supervisor', 'finance'];
const TILL = ['integration', 'associate', 'supervisor'];
const RECALLERS = ['integration', 'supervisor', 'purchasing'];
const INTEGRATION = ['integration'];
const ADMIN_ONLY = [];

// What another tenant gets for the same request: no such record, or an answer from its own records.
const HIDDEN = 404;
const ITS_OWN = 200;
const UNKNOWN_IN_BODY = 422;

/** In every record that `furnish` makes, so that a leak shows. */
export const PRIVATE = 'Private';

const photo = await sharp({ create: { width: 64, height: 64, channels: 3, background: 'grey' } })
  .jpeg()
  .toBuffer();
const contact = { name: 'Ada', email: 'ada@example.com', phone: '06 12345678', language: 'nl' };
const address = { line1: 'Dam 1', city: 'Amsterdam', postal_code: '1012 JS', country: 'NL' };
const lookup = {
  customer_id: 'c1',
  email: 'ada@example.com',
  phone: '0612345678',
  card_last_four: '4242',
  from: '2020-01-01',
};

/** A text that answered nothing. It is stored directly, because no transport runs here. */
async function strayMessage({ db, id: tenant_id }) {
  const [id, now] = [unique('message'), new Date()];
  const from = { channel: 'sms', sender: '+31612345678', sender_key: id };
  await db('inbox').insert({
    id,
    tenant_id,
    ...from,
    text: PRIVATE,
    media_urls: [],
    status: 'for_staff',
    received_at: now,
    due_at: now,
  });
  return id;
}

/** One record of every kind for the samples to name. Each is `own`, unless its id is returned. */
export async function furnish(shop) {
  for (const kind of ['customers', 'locations', 'suppliers']) await shop.put(`/v1/${kind}/own`, { name: PRIVATE });
  await shop.put('/v1/products/own', { name: PRIVATE, price_minor: 1 });
  await shop.put('/v1/stock/own/own', { on_hand: 1 });
  await shop.put('/v1/staff/own', { role: 'associate', name: PRIVATE });
  await shop.put('/v1/staff/leaving', { role: 'associate' });
  await shop.patchPolicy({ name: PRIVATE });
  const order = await shop.sell({ id: 'own', lines: [{ name: PRIVATE, qty: 1000, unit_price_minor: 1000 }] });
  await shop.call('admin', 'POST', '/v1/late-roll-ups', { location_id: 'own', date: '2020-01-01' });
  await shop.call('admin', 'POST', '/v1/issues', { issue_id: 'own', order_id: 'own', customer_text: PRIVATE });
  const credited = await shop.bringBack(order, { resolution: 'store_credit' });
  const waiting = await shop.bringBack(order, { condition: 'worn', photo_file_ids: [await shop.upload(photo)] });
  const posted = await shop.bringBack(order, { method: 'post' });
  await shop.event(posted, 'arrived', { items: [{ sku: 'own', qty: 1 }] });
  const store = await openStore(shop, { name: PRIVATE }, 'own');
  const sweep = await shop.decide(await store.sweep([line({ name: PRIVATE })]));
  // No worker has this endpoint in its settings, so nothing is sent to it.
  await registerEndpoints(shop.db, shop.id, [{ id: 'own', url: 'http://127.0.0.1', event_types: [] }]);
  for (const id of ['leaving', 'left']) await shop.put(`/v1/customers/${id}`, { name: PRIVATE });
  await recordDifference(shop.db, 'own', {
    tenant_id: shop.id,
    provider: 'sandbox',
    kind: 'overpaid',
    currency: 'EUR',
    order_id: 'own',
  });
  await shop.event(credited, 'reply', { text: PRIVATE });
  const account = credited.remedies[0].tenders[0].credit_account_id;
  await shop.call('admin', 'POST', `/v1/credit-accounts/${account}/spend`, { spend_id: 'own', amount_minor: 1 });
  await shop.call('admin', 'POST', '/v1/issues', {
    issue_id: 'harm',
    order_id: 'own',
    customer_text: `${PRIVATE} made me ill`,
  });
  return {
    shop,
    safety_report: (await shop.get('/v1/cases?kind=safety_report')).items[0].id,
    recall: (
      await shop.call('admin', 'POST', '/v1/recalls?wait=45', { recall_id: 'own', sku: 'SKU-1', reason: PRIVATE })
    ).id,
    walk_line: (await shop.get(`/v1/sweeps/${sweep.id}/walk-list`)).lines[0].line,
    label: (await shop.get(`/v1/locations/own/markdowns?on=${DAY}`)).items[0].barcode,
    note: (await shop.get('/v1/credit-notes')).items[0].number,
    task: (await shop.get(`/v1/tasks?case_id=${credited.id}`)).items[0].id,
    goods: (await shop.get('/v1/quarantine')).items[0].id,
    erasure: (await shop.call('admin', 'DELETE', '/v1/customers/left')).id,
    difference: (await shop.get('/v1/payment-differences')).items[0].id,
    delivery: (await shop.call('admin', 'POST', '/v1/webhook-endpoints/own/test')).id,
    import: (
      await shop.call('admin', 'POST', `/v1/imports?name=${PRIVATE}`, `sku,name,price\nown,${PRIVATE},1.00`, 'text/csv')
    ).id,
    test_message: (
      await shop.call('admin', 'POST', '/v1/test-messages', { test_id: 'own', audience: 'staff', channel: 'email' })
    ).id,
    sweep,
    order,
    case: waiting.id,
    conversation: (
      await shop.call('integration', 'POST', '/v1/conversations?wait=45', {
        conversation_id: 'own',
        text: `${PRIVATE}: let me talk to a person`,
      })
    ).id,
    approval: pendingApproval(waiting).id,
    account,
    message: await strayMessage(shop),
    key: (await shop.call('admin', 'POST', '/v1/staff/own/keys')).id,
    file: await shop.upload(photo),
  };
}

/**
 * A good request for every route: the roles that may send it, what another tenant gets, and its path parameters in order
 * (`ids`), `query` and `body`. The tests of access and of bad input walk all of them, and fail if a route is missing.
 */
// oxfmt-ignore
export const SAMPLES = {
  'POST /v1/returns': [TILL, HIDDEN, (it) => ({ body: it.shop.returnBody(it.order, { contact, fault_description: 'None' }) })],
  'POST /v1/returns/quote': [TILL, ITS_OWN, (it) => ({ body: it.shop.returnBody(undefined, { lookup }) })],
  'POST /v1/pick-fails': [['integration', 'supervisor'], HIDDEN, (it) => ({ body: { order_id: 'own', sku: it.order.lines[0].sku, qty: 1, line_id: '1' } })],
  'POST /v1/order-events': [['integration', 'supervisor'], HIDDEN, (it) => ({ body: { event_id: unique('event'), order_id: 'own', placed_at: it.order.placed_at, promised_window: { from: it.order.placed_at, to: it.order.placed_at }, rider_note: 'Left at the gate', packed_weight_g: 900 } })],
  'POST /v1/late-roll-ups': [['integration', 'supervisor'], ITS_OWN, (it) => ({ body: { location_id: it.shop.location_id, date: '2020-01-02' } })],
  'GET /v1/late-roll-ups/{location_id}/{date}': [EVERYONE, HIDDEN, () => ({ ids: ['own', '2020-01-01'] })],
  'POST /v1/sweeps': [['integration', 'supervisor'], UNKNOWN_IN_BODY, (it) => ({ body: { location_id: 'own', sweep_date: DAY, file_id: it.sweep.state.file_id } })],
  'PUT /v1/locations/{id}/batch-export': [['integration', 'supervisor'], HIDDEN, (it) => ({ ids: ['own'], body: { file_id: it.sweep.state.file_id } })],
  'GET /v1/safety-reports/{id}': [BUT_FINANCE, HIDDEN, (it) => ({ ids: [it.safety_report] })],
  'POST /v1/recalls': [RECALLERS, UNKNOWN_IN_BODY, () => ({ body: { recall_id: unique('recall'), sku: 'own', reason: 'Glass', batch_id: 'L1', sold_from: '2020-01-01', sold_to: '2020-01-02' } })],
  'GET /v1/recalls/{id}': [BUT_FINANCE, HIDDEN, (it) => ({ ids: [it.recall] })],
  'GET /v1/recalls/{id}/sales': [RECALLERS, HIDDEN, (it) => ({ ids: [it.recall], query: { told: 'not_yet' } })],
  'GET /v1/recalls/{id}/report/{format}': [RECALLERS, HIDDEN, (it) => ({ ids: [it.recall, 'xlsx'] })],
  'GET /v1/sweeps/{id}/walk-list': [BUT_FINANCE, HIDDEN, (it) => ({ ids: [it.sweep.id] })],
  'POST /v1/sweeps/{id}/ticks': [TILL, HIDDEN, (it) => ({ ids: [it.sweep.id], body: { lines: [it.walk_line], done: true } })],
  'GET /v1/locations/{id}/label-price': [EVERYONE, HIDDEN, (it) => ({ ids: ['own'], query: { code: it.label } })],
  'GET /v1/customers/{id}/substitution-choices': [BUT_FINANCE, ITS_OWN, () => ({ ids: ['own'] })],
  'PUT /v1/customers/{id}/substitution-choices/{sku}': [INTEGRATION, HIDDEN, () => ({ ids: ['own', 'other'], body: { choice: 'substitute', substitute_sku: 'own' } })],
  'DELETE /v1/customers/{id}/substitution-choices/{sku}': [INTEGRATION, ITS_OWN, () => ({ ids: ['own', 'other'] })],
  'GET /v1/sweeps/{id}/plan': [EVERYONE, HIDDEN, (it) => ({ ids: [it.sweep.id] })],
  'GET /v1/sweeps/{id}/labels.zpl': [EVERYONE, HIDDEN, (it) => ({ ids: [it.sweep.id] })],
  'GET /v1/locations/{id}/markdowns': [EVERYONE, HIDDEN, () => ({ ids: ['own'], query: { on: DAY, sku: 'own' } })],
  'GET /v1/cases/{id}/entries': [BUT_FINANCE, HIDDEN, (it) => ({ ids: [it.sweep.id], query: { status: 'applied', cursor: 999_999 } })],
  'POST /v1/issues': [['integration', 'associate', 'specialist'], HIDDEN, (it) => ({ body: { issue_id: unique('issue'), order_id: 'own', customer_text: 'Torn', photo_file_ids: [it.file], channel: 'email', language: 'nl' } })],
  'GET /v1/issues': [BUT_FINANCE, ITS_OWN, () => ({ query: { order_id: 'own', untold: false } })],
  'GET /v1/issues/{id}': [BUT_FINANCE, HIDDEN, () => ({ ids: ['own'] })],
  'PUT /v1/issues/{id}/reading': [['supervisor'], HIDDEN, (it) => ({ ids: ['own'], body: { type: 'DAMAGED', items: [{ sku: it.order.lines[0].sku, qty: 1 }] } })],
  'POST /v1/issue-batches': [['integration', 'supervisor'], ITS_OWN, () => ({ body: { batch_id: unique('batch'), location_id: 'utrecht' } })],
  'GET /v1/issue-reports': [BUT_FINANCE, ITS_OWN, () => ({ query: { location_id: 'own' } })],
  'POST /v1/conversations': [['integration', 'supervisor', 'specialist'], ITS_OWN, () => ({ query: { wait: 30 }, body: { conversation_id: unique('chat'), text: 'Hello', customer_id: 'own', language: 'nl' } })],
  'POST /v1/conversations/{id}/actions': [['supervisor', 'specialist'], HIDDEN, (it) => ({ ids: [it.conversation], query: { wait: 30 }, body: { event_id: unique('event'), type: 'reply', text: 'Hello' } })],
  // Before the erasures, which take the file.
  'POST /v1/imports': [INTEGRATION, ITS_OWN, () => ({ query: { name: 'a.csv' }, body: 'sku,name,price\nA,Tea,1.00', type: 'text/csv' })],
  'GET /v1/imports': [INTEGRATION, ITS_OWN, () => ({})],
  'GET /v1/imports/{id}': [INTEGRATION, HIDDEN, (it) => ({ ids: [it.import] })],
  'PUT /v1/imports/{id}/options': [INTEGRATION, HIDDEN, (it) => ({ ids: [it.import], body: { kind: 'products', column_map: { name: 'name' } } })],
  'GET /v1/imports/{id}/preview': [INTEGRATION, HIDDEN, (it) => ({ ids: [it.import] })],
  'GET /v1/imports/{id}/unused': [INTEGRATION, HIDDEN, (it) => ({ ids: [it.import] })],
  'POST /v1/imports/{id}/runs': [INTEGRATION, HIDDEN, (it) => ({ ids: [it.import], body: { dry_run: true } })],
  'GET /v1/tasks': [BUT_FINANCE, ITS_OWN, () => ({ query: { limit: 5 } })],
  'POST /v1/tasks/{id}/done': [['integration', 'supervisor'], HIDDEN, (it) => ({ ids: [it.task], body: {} })],
  'GET /v1/handoffs': [BUT_FINANCE, ITS_OWN, () => ({ query: { limit: 5 } })],
  'GET /v1/reports/support': [EVERYONE, ITS_OWN, () => ({ query: { from: '2020-01-01', to: '2120-01-01' } })],
  'GET /v1/cases': [BUT_FINANCE, ITS_OWN, () => ({ query: { order_id: 'own', limit: 5, cursor: 999_999 } })],
  'GET /v1/cases/{id}': [BUT_FINANCE, HIDDEN, (it) => ({ ids: [it.case], query: { wait: 0 } })],
  'GET /v1/parcels': [[...TILL, 'specialist'], ITS_OWN, () => ({ query: { code: 'own' } })],
  'GET /v1/quarantine': [EVERYONE, ITS_OWN, () => ({ query: { location_id: 'own' } })],
  'POST /v1/quarantine/{id}/release': [[...TILL, 'specialist'], HIDDEN, (it) => ({ ids: [it.goods], body: { disposition: 'restock' } })],
  'POST /v1/cases/{id}/events': [[...TILL, 'specialist'], HIDDEN, (it) => ({ ids: [it.case], body: { event_id: unique('event'), type: 'contact', contact } })],
  'GET /v1/counts': [EVERYONE, ITS_OWN, () => ({})],
  'GET /v1/changes': [EVERYONE, ITS_OWN, () => ({})],
  'GET /v1/approvals': [BUT_FINANCE, ITS_OWN, (it) => ({ query: { case_id: it.case } })],
  'GET /v1/approvals/{id}/entries': [BUT_FINANCE, HIDDEN, (it) => ({ ids: [it.approval] })],
  'POST /v1/approvals/{id}/decision': [['supervisor'], HIDDEN, (it) => ({ ids: [it.approval], body: { decision: 'approve', note: 'Fine', amount_minor: 1 } })],
  'GET /v1/orders/{id}': [EVERYONE, HIDDEN, () => ({ ids: ['own'] })],
  'PUT /v1/orders/{id}': [INTEGRATION, ITS_OWN, (it) => ({ ids: ['spare'], body: it.shop.orderBody({ shipping_address: address }) })],
  'GET /v1/customers/{id}': [EVERYONE, HIDDEN, () => ({ ids: ['own'] })],
  'PUT /v1/customers/{id}': [INTEGRATION, ITS_OWN, () => ({ ids: ['spare'], body: contact })],
  'DELETE /v1/customers/{id}': [INTEGRATION, HIDDEN, () => ({ ids: ['leaving'] })],
  'GET /v1/customers/{id}/export': [INTEGRATION, HIDDEN, (it) => ({ ids: [it.order.customer_id] })],
  'GET /v1/people': [INTEGRATION, ITS_OWN, () => ({ query: { search: 'own' } })],
  'POST /v1/exports': [INTEGRATION, HIDDEN, (it) => ({ body: { customer_id: it.order.customer_id } })],
  'POST /v1/erasures': [INTEGRATION, HIDDEN, () => ({ body: { customer_id: 'leaving' } })],
  'GET /v1/erasures': [INTEGRATION, ITS_OWN, () => ({ query: { status: 'erased', limit: 5 } })],
  'GET /v1/erasures/{id}': [INTEGRATION, HIDDEN, (it) => ({ ids: [it.erasure] })],
  'DELETE /v1/erasures/{id}': [INTEGRATION, HIDDEN, (it) => ({ ids: [it.erasure] })],
  'GET /v1/products/{id}': [EVERYONE, HIDDEN, () => ({ ids: ['own'] })],
  'PUT /v1/products/{id}': [INTEGRATION, ITS_OWN, () => ({ ids: ['spare'], body: { name: 'Boot', price_minor: 1, size: 42, diet: ['vegan'] } })],
  'GET /v1/locations': [EVERYONE, ITS_OWN, () => ({})],
  'GET /v1/locations/{id}': [EVERYONE, HIDDEN, () => ({ ids: ['own'] })],
  'PUT /v1/locations/{id}': [INTEGRATION, ITS_OWN, () => ({ ids: ['spare'], body: { time_zone: 'UTC', transfer_days_to: { own: 1 } } })],
  'GET /v1/suppliers/{id}': [EVERYONE, HIDDEN, () => ({ ids: ['own'] })],
  'PUT /v1/suppliers/{id}': [INTEGRATION, ITS_OWN, () => ({ ids: ['spare'], body: { claim_terms: { respond_within: '7d' } } })],
  'GET /v1/stock/{sku}': [EVERYONE, ITS_OWN, () => ({ ids: ['own'] })],
  'PUT /v1/stock/{location_id}/{sku}': [INTEGRATION, HIDDEN, () => ({ ids: ['own', 'own'], body: { on_hand: 2 } })],
  'GET /v1/credit-accounts': [TILL, ITS_OWN, (it) => ({ query: { customer_id: it.order.customer_id } })],
  'GET /v1/credit-accounts/{id}': [TILL, HIDDEN, (it) => ({ ids: [it.account] })],
  'POST /v1/credit-accounts/{id}/spend': [TILL, HIDDEN, (it) => ({ ids: [it.account], body: { spend_id: unique('spend'), amount_minor: 1 } })],
  'GET /v1/credit-accounts/{id}/spends': [TILL, HIDDEN, (it) => ({ ids: [it.account], query: { limit: 5 } })],
  'POST /v1/credit-accounts/{id}/spend-reversal': [['integration', 'supervisor'], HIDDEN, (it) => ({ ids: [it.account], body: { spend_id: 'own' } })],
  'GET /v1/refunds': [FINANCE, ITS_OWN, () => ({ query: { from: '2020-01-01', to: '2100-01-01' } })],
  'GET /v1/journal': [FINANCE, ITS_OWN, () => ({ query: { limit: 5, cursor: '1.0' } })],
  'GET /v1/credit-notes': [FINANCE, ITS_OWN, () => ({ query: { order_id: 'own', unknown_rate: true } })],
  'GET /v1/credit-notes/{number}/{format}': [FINANCE, HIDDEN, (it) => ({ ids: [it.note, 'ubl'] })],
  'GET /v1/credit-entries': [FINANCE, ITS_OWN, () => ({ query: { account_number: 1 } })],
  'GET /v1/credit-balances': [FINANCE, ITS_OWN, () => ({ query: { as_of: '2100-01-01' } })],
  'GET /v1/credit-liability': [FINANCE, ITS_OWN, () => ({ query: { as_of: '2100-01-01' } })],
  'GET /v1/write-offs': [FINANCE, ITS_OWN, () => ({ query: { limit: 5 } })],
  'GET /v1/books': [FINANCE, ITS_OWN, () => ({ query: { to: '2100-01-01' } })],
  'GET /v1/books/{name}/{format}': [FINANCE, ITS_OWN, () => ({ ids: ['journal', 'csv'], query: { to: '2100-01-01' } })],
  'POST /v1/reconciliations': [['integration', 'supervisor'], 202, () => ({})],
  'GET /v1/reconciliations': [REPORTS, ITS_OWN, () => ({ query: { limit: 5 } })],
  'GET /v1/payment-differences': [REPORTS, ITS_OWN, () => ({ query: { status: 'open' } })],
  'POST /v1/payment-differences/{id}/resolution': [['supervisor'], HIDDEN, (it) => ({ ids: [it.difference], body: { resolution: 'accepted', note: 'Seen' } })],
  'POST /v1/files': [BUT_FINANCE, ITS_OWN, () => ({ query: { name: 'shoe.jpg' }, body: photo, type: 'image/jpeg' })],
  'GET /v1/files/{id}': [EVERYONE, HIDDEN, (it) => ({ ids: [it.file] })],
  'GET /v1/policy': [EVERYONE, ITS_OWN, () => ({ query: { version: 1 } })],
  'PATCH /v1/policy': [ADMIN_ONLY, ITS_OWN, () => ({ body: { locale: 'nl-NL', returns: { window_days: 31 }, overdue: { after: '5h' } } })],
  'GET /v1/policy/schema': [ADMIN_ONLY, ITS_OWN, () => ({})],
  'GET /v1/policy/versions': [ADMIN_ONLY, ITS_OWN, () => ({ query: { limit: 5, cursor: 9 } })],
  'POST /v1/policy/check': [ADMIN_ONLY, ITS_OWN, () => ({ body: { returns: { window_days: 31 } } })],
  'POST /v1/policy/backtest': [ADMIN_ONLY, ITS_OWN, () => ({ body: { since: '90d', until: '2199-01-01', patch: { returns: { cap_minor: 0 } } } })],
  'POST /v1/rules/try': [ADMIN_ONLY, ITS_OWN, () => ({ body: { rule: 'goodwill_band', facts: { minutes_late: 20, order_value_minor: 1000, stage: 'UNKNOWN' } } })],
  'GET /v1/connectors': [ADMIN_ONLY, ITS_OWN, () => ({})],
  'GET /v1/webhook-event-types': [EVERYONE, ITS_OWN, () => ({})],
  'GET /v1/webhook-endpoints': [ADMIN_ONLY, ITS_OWN, () => ({})],
  'POST /v1/webhook-endpoints/{id}/test': [ADMIN_ONLY, HIDDEN, () => ({ ids: ['own'] })],
  'POST /v1/webhook-endpoints/{id}/resend': [ADMIN_ONLY, HIDDEN, () => ({ ids: ['own'], body: { since: '2020-01-01T00:00:00Z' } })],
  'GET /v1/webhook-deliveries': [ADMIN_ONLY, ITS_OWN, (it) => ({ query: { status: 'queued', endpoint_id: 'own', type: 'case.opened', case_id: it.case } })],
  'GET /v1/webhook-deliveries/{id}': [ADMIN_ONLY, HIDDEN, (it) => ({ ids: [it.delivery] })],
  'POST /v1/webhook-deliveries/{id}/resend': [ADMIN_ONLY, HIDDEN, (it) => ({ ids: [it.delivery] })],
  'GET /v1/sales': [TILL, ITS_OWN, () => ({ query: { number: 'own' } })],
  'GET /v1/products': [EVERYONE, ITS_OWN, () => ({ query: { search: 'own', style_of: 'own' } })],
  'POST /v1/photo-checks': [BUT_FINANCE, 422, (it) => ({ body: { photo_file_ids: [it.file] } })],
  'GET /v1/cases/{id}/request': [BUT_FINANCE, HIDDEN, (it) => ({ ids: [it.case] })],
  'GET /v1/session': [EVERYONE, ITS_OWN, () => ({})],
  'DELETE /v1/session': [EVERYONE, ITS_OWN, () => ({})],
  'POST /v1/staff/{id}/invitation': [ADMIN_ONLY, HIDDEN, () => ({ ids: ['own'] })],
  'DELETE /v1/staff/{id}/sign-in': [ADMIN_ONLY, HIDDEN, () => ({ ids: ['own'] })],
  'POST /v1/staff/{id}/keys': [ADMIN_ONLY, HIDDEN, () => ({ ids: ['own'] })],
  'GET /v1/keys': [ADMIN_ONLY, ITS_OWN, () => ({})],
  'DELETE /v1/keys/{id}': [ADMIN_ONLY, HIDDEN, (it) => ({ ids: [it.key] })],
  'GET /v1/reports': [REPORTS, ITS_OWN, () => ({ query: { from: '2020-01-01', location_id: 'own' } })],
  'GET /v1/reports/{name}/{format}': [REPORTS, ITS_OWN, () => ({ ids: ['money', 'csv'], query: { to: '2100-01-01' } })],
  'GET /v1/messages': [BUT_FINANCE, ITS_OWN, () => ({ query: { limit: 5 } })],
  'GET /v1/messages/{id}': [BUT_FINANCE, HIDDEN, (it) => ({ ids: [it.message] })],
  'POST /v1/messages/{id}/handled': [['integration', 'supervisor', 'specialist'], HIDDEN, (it) => ({ ids: [it.message], body: {} })],
  'DELETE /v1/staff/{id}': [ADMIN_ONLY, HIDDEN, () => ({ ids: ['leaving'] })],
  'GET /v1/customers': [EVERYONE, ITS_OWN, () => ({ query: { search: 'own' } })],
  'GET /v1/orders': [EVERYONE, ITS_OWN, () => ({ query: { search: 'own' } })],
  'GET /v1/suppliers': [EVERYONE, ITS_OWN, () => ({})],
  'GET /v1/approvers': [EVERYONE, ITS_OWN, () => ({ query: { location_id: 'own' } })],
  'GET /v1/names': [EVERYONE, ITS_OWN, () => ({})],
  'GET /v1/getting-started': [ADMIN_ONLY, ITS_OWN, () => ({})],
  'POST /v1/test-messages': [ADMIN_ONLY, ITS_OWN, () => ({ body: { test_id: unique('test'), audience: 'customer', channel: 'email', email: 'ada@example.com' } })],
  'GET /v1/test-messages/{id}': [ADMIN_ONLY, HIDDEN, (it) => ({ ids: [it.test_message] })],
  'GET /v1/printers': [ADMIN_ONLY, ITS_OWN, () => ({})],
  'POST /v1/printers/{id}/test': [ADMIN_ONLY, HIDDEN, () => ({ ids: ['own'] })],
  'GET /v1/demo': [ADMIN_ONLY, ITS_OWN, () => ({})],
  'GET /v1/demo/mailbox': [ADMIN_ONLY, ITS_OWN, () => ({})],
  'GET /v1/staff': [['integration', 'supervisor'], ITS_OWN, () => ({})],
  'PUT /v1/staff/{id}': [ADMIN_ONLY, ITS_OWN, () => ({ ids: ['spare'], body: { role: 'supervisor', location_ids: ['own'], limit_minor: 1 } })],
};

/** Sends a sample's request as `who` of `shop`. */
export function sendSample(shop, who, route, { ids = [], query = {}, body, type }) {
  const [method, template] = route.split(' ');
  const left = [...ids];
  const path = template.replaceAll(/\{\w+\}/g, () => new URLSearchParams({ id: left.shift() }).toString().slice(3));
  return shop.send(who, method, `${path}?${new URLSearchParams(query).toString()}`, body, type);
}
