import type { Address } from '../../../../../policy/contracts/common.ts';
import { MOST_CHOICES } from '../../../../../policy/conversations/choices.ts';
import { calledFaulty, calledKept, mentionsDefect } from '../../../../../policy/conversations/language/index.ts';
import { isReasonUnclear } from '../../../../../policy/conversations/language/statements.ts';
import { goodsInWords } from '../../../../../policy/messages/goods.ts';
import type { ProductShown } from '../tools/find-products.ts';
import type { OrderShown } from '../tools/get-order.ts';
import { oneOrder } from './orders.ts';
import { A_PERSON, Question } from './questions.ts';
import {
  addressIn,
  candidate,
  clausesOf,
  countIn,
  featuresOf,
  hasTerm,
  meansAll,
  type Named,
  namedIn,
  nameOf,
  orderIdIn,
  possiblyIn,
  saysUsed,
  withoutTerm,
  withSizeLetters,
} from './reading.ts';
import { type Call, call, cannotHelp, outputOf, Refused, type Script, type Situation } from './script.ts';

// Requests that end in a proposal. The customer confirms its exact terms, so a wrong guess here costs only a "no".

type Item = Named & { qty: number };

const PROPOSED = 'I can do that for you.';

const ADDS = /\b(?:also|as well)\b|\btoo[.!]*$/i;
const WHOLE_ORDER = /\b(?:return|refund|send back) (?:my |the |this )?order\b/i;

function* propose(policy_query: string, writes: Call[]): Script {
  const outcomes = yield [{ name: 'search_policy', input: { query: policy_query } }, ...writes];
  const errors = outcomes.flatMap((outcome) => ('error' in outcome ? [outcome] : []));
  // The rest of these say that the same write is already proposed, or its label already issued.
  const refusal = errors.find(({ error }) => !['no_consent', 'same_turn', 'already_issued'].includes(error));
  if (refusal) throw new Refused(refusal);
  return PROPOSED;
}

/** One entry for each SKU, with the units that are left. This conversation's own proposal does not use them up. */
function returnable({ order_id, lines }: OrderShown, { open_proposal }: Situation): Item[] {
  const proposed = open_proposal.flatMap(({ tool, input }) => {
    const about = input as { order_id?: string; items?: Item[] };
    return tool !== 'create_return_label' && about.order_id === order_id ? (about.items ?? []) : [];
  });
  const bySku = new Map<string, Item>();
  for (const line of lines) {
    const earlier = bySku.get(line.sku)?.qty ?? proposed.find(({ sku }) => sku === line.sku)?.qty ?? 0;
    bySku.set(line.sku, { ...line, qty: earlier + line.returnable_qty });
  }
  return [...bySku.values()];
}

function itemsMeant(situation: Situation, order: OrderShown, request = situation.request): Item[] {
  const all = returnable(order, situation);
  const kept = calledKept(situation.request, all.map(candidate));
  const left = all.filter(({ sku, qty }) => qty > 0 && !kept.includes(sku));
  const texts = request.map((text) => withoutTerm(text, order.order_id));
  const [named, earlier = []] = texts
    .map((text) => namedIn(text, all).filter((sku) => !kept.includes(sku)))
    .filter((found) => found.length > 0);
  const skus = named && ADDS.test(situation.text) ? [...named, ...earlier] : named;
  // "Order 12 is broken" does not say that all of it is.
  if (!skus && left.length > 0 && texts.some((text) => WHOLE_ORDER.test(text)) && !texts.some(mentionsDefect))
    return left;
  const items = skus ? left.filter(({ sku }) => skus.includes(sku)) : left;
  if (items.length === 0) throw new Refused({ error: 'not_returnable', message: 'Nothing is left to return.' });
  if (!skus && items.length > 1) {
    if (texts.some(meansAll)) return items;
    throw new Question('Which items do you mean? You can name several.', [
      ...items.slice(0, MOST_CHOICES - 1).map(nameOf),
      'All of them',
    ]);
  }
  return items.map((item) => {
    const about =
      items.length === 1 ? texts : texts.flatMap(clausesOf).filter((part) => namedIn(part, all)[0] === item.sku);
    const bare = about.map((text) =>
      [item.sku, item.name, ...featuresOf(item).filter((f) => f.length > 1)].reduce(withoutTerm, text),
    );
    const [count] = bare.flatMap((text) => countIn(text) ?? (meansAll(text) ? item.qty : []));
    const counts = Array.from(
      { length: Number.isInteger(item.qty) && item.qty <= MOST_CHOICES ? item.qty : 0 },
      (_, at) => `${at + 1} × ${nameOf(item)}`,
    );
    if (count === undefined && item.qty > 1 && !about.some((text) => isPlural(text, item)))
      throw new Question(`How many of the ${item.qty} × ${item.name} do you mean?`, counts);
    if (count !== undefined && count > item.qty && item.qty > 1)
      throw new Question(`That order has ${item.qty} × ${item.name} left. How many do you mean?`, counts);
    return { ...item, qty: Math.min(count ?? item.qty, item.qty) };
  });
}

