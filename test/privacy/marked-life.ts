import { hashOf } from '../../activities/files/hashes.ts';
import { PACKED, placeOrder } from '../support/dark-store.ts';
import { unique } from '../support/database.ts';
import { eventually } from '../support/eventually.ts';
import { exchangeOf, stockProduct, uploadPhotos } from '../support/shoes.ts';
import { pendingApproval } from '../support/shop.ts';
import { driveWebshop } from '../support/webshop.ts';
import { openStore as openIssueStore } from '../workflows/issues/store.ts';
import { line, openStore } from '../workflows/sweeps/exports.ts';

// One customer with whom everything goes wrong. All that is theirs, or is said by or about them, has a mark in it.

export const CARD = '0731';
const PHONE = '+919876501928';
export const HER = {
  name: 'Zyxia Quorn',
  email: 'zyxia@example.com',
  phone: PHONE,
  address: { line1: '9 Zyx Road', city: 'Zyxburg', region: 'MA', postal_code: '01970', country: 'US' },
};
/** Shops do use phone numbers as ids. */
export const customer_id = PHONE.slice(1);
/** Each is long or stands alone, so that no random token holds one by chance. */
export const MARKS = new RegExp(
  [
    'zyx(ia|burg|wv)',
    '(?<![\\w-])zyx\\b',
    'quorn',
    '98765 ?01928',
    `(?<![\\w.:-])${CARD}(?![\\w-])`,
    hashOf(PHONE),
    hashOf(HER.email),
  ].join('|'),
  'i',
);

export const note = 'Mrs Quorn was upset';
const card = (amount_minor, more = {}) => [{ method: 'card', amount_minor, card_last_four: CARD, ...more }];
export const hers = {
  customer_id,
  shipping_address: HER.address,
  shipments: [{ carrier: 'DHL', tracking_number: 'ZYX-123', status: 'delivered' }],
};

/** Approves whatever can be, until the case closes. */
export async function seeThrough(shop, aCase) {
  for (;;) {
    const now = await shop.until(aCase, (each) => each.status === 'closed' || pendingApproval(each));
    if (now.status === 'closed') return now;
    const is_hers = now.kind !== 'sweep' && !pendingApproval(now).tried.join().includes('neighbour');
    const decision = pendingApproval(now).subject === 'reading' ? 'reject' : 'approve';
    await shop.decide(now, decision, is_hers ? { note } : {}, 'admin');
  }
}

const chat = (shop, text, fields = { customer_id }) =>
  shop.call('integration', 'POST', '/v1/conversations?wait=45', { conversation_id: unique('zyx'), text, ...fields });

export async function endChat(shop, aCase) {
  await shop.call('specialist', 'POST', `/v1/conversations/${aCase.id}/actions?wait=45`, {
    event_id: unique('event'),
    type: 'close',
  });
  return seeThrough(shop, aCase);
}

export const safetyReportOn = (shop, { id }) =>
  eventually(() =>
    shop.db('cases').where({ kind: 'safety_report' }).whereRaw("request ->> 'source_id' = ?", [id]).first('id'),
  );

export async function closeReport(shop, report, finding = 'We called Mrs Quorn') {
  await shop.event(report, 'dealt_with', { finding, customer_note: finding }, 'admin');
  return seeThrough(shop, report);
}

