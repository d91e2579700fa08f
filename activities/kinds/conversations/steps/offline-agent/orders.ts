import { goodsInWords } from '../../../../../policy/messages/goods.ts';
import { isOnItsWay } from '../../../../../policy/orders/delivery.ts';
import type { OrderShown } from '../tools/get-order.ts';
import { Question } from './questions.ts';
import { hasTerm, namedIn, orderIdIn, possiblyIn } from './reading.ts';
import { call, cannotHelp, outputOf, type Script, type Situation } from './script.ts';

const MOST_LISTED = 5;

const namesOrder = (text: string, { order_id }: OrderShown) => {
  const id = order_id.replace(/^#/, '');
  // A short number may as well be a quantity.
  return /^\d{1,3}$/.test(id) ? new RegExp(`(?:order |#|^)${id}\\b`, 'i').test(text) : hasTerm(text, id);
};

/** The orders that the customer may mean: the one they name, those with goods they name, or all that fit. */
function* ordersMeant({ request, history }: Situation, fits: (order: OrderShown) => boolean): Script<OrderShown[]> {
  const { orders } = yield* call<{ orders: OrderShown[] }>('get_order');
  const lines = orders.flatMap((order) => order.lines);
  const fitting = (some: OrderShown[]) => (some.some(fits) ? some.filter(fits) : some);

  for (const text of request) {
    const named = orders.filter((order) => namesOrder(text, order));
    if (named.length > 0) return named;
    const order_id = orderIdIn(text);
    if (order_id) return (yield* call<{ orders: OrderShown[] }>('get_order', { order_id })).orders;
    if (/\b(?:latest|last|newest|most recent) (?:one|order)\b/i.test(text)) return orders.slice(0, 1);

    const plain = namedIn(text, lines);
    const skus = plain.length > 0 ? plain : possiblyIn(text, lines).map(({ sku }) => sku);
    const holding = orders.filter((order) => order.lines.some(({ sku }) => skus.includes(sku)));
    const chosen = holding.filter((order) => request.some((said) => namesOrder(said, order)));
    if (skus.length > 0) return chosen.length > 0 ? chosen : fitting(holding);
  }
  if (orders.length === 0) throw cannotHelp('I can find no orders on your account.');
  const earlier = history.flatMap((text) => orders.filter((order) => fits(order) && namesOrder(text, order)));
  return earlier.length > 0 ? earlier.slice(0, 1) : fitting(orders);
}

export function* oneOrder(situation: Situation, fits: (order: OrderShown) => boolean): Script<OrderShown> {
  const orders = yield* ordersMeant(situation, fits);
  const [first, second] = orders;
  if (first && !second) return first;
  throw new Question(
    'Which order do you mean?',
    orders.map(({ order_id, lines }) => `Order ${order_id} — ${goodsInWords(lines)}`),
  );
}

export function* whereAreOrders(situation: Situation): Script {
  const meant = yield* ordersMeant(situation, isOnItsWay);
  const orders = meant.slice(0, meant.some(isOnItsWay) ? MOST_LISTED : 1);
  const outcomes = yield orders.map(({ order_id }) => ({ name: 'track_shipment', input: { order_id } }));
  return outcomes.map((outcome) => outputOf<{ in_words: string }>(outcome).in_words).join('\n');
}

export function* whereIsRefund(situation: Situation): Script {
  const hasRefund = ({ refunded, in_open_returns }: OrderShown) => Boolean(refunded ?? in_open_returns);
  const orders = (yield* ordersMeant(situation, hasRefund)).filter(hasRefund).slice(0, MOST_LISTED);
  if (orders.length === 0) throw cannotHelp('I can see no refund on your order yet.');
  return orders
    .flatMap(({ order_id, refunded, in_open_returns }) => [
      refunded && `We have refunded ${refunded} on order ${order_id}.`,
      in_open_returns && `${in_open_returns} on order ${order_id} is reserved for you and not paid yet.`,
    ])
    .filter(Boolean)
    .join(' ');
}