const isPlural = (text: string, { name }: Named) =>
  /\b(?:them|these|those|(?:my|the|this) order)\b/i.test(text) ||
  name.split(' ').some((word) => hasTerm(text, `${word.replace(/s$/, '')}s`) || hasTerm(text, `${word}es`));

const plain = (items: Item[]) => items.map(({ sku, qty }) => ({ sku, qty }));

function termsOf({ request }: Situation, items: Item[], reason: 'defective' | 'changed_mind') {
  return { items: plain(items), reason, condition: request.some(saysUsed) ? 'worn' : 'unworn' };
}

const queryFor = (defect: boolean) => (defect ? 'defective item' : 'change of mind, window');
const isDelivered = ({ status }: OrderShown) => status === 'delivered';
const isUnshipped = ({ status }: OrderShown) => status === 'placed';

export function* takeReturn(situation: Situation): Script {
  const { request } = situation;
  const order = yield* oneOrder(situation, isDelivered);
  if (isUnshipped(order)) return yield* cancel(situation, order);
  const items = itemsMeant(situation, order);
  requireReason(request, order);
  const faulty = calledFaulty(request, order.lines.map(candidate));
  const defective = items.filter(({ sku }) => faulty.includes(sku));
  const groups = [
    termsOf(situation, defective, 'defective'),
    termsOf(
      situation,
      items.filter((item) => !defective.includes(item)),
      'changed_mind',
    ),
  ].filter((group) => group.items.length > 0);

  const resolution = request.some((text) => /\b(?:store|shop) credit\b/i.test(text)) ? 'store_credit' : 'refund';
  const { order_id } = order;
  return yield* propose(queryFor(defective.length > 0), [
    ...groups.map((terms) => ({ name: 'prepare_refund', input: { order_id, ...terms, resolution } })),
    ...groups.map((terms) => ({ name: 'create_return_label', input: { order_id, ...terms } })),
  ]);
}

const WANTED = /\s(?:for|to|into|with|instead of)\s(?!(?:exchange|swap|change|replace|return|order)\b)/i;

export function* takeExchange(situation: Situation): Script {
  const { request } = situation;
  const order = yield* oneOrder(situation, (one) => isDelivered(one) || isUnshipped(one));
  const { order_id } = order;
  // "The blue one for a red one" must not read as both coming back.
  const given_up = request.map((text) => text.split(WANTED)[0] ?? text);
  const items = itemsMeant(
    situation,
    order,
    given_up.some((text) => namedIn(text, order.lines).length > 0) ? given_up : request,
  );
  const outcomes = yield items.map(({ sku }) => ({ name: 'find_products', input: { variants_of: sku } }));
  const families = outcomes.map((outcome) => outputOf<{ products: ProductShown[] }>(outcome).products);
  const texts = request.map((text) => withSizeLetters(withoutTerm(text, order_id)));
  const wanted = items.map((item, index) => variantMeant(texts, item, families[index] ?? []));

  const defect = request.some(mentionsDefect);
  const terms = termsOf(situation, items, defect ? 'defective' : 'changed_mind');
  const label = { name: 'create_return_label', input: { order_id, ...terms } };
  const again =
    defect || request.some((text) => /\b(?:lost|missing|never (?:arrived|came)|again|re-?(?:ship|send))\b/i.test(text));
  if (again && wanted.every((variants) => variants.length === 0)) {
    // The label waits for the reship's answer, so that it is not proposed alone when there is no stock.
    yield* propose(queryFor(true), [{ name: 'reship_order', input: { order_id, items: terms.items } }]);
    if (isDelivered(order)) yield [label];
    return PROPOSED;
  }

  const swaps = [];
  for (const [index, item] of items.entries()) {
    const others = families[index]?.filter(({ sku }) => sku !== item.sku) ?? [];
    const named = wanted[index]?.length ? wanted[index] : yield* otherProduct(texts, item);
    const [only, another] = named;
    if (!only && others.length === 0 && request.length > 1)
      throw cannotHelp('I could not find what you would like instead.');
    if (!only || another)
      throw new Question(`What would you like instead of the ${item.name}?`, (only ? named : others).map(nameOf));
    swaps.push({ sku: item.sku, qty: item.qty, new_sku: only.sku });
  }
  if (isUnshipped(order))
    return yield* propose('changing an order', [{ name: 'change_order_items', input: { order_id, items: swaps } }]);
  yield* propose('exchanges', [{ name: 'exchange_items', input: { order_id, ...terms, items: swaps } }]);
  yield [label];
  return PROPOSED;
}