/** Each returns its cases, closed. */
export const EPISODES = {
  async 'a defect without a receipt, a refund that the bank refuses, and a supplier claim'({ shop, provider }) {
    const sku = await stockProduct(shop, {}, { supplier_id: 'maker' });
    await shop.put('/v1/suppliers/maker', { email: 'claims@example.com' });
    await shop.sell({ ...hers, lines: [{ sku }], payments: card(10_000, provider.card(10_000, 'refuse')) });
    const [receipt, ...photo_file_ids] = await uploadPhotos(shop, 3, 0, 1, 2);
    let aCase = await shop.bringBack(undefined, {
      return_id: unique('zyx'),
      lookup: { email: HER.email, card_last_four: CARD },
      items: [{ sku, qty: 1 }],
      reason: 'defect',
      fault_description: 'The sole came off in Zyxburg',
      photo_file_ids,
      receipt_file_ids: [receipt],
      contact: { name: HER.name, phone: '098765 01928' },
    });
    while (pendingApproval(aCase)) aCase = await shop.decide(aCase, 'approve', { note }, 'admin');
    await shop.until(aCase, ({ attention }) => attention.includes('payment_failed'));
    await shop.event(aCase, 'paid_out', { note });
    const closed = await seeThrough(shop, aCase);
    const claim = await shop.read({ id: closed.state.supplier_claim_id });
    await shop.event(claim, 'rejected', { note });
    return [closed, await seeThrough(shop, claim)];
  },

  async 'an exchange whose difference is paid by card'({ shop }) {
    const order = await shop.sell({ ...hers, payments: card(10_000) });
    const sku = await stockProduct(shop, { [shop.location_id]: 1 }, { price_minor: 12_000 });
    let aCase = await shop.bringBack(order, exchangeOf(order, sku));
    while (pendingApproval(aCase)) aCase = await shop.decide(aCase, 'approve', { note });
    await shop.event(aCase, 'collected', { payment: { method: 'card', card_last_four: CARD } });
    return [await seeThrough(shop, aCase)];
  },

  async 'a change of address'({ shop }) {
    await shop.sell({ ...hers, id: 'on-its-way', status: 'placed', channel: 'online', payments: card(10_000) });
    const moved = await chat(shop, 'I moved. Please change the address on my order on-its-way and my account');
    for (const text of ['44 Zyx Lane, Austin, TX 73301', 'yes']) await shop.event(moved, 'reply', { text });
    return [await endChat(shop, moved)];
  },

  async 'a return label'({ shop }) {
    await shop.sell({ ...hers, id: 'kettle-1', channel: 'online', lines: [{ name: 'Electric kettle' }] });
    const broken = await chat(shop, 'I want to return the kettle of order kettle-1. Regards, Zyxia');
    let agreed = await shop.event(broken, 'reply', { text: 'yes' });
    while (pendingApproval(agreed)) agreed = await shop.decide(agreed, 'approve', { note });
    await shop.event(broken, 'arrived', { note });
    // No text can carry her label, and this shop has neither email nor links.
    await shop.until(broken, ({ attention }) => attention.includes('customer_untold'));
    const { state } = await shop.event(broken, 'told_in_person');
    return [await endChat(shop, broken), await shop.read({ id: state.return_case_ids[0] })];
  },

  async 'a hand-off, and a chat in which she is never verified'({ shop }) {
    const handed = await chat(shop, 'This is Zyxia Quorn, let me talk to a person');
    await shop.call('specialist', 'POST', `/v1/conversations/${handed.id}/actions?wait=45`, {
      event_id: unique('event'),
      type: 'reply',
      text: 'Hello Mrs Quorn',
    });
    const stranger = await chat(shop, 'Where is my order?', {});
    await shop.event(stranger, 'reply', { text: HER.email });
    return [await endChat(shop, handed), await endChat(shop, stranger)];
  },

  async 'a late order'({ shop }) {
    const order = await placeOrder(shop, 60, hers);
    const late = await order.report(PACKED, { rider_note: 'Nobody home at Zyx Road' });
    await shop.event(late, 'reply', { text: 'Ring the bell marked Quorn' });
    await order.report({ ...PACKED, rider_assigned_at: 40, dispatched_at: 41, delivered_at: 55 });
    return [await seeThrough(shop, late)];
  },

  async 'a substitution, whose choice she saves'({ shop, stack }) {
    const [milk] = await shop.shelve([{ price_minor: 9000 }]);
    const asked = await shop.pickFail(await shop.order(milk, hers));
    for (const text of ['Zyxia here, what is this?', '1']) await shop.reply(asked, text);
    await driveWebshop(stack, shop).visitor(asked.customer_url.split('#')[1], 'PUT', '/case/saved-choice', {
      remember: true,
    });
    return [await seeThrough(shop, asked)];
  },

  async 'a safety report from a chat'({ shop }) {
    const said = await chat(shop, 'Your soap gave me a rash in Zyxburg');
    const report = await safetyReportOn(shop, said);
    return [await endChat(shop, said), await closeReport(shop, report)];
  },

  async 'a sweep'({ shop }) {
    return [await seeThrough(shop, await (await openStore(shop)).sweep([line()]))];
  },

  async "complaints in a batch with a neighbour's, and a text that nobody expects"({ shop, stack, twilio }) {
    const store = await openIssueStore(shop);
    const photo_file_ids = await uploadPhotos(shop, 4);
    await store.issue('The milk is missing, Zyxia', hers, { photo_file_ids });
    await store.issue('Not happy at all, says Mrs Quorn', hers);
    await store.issue('The milk is missing, says the neighbour', { customer: { phone: '+919811122233' } });
    const batch = await seeThrough(shop, await store.batch());

    await twilio.write(stack, shop, PHONE, 'Zyxia again, call me');
    const [text] = (
      await eventually(
        () => shop.get('/v1/messages?status=for_staff'),
        ({ items }) => items.length,
      )
    ).items;
    await shop.call('supervisor', 'POST', `/v1/messages/${text.id}/handled`, { text: 'We will, Mrs Quorn' });
    return [batch];
  },
};
