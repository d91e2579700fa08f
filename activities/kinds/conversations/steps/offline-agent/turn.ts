import { isFarewell } from '../../../../../policy/conversations/language/farewell.ts';
import { mentionsDefect, readConsent, readIntent } from '../../../../../policy/conversations/language/index.ts';
import { INTENT_WORDS } from '../../../../../policy/conversations/wording.ts';
import type { StockShown } from '../tools/check-inventory.ts';
import type { ProductShown } from '../tools/find-products.ts';
import type { PolicyFound } from '../tools/search-policy.ts';
import { takeAddress, takeCancellation, takeExchange, takeReturn } from './changes.ts';
import { whereAreOrders, whereIsRefund } from './orders.ts';
import { Question, whatIsWanted } from './questions.ts';
import {
  emailIn,
  featuresOf,
  hasTerm,
  namedIn,
  nameOf,
  orderIdIn,
  phoneIn,
  possiblyIn,
  saysWrongCharge,
  saysWrongGoods,
} from './reading.ts';
import { call, cannotHelp, Refused, type Script, type Situation } from './script.ts';

const ASKS_POLICY =
  /\bpolicy\b|\breturn window\b|\bhow (?:long|many days) (?:do|can|have|is)\b|\bwho pays\b|\b(?:do you (?:accept|allow|take|offer)|are) (?:free )?(?:returns|exchanges)\b|\bhow do (?:returns|refunds|exchanges) work\b|\bcan i return (?:an?|any)\b/i;