/** The variants with most of the new features asked for and, among those, the fewest other changes. */
function variantMeant(texts: string[], item: Item, family: ProductShown[]): Named[] {
  const own = featuresOf(item);
  const others = family.filter(({ sku }) => sku !== item.sku);
  for (const text of texts) {
    const scoreOf = (variant: Named) => {
      if (hasTerm(text, variant.sku)) return Infinity;
      const words = variant.name.split(/[\s,()]+/).filter((word) => word && !hasTerm(item.name, word));
      const differences = [...new Set([...featuresOf(variant).filter((feature) => !own.includes(feature)), ...words])];
      const asked = differences.filter((feature) => hasTerm(text, feature)).length;
      return asked === 0 ? 0 : asked * 100 - differences.length;
    };
    const best = Math.max(0, ...others.map(scoreOf));
    if (best > 0) return others.filter((variant) => scoreOf(variant) === best);
  }
  return [];
}

function* otherProduct([text = '', ...earlier]: string[], item: Item): Script<Named[]> {
  const query = text
    .split(WANTED)
    .slice(earlier.length > 0 ? 0 : 1)
    .join(' ')
    .trim();
  if (!query) return [];
  const { products } = yield* call<{ products: ProductShown[] }>('find_products', { query });
  const others = products.filter(({ sku }) => sku !== item.sku);
  const skus = namedIn(query, products);
  return skus.length > 0 ? others.filter(({ sku }) => skus.includes(sku)) : possiblyIn(query, others);
}

/** A fault and a change of mind have different terms, so words about the goods that say neither get a question. */
function requireReason(request: string[], { lines }: OrderShown): void {
  if (isReasonUnclear(request, lines.map(candidate)))
    throw new Question('Why is it coming back?', ['It is faulty or damaged', 'I changed my mind']);
}

function* cancel({ request }: Situation, { order_id, lines }: OrderShown): Script {
  const about = request.find((text) => meansAll(text) || namedIn(text, lines).length > 0) ?? '';
  const kept = calledKept([about], lines.map(candidate));
  const named = namedIn(about, lines);
  const says_whole = meansAll(about) || (/\border\b/i.test(about) && !/\b(?:just|only|from|of|remove)\b/i.test(about));
  const count = countIn([order_id, ...lines.map(({ name }) => name)].reduce(withoutTerm, about)) ?? Infinity;
  const is_part =
    kept.length > 0 ||
    (named.length > 0 && !says_whole && lines.some(({ sku, qty }) => !named.includes(sku) || qty > count));
  if (is_part)
    throw new Question(
      `I can cancel only a whole order, and ${order_id} has ${goodsInWords(lines)}. What would you like?`,
      ['Cancel the whole order', A_PERSON],
    );
  return yield* propose('cancelling', [{ name: 'cancel_order', input: { order_id } }]);
}

export function* takeCancellation(situation: Situation): Script {
  const order = yield* oneOrder(situation, isUnshipped);
  return order.status === 'cancelled'
    ? `Order ${order.order_id} is already cancelled.`
    : yield* cancel(situation, order);
}

export function* takeAddress(situation: Situation): Script {
  const { request } = situation;
  const says = (pattern: RegExp) => request.some((text) => pattern.test(text));
  const on_file = says(/\b(?:account|profile|on file|default|saved|moved)\b/i);
  const of_order = says(/\b(?:order|package|parcel|shipment)\b/i) || request.some(orderIdIn);
  const [given] = request.flatMap((text) => addressIn(text) ?? []);
  if (!given) throw new Question('What is the new address? Please write it like this: 12 Elm St, Boston, MA 02118.');

  const [profile, listing] = yield [
    { name: 'get_customer', input: {} },
    { name: 'get_order', input: {} },
  ];
  const { orders } = outputOf<{ orders: OrderShown[] }>(listing);
  const known = [outputOf<{ address?: Address }>(profile).address, ...orders.map((order) => order.shipping_address)];
  const country =
    given.country ?? known.find(Boolean)?.country ?? (/^[A-Z]{2}$/.test(given.region ?? '') ? 'US' : null);
  if (!country) throw new Question('Could you give the address again, with its country at the end?');

  const address = { ...given, country };
  const unshipped = orders.filter(isUnshipped);
  const readdress = ({ order_id }: OrderShown) => ({ name: 'change_order_address', input: { order_id, address } });
  const account = { name: 'change_customer_address', input: { address } };
  if (says(/\bopen orders\b/i)) return yield* propose('changing the address', [...unshipped.map(readdress), account]);
  if (on_file && !of_order && unshipped.length > 0 && !says(/\bonly\b/i)) {
    const waiting = unshipped.map(({ order_id }) => order_id).join(' and ');
    throw new Question(`${waiting} has yet to ship, to the old address. What should get the new one?`, [
      'My account and my open orders',
      'Only my account',
    ]);
  }
  // The street may share a word with a product.
  const about = { ...situation, request: request.map((text) => withoutTerm(text, given.line1)) };
  const order = of_order || (!on_file && unshipped.length > 0) ? yield* oneOrder(about, isUnshipped) : null;
  return yield* propose('changing the address', [
    ...(order ? [readdress(order)] : []),
    ...(on_file || !order ? [account] : []),
  ]);
}
