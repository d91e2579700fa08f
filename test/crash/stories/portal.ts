import { untilAnswered } from '../world/network.ts';
import { GivenUp } from '../world/shops.ts';
import { waitFor } from './wait.ts';

const MOST_VISITS = 3;

/** A shopper's browser. It has an address of its own, or the limit on one visitor would answer. */
function browserAt(run, shop, address) {
  return async (token, path, body, may_refuse = []) => {
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      'x-forwarded-for': address,
    };
    const answer = await untilAnswered(run, async () => {
      const response = await fetch(`${shop.url}/v1/customer${path}`, {
        method: 'POST',
        headers,
        body: JSON.stringify(body),
      });
      return { status: response.status, body: await response.json() };
    });
    if (!answer) throw new GivenUp();
    run.progressed();
    if (answer.status < 300) return answer.body;
    if (may_refuse.includes(answer.status)) return null;
    throw new Error(`POST ${path} gave ${answer.status}: ${JSON.stringify(answer.body)}`);
  };
}

/** Returns the visit's token. A lost answer makes a second code, and a code that never comes a second visit. */
async function enter(run, shop, order, post) {
  const codes = () =>
    [...run.mail.inboxOf(order.email), ...run.phones.receivedBy(order.phone)].flatMap(
      ({ text }) => /your code is (\d{6})/.exec(text)?.[1] ?? [],
    );
  const tried = new Set();
  for (let visit = 1; visit <= MOST_VISITS; visit++) {
    const proof = order.email ?? order.shipping_address.postal_code;
    const { token } = await post('', `/portals/${shop.id}/visits`, { order: order.id, proof });
    const typeNewCode = async () => {
      const code = codes().findLast((each) => !tried.has(each));
      return code && tried.add(code) && post(token, '/visit/code', { code }, [422]);
    };
    if (await waitFor(run, typeNewCode, run.timers.wait_s * visit)) return token;
  }
  return null;
}

/** Announces the order's first line, and posts it. Null if the shopper never got in. */
export async function returnInPortal(run, shop, order, reason, roll) {
  const post = browserAt(run, shop, `203.0.113.${roll.between(1, 254)}`);
  const token = await enter(run, shop, order, post);
  if (!token) return null;

  const [{ line_id, sku }] = order.lines;
  const wish = { method: 'post', items: [{ line_id, sku, qty: 1, reason, condition: 'unworn', resolution: 'refund' }] };
  const quote = await post(token, '/visit/quote', wish);
  order.claimed[sku] = 1;
  const confirm = () =>
    post(token, '/visit/returns?wait=10', { ...wish, quote, request_id: 'first', name: 'Sam Visser' });
  const [page] = await Promise.all([confirm(), roll.chance(0.3) && confirm()]);
  order.quoted_minor = quote.amounts.refund_minor;
  await post(page.token, '/case/events', { event_id: 'sent', type: 'sent', tracking_number: `3S-${order.id}` });

  const [{ id }] = (await shop.call('integration', 'GET', `/v1/cases?order_id=${order.id}`)).items;
  return shop.follow(id);
}
