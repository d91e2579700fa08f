import { drawShoePhoto } from '../../../clients/cli/demo/photos.ts';
import { unique } from '../../support/database.ts';
import { driveWebshop } from '../../support/webshop.ts';

const photo = await drawShoePhoto({ angle: 1, blurred: true });
/** The same bytes would be the same file in every shop. */
let photos_drawn = 1;
const tokenOf = ({ customer_url }) => customer_url.split('#')[1];

export const OPEN_TO_VISITORS = { customer_page: { portal: true, embed_origins: ['https://shop.example'] } };

/** A customer with a token of every kind. All their goods are called `name`, so that a leak shows. */
export async function furnishVisitor(stack, shop, name) {
  const webshop = driveWebshop(stack, shop);
  const [sku, other_sku, category] = [unique('sku'), unique('sku'), unique('category')];
  for (const [each, on_hand, price_minor] of [
    [sku, 0, 1000],
    [other_sku, 100, 900],
  ]) {
    await shop.put(`/v1/products/${each}`, { name, category, price_minor, pack_size: '1 l' });
    await shop.put(`/v1/stock/${shop.location_id}/${each}`, { on_hand });
  }
  const order = await webshop.order({ lines: [{ name, qty: 1000, unit_price_minor: 1000 }] });
  const theirs = (fields) =>
    shop.sell({ customer_id: order.customer_id, lines: [{ sku, name, unit_price_minor: 1000 }], ...fields });

  const picked = await theirs({ channel: 'online', status: 'placed' });
  const asked = await shop.call('integration', 'POST', '/v1/pick-fails?wait=45', { order_id: picked.id, sku, qty: 1 });
  await shop.event(asked, 'reply', { text: 'skip' });
  const refunded = await shop.bringBack(await theirs());
  const defect = await shop.bringBack(await theirs(), { reason: 'defect' });
  const chat = await shop.call('integration', 'POST', '/v1/conversations?wait=45', {
    conversation_id: unique('chat'),
    customer_id: order.customer_id,
    text: `${name}: hello`,
  });

  const visit = await webshop.enterPortal(order);
  const items = [
    {
      line_id: '1',
      sku: order.lines[0].sku,
      qty: 1,
      reason: 'changed_mind',
      condition: 'unworn',
      resolution: 'refund',
    },
  ];
  const wish = { method: 'post', items };
  const { body: quote } = await webshop.visitor(visit, 'POST', '/visit/quote', wish);
  const knock = { order: order.id, proof: order.email };
  const unverified = (await webshop.visitor('', 'POST', `/portals/${shop.id}/visits`, knock)).body.token;
  return {
    shop,
    name,
    knock,
    wish,
    quote,
    code: await webshop.codeTo(order.email),
    note: (await shop.get(`/v1/credit-notes?order_id=${refunded.order_id}`)).items[0].number,
    file: await shop.upload(await drawShoePhoto({ angle: ++photos_drawn })),
    tokens: {
      none: '',
      unverified,
      visit,
      refund_link: tokenOf(refunded),
      defect_link: tokenOf(defect),
      chat_link: tokenOf(chat),
      choice_link: tokenOf(asked),
    },
  };
}

const jpeg = { body: photo, type: 'image/jpeg' };

/**
 * A good request for every route that customers use: the token that it takes, what another tenant's customer gets when
 * they send it with their own token and shop, and the request, as in route-samples.ts. `at` is the shop in the path.
 */
// oxfmt-ignore
export const VISITOR_SAMPLES = {
  'GET /chat/{id}': ['none', 200, (it, at = it.shop) => ({ ids: [at.id] })],
  'GET /returns/{id}': ['none', 200, (it, at = it.shop) => ({ ids: [at.id] })],
  'GET /v1/customer/shops/{id}': ['none', 200, (it, at = it.shop) => ({ ids: [at.id] })],
  'POST /v1/customer/shops/{id}/chats': ['none', 200, (it, at = it.shop) => ({ ids: [at.id], body: { chat_id: 'the same in every shop', text: `Where is order ${it.knock.order}?` } })],
  'GET /v1/customer/portals/{id}': ['none', 200, (it, at = it.shop) => ({ ids: [at.id] })],
  'POST /v1/customer/portals/{id}/visits': ['none', 200, (it, at = it.shop) => ({ ids: [at.id], body: { ...it.knock, language: 'nl' } })],
  'POST /v1/customer/visit/code': ['unverified', 422, (it) => ({ body: { code: it.code } })],
  'GET /v1/customer/visit/order': ['visit', 200, () => ({})],
  'POST /v1/customer/visit/quote': ['visit', 422, (it) => ({ body: it.wish })],
  'POST /v1/customer/visit/photos': ['visit', 200, () => jpeg],
  'POST /v1/customer/visit/photo-checks': ['visit', 422, (it) => ({ body: { photo_file_ids: [it.file] } })],
  'POST /v1/customer/visit/returns': ['visit', 422, (it) => ({ query: { wait: 30 }, body: { ...it.wish, request_id: unique('request'), quote: it.quote, name: 'Ada', fault_description: 'None' } })],
  'GET /v1/customer/case': ['refund_link', 200, () => ({})],
  'GET /v1/customer/case/documents/{id}': ['refund_link', 404, (it) => ({ ids: [it.note] })],
  'POST /v1/customer/case/photos': ['defect_link', 200, () => jpeg],
  'POST /v1/customer/case/events': ['defect_link', 422, (it) => ({ query: { wait: 30 }, body: { event_id: unique('event'), type: 'photos', photo_file_ids: [it.file] } })],
  'POST /v1/customer/case/shown': ['chat_link', 200, () => ({ body: { until: new Date().toISOString() } })],
  'PUT /v1/customer/case/saved-choice': ['choice_link', 200, () => ({ body: { remember: true } })],
};
