import type { Order } from '../../../../../policy/contracts/retail.ts';
import type { Label } from '../../../../../policy/conversations/contracts.ts';
import { everyItem, namedLines } from '../../../../../policy/conversations/wording.ts';
import { drawnFrom, type Ledger } from '../../../../../policy/ledger/accounts.ts';
import { drawsOf } from '../../../../../policy/ledger/claims.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import { localDate } from '../../../../../policy/time.ts';
import { remediesOfCase } from '../../../../core/ledger/remedies.ts';
import { findCustomer } from '../../../../core/retail/customers.ts';
import { findLocation } from '../../../../core/retail/locations.ts';
import { hashOf } from '../../../../files/hashes.ts';
import { stateOf, type ConversationScope } from '../../record/state.ts';
import { writesOf } from '../../record/writes.ts';
import { itemsOf, obtainLabel, type Parcel } from '../labels.ts';
import { ownLedger } from '../own-orders.ts';
import { claimOf, isDefect, returnInput, termsFor } from '../planning.ts';
import { ToolError, writeTool } from '../tool.ts';

/** Goods that this conversation is refunding or replacing still need their label. */
async function withoutOwnRemedies({ trx, case: { id } }: ConversationScope, ledger: Ledger): Promise<Ledger> {
  const drawn = new Map(ledger.drawn);
  for (const { order_id, status, claim } of await remediesOfCase(trx, id)) {
    if (order_id !== ledger.order.id || status === 'released') continue;
    for (const [name, amount] of drawsOf(claim))
      drawn.set(name, { reserved: drawnFrom({ ...ledger, drawn }, name) - amount, settled: 0 });
  }
  return { ...ledger, drawn };
}

export const createReturnLabel = writeTool({
  name: 'create_return_label',
  class: 'write',
  actions: ['return'],
  description: 'Proposes one return label, as a PDF, for any number of items of an order.',
  input: returnInput,
  async plan(scope, { order_id, items, reason, condition }) {
    const ledger = await withoutOwnRemedies(scope, await ownLedger(scope, order_id));
    const claim = await claimOf(scope, ledger, items, false);
    const goods = namedLines(ledger.order, claim);
    const accepted_as_defect = (await writesOf(scope)).flatMap(({ confirmed_turn, plan }) =>
      confirmed_turn !== null && plan.order_id === order_id && plan.returning?.defect ? (plan.claim?.lines ?? []) : [],
    );
    const defect =
      goods.every(({ sku }) => accepted_as_defect.some((line) => line.sku === sku)) ||
      (await isDefect(scope, reason, ledger.order, claim));

    const today = localDate(scope.now, scope.time_zone);
    const covers = (label: Label) => label.order_id === order_id && hashOf(label.items) === hashOf(itemsOf(goods));
    if (stateOf(scope).labels.some((label) => covers(label) && label.drop_off_by >= today))
      throw new ToolError('already_issued', 'The customer already has a valid label for exactly these items.');

    // While one waits for a supervisor, it is not among the labels yet.
    const on_its_way = (await writesOf(scope, 'underway')).some(
      ({ tool, plan }) =>
        tool === 'create_return_label' &&
        plan.order_id === order_id &&
        hashOf(plan.claim?.lines) === hashOf(claim.lines),
    );
    if (on_its_way)
      throw new ToolError('already_issued', 'A label for exactly these items follows once a supervisor agrees.');

    const paid_by = termsFor(scope, defect).label_paid_by;
    const weight_g = scope.tenant.policy.conversations.parcel_weight_g;
    const details: Parcel = { order_id, goods, paid_by, weight_g, ...(await partiesTo(scope, ledger.order)) };
    const question = phrase(`propose_label_${paid_by}`, { goods: everyItem(goods), order: order_id });
    return { order_id, question, claim, returning: { defect, condition }, details };
  },

  callOut: obtainLabel,
});

/** Goods go back to the policy's location, or else to the one that sold them. */
async function partiesTo(scope: ConversationScope, order: Order): Promise<Pick<Parcel, 'customer' | 'shop'>> {
  const { trx, tenant } = scope;
  const { return_location_id, return_phone = null } = tenant.policy.conversations;
  const location = await findLocation(trx, tenant.id, return_location_id ?? order.location_id);
  const on_file = order.customer_id ? await findCustomer(trx, tenant.id, order.customer_id) : undefined;
  return {
    shop: { name: `${tenant.policy.name} returns`, phone: return_phone, address: location?.address ?? null },
    customer: {
      name: on_file?.name || 'Customer',
      phone: on_file?.phone_key ?? return_phone,
      address: order.shipping_address ?? on_file?.address ?? null,
    },
  };
}
