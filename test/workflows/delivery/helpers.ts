import { recordEvent } from '../../../activities/core/cases/events.ts';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { unique } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';
import { newPhone } from '../../support/twilio-server.ts';

export const newContact = (fields = {}) => ({ phone: newPhone(), email: `${unique('buyer')}@example.com`, ...fields });

/** A return within the cap, which has one message to send. */
export const refund = async (shop, customer) => shop.bringBack(await shop.sell({ customer }));

/** A return that waits for a supervisor, and has said so to its customer. */
export const openReturn = async (shop, customer) =>
  shop.bringBack(await shop.sell({ customer, lines: [{ unit_price_minor: 90_000 }] }));

/** An exchange for a pair that is nowhere in stock, so its customer is asked: store credit or a refund? */
export async function soldOutExchange(shop, customer) {
  const exchange_sku = unique('SKU');
  await shop.put(`/v1/products/${exchange_sku}`, { name: 'Runner 43', price_minor: 10_000 });
  const items = [{ sku: 'SKU-1', qty: 1, exchange_sku }];
  return shop.bringBack(await shop.sell({ customer }), { reason: 'wrong_size', resolution: 'exchange', items });
}

/** Does to a case what a workflow's step would, and returns the case once it is at rest. */
export async function step(stack, shop, aCase, work) {
  const recorded = await withCase(stack.db, aCase.id, async (scope) => ({
    notice: await recordEvent(scope, { key: unique('step'), type: 'resume' }, () => work(scope)),
    case: scope.case,
  }));
  stack.services.signal(recorded);
  return shop.read(aCase);
}

export const attemptsOf = async (stack, { id }) =>
  (await stack.db('message_attempts').where({ message_id: id }).orderBy('number')).map(({ channel, status, code }) =>
    [channel, status, code].filter(Boolean).join(' '),
  );

export const atLeast = (count, read) => eventually(read, (found) => found.length >= count);

export const closed = (shop, aCase) => shop.until(aCase, ({ status }) => status === 'closed');