const ASKS_REFUND_STATUS =
  /\b(?:where|when|status|waiting|n['’]?t (?:got|received|seen)|not (?:got|received|seen))\b[^.?!]*\b(?:my|the) (?:refund|money)\b|\brefund status\b/i;
const NOT_RECEIVED = /\b(?:never|not|n['’]t)(?: \w+)? (?:got|get|received?|arrived?|came|here)\b/i;
const REVISES =
  /\b(?:instead|only|just the|store credit|also|as well|i meant|make (?:it|that))\b|\btoo[.!]*$|^no\W+the\b/i;
const revises = (text: string) => mentionsDefect(text) || (REVISES.test(text) && !/\bkeep|\bonly if\b/i.test(text));
const ASKS_FOR_LABEL =
  /\b(?:where|find|lost|resend|another|copy)\b[^.?!]*\blabel\b|\bmy (?:\w+ )?label\b|\blabel\b[^.?!]*\bagain\b/i;

const WANTS_GOODS =
  /\b(?:replac\w+|re-?(?:ship|send)|(?:send|ship)(?: \w+){0,3} (?:new|another|again)|(?:get|have)(?: \w+){1,3} (?:size|small(?:er)?|medium|larger?|bigger))\b/i;
const WANTS_MONEY = /\b(?:refund|money back|store credit)\b/i;
const NOT_WANTED = /(?:\b(?:not|no|instead of|rather than)|n['’]t (?:want|need)) (?:an? )?(?:refund|replacement)\b/gi;

const CANCELS_RETURN =
  /\b(?:cancel|stop|undo|call off|withdraw)\b(?: \w+){0,2} (?:return|refund|exchange)\b(?<!and (?:\w+ )?refund)|\b(?:return|exchange) cancell?ed/i;
const TIMES_TO_ASK = 2;
const MOST_PRODUCTS = 8;

/** What to say when a tool refuses and nobody needs to take over. */
const ANSWERS_TO: Record<string, string> = {
  order_not_found: 'I cannot find that order on your account. Could you check the number?',
  contact_needed: 'First I need to know that it is you. What is the email address or phone number on your account?',
  not_returnable: 'Those items are already part of a return, so there is nothing left to send back.',
  not_unshipped:
    'That order is no longer waiting to ship, so I cannot cancel or change it. Once you have it, I can look at a return.',
  out_of_stock: 'That is out of stock online, so I cannot send it. Would you like a refund instead?',
};

export function* takeTurn(situation: Situation): Script {
  if (situation.must_hand_off) return yield* handOff(situation);
  try {
    return yield* respond(situation);
  } catch (error) {
    if (!(error instanceof Refused || error instanceof Question)) throw error;
    const reply = error instanceof Question ? error.message : ANSWERS_TO[error.code];
    const asked = situation.replies.slice(0, TIMES_TO_ASK).filter((earlier) => earlier === reply);
    if (reply && asked.length < TIMES_TO_ASK) {
      if (error instanceof Question && error.choices.length > 0)
        yield [{ name: 'offer_choices', input: { choices: error.choices } }];
      return reply;
    }
    if (reply) return yield* handOff(situation, 'I have not been able to work out what you need.');
    const is_for_customer = error instanceof Refused && ['outside_policy', 'cannot_help'].includes(error.code);
    return yield* handOff(situation, is_for_customer ? `I cannot settle this myself. ${error.message}` : undefined);
  }
}

function* respond(situation: Situation): Script {
  const { text, intent, consent, open_proposal, verified } = situation;
  const [first] = open_proposal;
  if (consent === 'yes' && first) {
    const refunding = open_proposal.some(({ tool }) => tool === 'prepare_refund');
    yield [refunding ? { name: 'confirm_refund', input: {} } : { name: first.tool, input: first.input }];
    return 'Thank you.';
  }
  if (consent === 'no' && !revises(text)) return 'All right, I have not done that, and nothing has changed.';
  if (consent === null && isFarewell(text)) {
    yield* call('end_conversation');
    return 'You are welcome.';
  }
  if (consent === null && readConsent(text) === 'yes' && situation.replies[0]?.includes('?') === false)
    return 'Nothing is waiting for a yes, so I have done nothing more. Write again if you need anything else.';
  if (saysWrongCharge(text)) throw cannotHelp('A person needs to look at that charge.');
  if (saysWrongGoods(text)) throw cannotHelp('A person needs to check what was in your parcel.');
  if (consent === null && situation.request.some((said) => ASKS_FOR_LABEL.test(said) || CANCELS_RETURN.test(said)))
    return yield* verified ? findReturns() : verify(situation);
  if (ASKS_POLICY.test(text) && !orderIdIn(text) && !mentionsDefect(text)) return yield* quotePolicy(text);
  const read = readIntent(text);
  const moves_on =
    read.confident && !['other', 'return_or_refund'].includes(read.intent) && situation.request.length === 1;
  if (consent === 'unclear' && !moves_on && !revises(text))
    throw new Question('I need a plain yes or no before I do anything.');

  if (intent === 'stock_check') return yield* checkStock(situation);
  if (intent === 'other' || intent === 'human') return yield* answerOther(text);
  if (!verified) return yield* verify(situation);
  if (['order_status', 'return_or_refund', 'exchange'].includes(intent)) {
    const remedy = remedyWanted(situation);
    if (remedy) return yield* (remedy === 'goods' ? takeExchange : takeReturn)(situation);
  }
  switch (intent) {
    case 'order_status':
      return yield* trackOrders(situation);
    case 'return_or_refund':
      if (ASKS_REFUND_STATUS.test(text) && !mentionsDefect(text)) return yield* whereIsRefund(situation);
      return yield* takeReturn(situation);
    case 'exchange':
      return yield* takeExchange(situation);
    case 'cancel_order':
      return yield* takeCancellation(situation);
    case 'change_address':
      return yield* takeAddress(situation);
  }
}

/** Where the intent does not say: goods again, or their money after all. The newest message that names one decides. */
function remedyWanted({ text, request, replies }: Situation): 'goods' | 'money' | null {
  if (replies[0] === ANSWERS_TO.out_of_stock && readConsent(text) === 'yes') return 'money';
  const said = request.map((message) => message.replaceAll(NOT_WANTED, ' '));
  const latest = said.find((message) => WANTS_GOODS.test(message) || WANTS_MONEY.test(message));
  return latest && !WANTS_MONEY.test(latest) && !/\bwhere\b/i.test(latest) ? 'goods' : null;
}

function* findReturns(): Script {
  const { open_returns } = yield* call<{ open_returns: unknown[] }>('show_returns');
  if (open_returns.length === 0) throw cannotHelp('I can see no open return on your account.');
  return 'Here is what I found.';
}

function* trackOrders(situation: Situation): Script {
  const status = yield* whereAreOrders(situation);
  if (NOT_RECEIVED.test(situation.text) && status.includes(' was delivered')) throw cannotHelp(status);
  return status;
}

function* verify({ text, replies }: Situation): Script {
  const ask = 'If that matches an account, a six-digit code has gone to the contact on file. What is the code?';
  const [email, phone, order_id] = [emailIn(text), phoneIn(text), orderIdIn(text)];
  if (!email && !phone && !order_id && replies[0] === ask && !/again|resend|new code/i.test(text))
    throw new Question(ask);
  yield* call('send_verification_code', email ? { email } : order_id ? { order_id } : { phone });
  return ask;
}

function* quotePolicy(query: string): Script {
  // These words are in every passage, so they would only blur a question that has others.
  const telling = query.replaceAll(/\b(?:policy|returns?|refunds?|items?|tell|about|please|whats)\b/gi, ' ').trim();
  let found = telling ? yield* call<PolicyFound>('search_policy', { query: telling }) : null;
  if (!found?.matched) found = yield* call<PolicyFound>('search_policy', { query: `${query.slice(0, 500)} window` });
  return found.passages
    .slice(0, 2)
    .map((passage) => passage.text)
    .join('\n');
}

function* answerOther(text: string): Script {
  if (text.includes('?') && text.split(' ').length > 3) {
    const { matched, passages } = yield* call<PolicyFound>('search_policy', { query: text });
    const onTopic = passages.find(({ heading }) =>
      heading.split(' ').some((word) => word.length > 4 && word !== 'order' && hasTerm(text, word)),
    );
    const answer = passages[0]?.is_help ? passages[0] : onTopic;
    if (matched && answer) return answer.text;
  }
  throw whatIsWanted();
}

function* checkStock({ request }: Situation): Script {
  const query = request.slice(0, 2).join(' ').slice(0, 1000);
  const { products } = yield* call<{ products: ProductShown[] }>('find_products', { query });
  const skus = namedIn(query, products);
  const possible = skus.length > 0 ? products.filter(({ sku }) => skus.includes(sku)) : possiblyIn(query, products);
  const fit = (product: ProductShown) => featuresOf(product).filter((feature) => hasTerm(query, feature)).length;
  const best = skus.length > 0 ? 0 : Math.max(...possible.map(fit));
  const meant = possible.filter((product) => fit(product) >= best).slice(0, MOST_PRODUCTS);
  if (meant.length === 0) return yield* checkUncatalogued(query);

  const { stock } = yield* call<{ stock: StockShown[] }>('check_inventory', { skus: meant.map(({ sku }) => sku) });
  const names = new Map(meant.map((product) => [product.sku, nameOf(product)]));
  return stock.map((level) => stockInWords(names.get(level.sku) ?? level.sku, level)).join('\n');
}

/** Stock can be put for a SKU that the catalogue does not have. */
function* checkUncatalogued(query: string): Script {
  const skus = query.match(/\b[A-Z0-9]\w*(?:-\w+)+|\b[A-Z]+\d\w*/g)?.slice(0, MOST_PRODUCTS);
  const { stock } = skus ? yield* call<{ stock: StockShown[] }>('check_inventory', { skus }) : { stock: [] };
  const known = stock.filter(({ online, in_store }) => online + in_store > 0);
  if (known.length === 0) throw new Question('Which product do you mean? Please give its name or SKU.');
  return known.map((level) => stockInWords(level.sku, level)).join('\n');
}

function stockInWords(name: string, { online, in_store, stores }: StockShown): string {
  const where = stores.slice(0, MOST_PRODUCTS).map((store) => `${store.name}: ${store.available}`);
  return `${name}: ${online} available online, ${in_store} in store${where.length > 0 ? ` (${where.join(', ')})` : ''}.`;
}

/** Gathers what it can for the packet. Where a tool fails, code hands off with a packet of its own. */
export function* handOff(situation: Situation, why?: string): Script {
  const { verified, angry, intent } = situation;
  let status = '';
  try {
    if (verified && angry) status = yield* whereAreOrders(situation);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
  }
  const reply = why ?? (status || 'A specialist is best placed to help with this.');
  const query = why?.includes(' days') ? 'return window' : 'help from a specialist';
  const [found] = yield [{ name: 'search_policy', input: { query } }];
  if (!found || 'error' in found) return reply;

  const topic =
    intent === 'other'
      ? 'The last message asks for nothing that the agent knows'
      : `The customer ${INTENT_WORDS[intent]}`;
  const input = {
    transcript: `${topic}${angry ? ', and the customer is upset' : ''}.`,
    facts: [status, why ?? ''].map((fact) => fact.slice(0, 900)),
    policy_citations: (found.output as PolicyFound).passages.map(({ citation }) => citation),
    recommendation: angry
      ? 'Apologise, and settle the complaint from the facts in this packet.'
      : why
        ? 'Review the request against the cited policy, and decide whether to make an exception.'
        : 'Pick up from the last message.',
  };
  yield [{ name: 'handoff_to_human', input }];
  return reply;
}
