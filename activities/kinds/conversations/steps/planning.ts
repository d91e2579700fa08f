import { z } from 'zod';
import { id, qty } from '../../../../policy/contracts/common.ts';
import type { Order } from '../../../../policy/contracts/retail.ts';
import { orderItems } from '../../../../policy/conversations/contracts.ts';
import { calledFaulty } from '../../../../policy/conversations/language/index.ts';
import { namedLines } from '../../../../policy/conversations/wording.ts';
import type { Ledger } from '../../../../policy/ledger/accounts.ts';
import type { Claim } from '../../../../policy/ledger/claims.ts';
import { lessFee } from '../../../../policy/ledger/parts.ts';
import { everyItem } from '../../../../policy/messages/goods.ts';
import { phrase } from '../../../../policy/messages/render.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import { priceDifference, priceWanted } from '../../../../policy/returns/exchange.ts';
import { priceItems } from '../../../core/ledger/pricing.ts';
import { productsBySku } from '../../../core/retail/products.ts';
import { settleTerms } from '../../returns/commands.ts';
import { wishIn } from '../record/returns.ts';
import { type ConversationScope, saidSince } from '../record/state.ts';
import type { Plan } from '../record/writes.ts';
import { ownLedger } from './own-orders.ts';
import { ToolError } from './tool.ts';

// What several write tools need to work out their plans.

export const reason = z.enum(['defective', 'changed_mind']).default('changed_mind').describe('As the customer gave it');
export const condition = z
  .enum(['unworn', 'worn'])
  .default('unworn')
  .describe('worn, if the customer says they used it');
export const returnInput = z.object({ order_id: id, items: orderItems, reason, condition });

export const swaps = z
  .array(z.object({ sku: id, qty, line_id: id.nullish(), new_sku: id }))
  .min(1)
  .max(50)
  .describe('Every item to swap, in one call');

/** The model can waive a defect's better terms, but only the customer's own words, about these goods, can earn them. */
export async function isDefect(scope: ConversationScope, given: string, order: Order, claim: Claim): Promise<boolean> {
  if (given !== 'defective') return false;
  const said = (await saidSince(scope, scope.memory.request_position))
    .filter(({ direction, position }) => direction === 'in' && position <= scope.memory.heard_position)
    .map(({ text }) => text);
  const goods = new Map(paidLines(order).map(({ sku, name }) => [sku, { id: sku, names: [name, sku] }]));
  const faulty = calledFaulty(said, [...goods.values()]);
  return claim.lines.every(({ sku }) => faulty.includes(sku));
}

export const termsFor = ({ tenant }: ConversationScope, defect: boolean) =>
  tenant.policy.conversations[defect ? 'defective' : 'changed_mind'];

export async function claimOf(
  scope: ConversationScope,
  ledger: Ledger,
  items: z.infer<typeof orderItems>,
  with_shipping: boolean,
): Promise<Claim> {
  const priced = await priceItems(scope.trx, scope.tenant, ledger, items, { with_shipping });
  if ('problem' in priced) throw new ToolError('not_returnable', `${priced.problem.field}: ${priced.problem.cause}`);
  return priced.claim;
}

/** The fee, the bonus and whether the money waits for the parcel, as at any other door. `more` says so to the customer. */
export async function planTerms(
  scope: ConversationScope,
  order: Order,
  plan: Required<Pick<Plan, 'claim' | 'returning' | 'reserves'>>,
) {
  const returning = { order, claim: plan.claim, wish: wishIn(plan), announced_at: scope.now, zone: scope.time_zone };
  const { claim, terms, awaits_goods } = await settleTerms(scope.trx, scope.tenant, returning);
  const more = [
    ...(terms.fee_minor > 0 ? [phrase('propose_fee', { amount: { minor: terms.fee_minor } })] : []),
    ...(terms.bonus_minor > 0 ? [phrase('return_bonus', { amount: { minor: terms.bonus_minor } })] : []),
    ...(terms.keep_item ? [phrase('return_keep_item', {})] : []),
  ];
  return { plan: { ...plan, claim, terms, awaits_parcel: awaits_goods }, more };
}

/** Prices a swap as the till does, and gives the wording's placeholders with it. */
export async function planSwap(
  scope: ConversationScope,
  order_id: string,
  items: z.infer<typeof swaps>,
  fee_minor = 0,
) {
  const { trx, tenant } = scope;
  const ledger = await ownLedger(scope, order_id);
  const claim = await claimOf(scope, ledger, items, false);
  const products = await productsBySku(
    trx,
    tenant.id,
    items.flatMap(({ sku, new_sku }) => [sku, new_sku]),
  );
  for (const { sku, new_sku } of items.filter((item) => item.new_sku !== item.sku)) {
    const wanted = products.get(new_sku);
    if (!wanted) throw new ToolError('unknown_product', `${new_sku} is not in the catalogue.`);
    const is_variant = wanted.style_id != null && wanted.style_id === products.get(sku)?.style_id;
    if (tenant.policy.conversations.variants_only && !is_variant)
      throw new ToolError('not_a_variant', `${new_sku} is not a variant of ${sku}.`);
  }

  const exchanged = items.map((item) => ({ ...item, exchange_sku: item.new_sku }));
  const goods = priceWanted(ledger.order, claim, exchanged, products);
  const difference_minor = priceDifference(goods, lessFee(claim, fee_minor));
  const amount = { minor: Math.abs(difference_minor) };
  const described = goods.map(({ sku, name, qty: count }) => {
    const { size, options } = products.get(sku) ?? {};
    const details = new Set([sku, size, ...Object.values(options ?? {})].filter(Boolean));
    return { name: `${name} (${[...details].join(', ')})`, qty: count };
  });
  const difference = difference_minor > 0 ? 'price_dearer' : 'price_cheaper';
  return {
    order: ledger.order,
    plan: { order_id, claim, reserves: 'exchange' as const, supplies: { goods, difference_minor } },
    params: {
      order: order_id,
      goods: everyItem(namedLines(ledger.order, claim)),
      wanted: everyItem(described),
      difference: [difference_minor === 0 ? phrase('price_even', {}) : phrase(difference, { amount })],
    },
  };
}
