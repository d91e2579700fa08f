import { drawShoePhoto } from '../../clients/cli/demo/photos.ts';
import { replyTo } from '../support/dovecot.ts';
import { eventually } from '../support/eventually.ts';
import { stockProduct, uploadPhotos } from '../support/shoes.ts';
import { pendingApproval } from '../support/shop.ts';
import { allOf } from '../support/webshop.ts';
import { closeReport, customer_id, endChat, HER, hers, note, safetyReportOn, seeThrough } from './marked-life.ts';

// The same customer, at a webshop that has a mailbox and a returns portal.

export const SUPPLIER_SAYS = 'We will look at our glue';

const order = async (shop, fields) => ({ ...(await shop.order({ ...hers, ...fields })), email: HER.email });
const mailTo = (smtp, address, words) => eventually(() => smtp.to(address).findLast(({ text }) => words.test(text)));
const attached = async (filename, angle) => ({ attachments: [{ filename, content: await drawShoePhoto({ angle }) }] });
const mailboxOpen = ({ db, id }) =>
  eventually(() => db('mailboxes').where({ tenant_id: id }).whereNotNull('read_at').first());
const routed = (shop, mail_id) => eventually(() => shop.db('inbox').where({ mail_id, status: 'routed' }).first());

async function approveAll(shop, aCase) {
  let now = await shop.read(aCase);
  while (pendingApproval(now)) now = await shop.decide(now, 'approve', {}, 'admin');
  return now;
}

/** Each returns its cases, closed. */
export const ONLINE_EPISODES = {
  async 'a conversation by email, with a photo'({ shop, dovecot }) {
    await mailboxOpen(shop);
    const { messageId } = await dovecot.deliver(shop.id, {
      from: `${HER.name} <${HER.email}>`,
      messageId: '<zyxia-1@example.com>',
      subject: 'Broken kettle in Zyxburg',
      text: 'Let me talk to a person.\n\nZyxia',
      ...(await attached('zyxia.jpg', 5)),
    });
    return [await endChat(shop, await shop.read({ id: (await routed(shop, messageId)).case_id }))];
  },

  async 'a return in the portal that reports harm, and a photo that she never sends'({ shop, stack }) {
    const sold = await order(shop, { id: 'by-portal' });
    const { aCase } = await shop.returnInPortal(
      sold,
      {},
      { name: HER.name, fault_description: 'It burned my hand, says Zyxia' },
    );
    const headers = { authorization: `Bearer ${await shop.enterPortal(sold)}`, 'content-type': 'image/jpeg' };
    await fetch(`${stack.url}/v1/customer/visit/photos`, {
      method: 'POST',
      headers,
      body: await drawShoePhoto({ angle: 6 }),
    });
    await approveAll(shop, aCase);
    await shop.receive(aCase, allOf(sold), { note });
    return [await seeThrough(shop, aCase), await closeReport(shop, await safetyReportOn(shop, aCase))];
  },

  async 'a gift whose receiver reports harm'({ shop }) {
    const gift = await shop.bringBack(await shop.sell(hers), {
      gift: true,
      resolution: 'store_credit',
      fault_description: 'It made me ill, says the receiver',
      contact: { email: 'receiver@example.com' },
    });
    await approveAll(shop, gift);
    return [
      await seeThrough(shop, gift),
      await closeReport(shop, await safetyReportOn(shop, gift), 'We called the receiver'),
    ];
  },

  async 'a defect whose supplier answers by email'({ shop, smtp, dovecot }) {
    await shop.put('/v1/suppliers/maker', { email: 'claims@maker.example' });
    const sku = await stockProduct(shop, {}, { supplier_id: 'maker' });
    const defect = await shop.bringBack(await shop.sell({ ...hers, lines: [{ sku }] }), {
      reason: 'defect',
      fault_description: 'The sole came off in Zyxburg',
      photo_file_ids: await uploadPhotos(shop, 0, 1, 2),
    });
    const closed = await seeThrough(shop, defect);
    const claim = await approveAll(shop, { id: closed.state.supplier_claim_id });
    await mailboxOpen(shop);
    const answer = replyTo(
      await mailTo(smtp, 'claims@maker.example', /./),
      'claims@maker.example',
      SUPPLIER_SAYS,
      await attached('our-note.jpg', 7),
    );
    await routed(shop, (await dovecot.deliver(shop.id, answer)).messageId);
    await shop.event(claim, 'rejected', { note });
    return [closed, await seeThrough(shop, claim)];
  },

  async 'a recall, which also reaches a stranger whom staff have traced'({ shop }) {
    const sku = await stockProduct(shop, { [shop.location_id]: 1 });
    await shop.sell({ ...hers, lines: [{ sku }] });
    await shop.sell({ id: 'to-a-stranger', customer: null, lines: [{ sku }] });
    const body = { recall_id: 'glass', sku, reason: 'It may hold glass' };
    const recall = await shop.decide(
      await shop.call('supervisor', 'POST', '/v1/recalls?wait=45', body),
      'approve',
      {},
      'admin',
    );
    const { items } = await shop.get(`/v1/recalls/${recall.id}/sales`);
    const { entry_id } = items.find(({ order_id }) => order_id === 'to-a-stranger');
    await shop.event(recall, 'contact', { entry_id, contact: { email: 'traced@example.com' } });
    await approveAll(shop, recall);
    await shop.event(recall, 'pulled', { location_id: shop.location_id, qty: 1 }, 'admin');
    await shop.until(recall, ({ status }) => status === 'closed');
    // It is everybody's, and has no link.
    return [];
  },

  async 'an import in the console, one of whose rows is not used'({ shop }) {
    const rows = [
      'order_id,customer_id,email,sku,qty,unit_price,placed_at,location_id,payment_method',
      `imported-1,${customer_id},${HER.email},TEA,1,2.50,2026-01-31,${shop.location_id},cash`,
      `imported-2,${customer_id},${HER.email},TEA,${HER.name},2.50,2026-01-31,${shop.location_id},cash`,
    ];
    const { id } = await shop.call('admin', 'POST', '/v1/imports?name=orders.csv', rows.join('\n'), 'text/csv');
    await shop.call('admin', 'POST', `/v1/imports/${id}/runs`, { dry_run: false });
    await eventually(
      () => shop.get(`/v1/imports/${id}`),
      ({ report }) => report?.unusable_rows === 1,
    );
    return [];
  },
};
