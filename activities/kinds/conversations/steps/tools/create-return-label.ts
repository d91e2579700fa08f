import type { Label } from '../../../../../policy/contracts/goods.ts';
import { namedLines } from '../../../../../policy/conversations/wording.ts';
import { drawnFrom, type Ledger } from '../../../../../policy/ledger/accounts.ts';
import { drawsOf } from '../../../../../policy/ledger/claims.ts';
import { everyItem } from '../../../../../policy/messages/goods.ts';
import { phrase } from '../../../../../policy/messages/render.ts';
import { localDate } from '../../../../../policy/time.ts';
import type { BoughtLabel } from '../../../../connectors/capabilities/carrier.ts';
import { remediesOfFamily } from '../../../../core/ledger/remedies.ts';
import { tellStaff } from '../../../../core/outbox/queue.ts';
import { fileLabel, lastDayToSend, obtainLabel, type Parcel, parcelFor } from '../../../../core/parcels/labels.ts';
import { hashOf } from '../../../../files/hashes.ts';
import { announce } from '../../record/answers.ts';
import { handOff } from '../../record/handoff.ts';
import { type ConversationScope, remember, stateOf, updateState, withSpecialist } from '../../record/state.ts';
import { writesOf } from '../../record/writes.ts';
import { ownLedger } from '../own-orders.ts';
import { claimOf, isDefect, returnInput, termsFor } from '../planning.ts';
import { ToolError, writeTool } from '../tool.ts';

/** Goods that this conversation is refunding or replacing still need their label. */
async function withoutOwnRemedies({ trx, case: chat }: ConversationScope, ledger: Ledger): Promise<Ledger> {
  const drawn = new Map(ledger.drawn);
  for (const { order_id, status, claim } of await remediesOfFamily(trx, chat)) {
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
    const covers = (label: Label) =>
      label.order_id === order_id && hashOf(label.items) === hashOf(goods.map(({ sku, qty }) => ({ sku, qty })));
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
    const details = await parcelFor(scope, ledger.order, goods, paid_by);
    const question = phrase(`propose_label_${paid_by}`, { goods: everyItem(goods), order: order_id });
    return { order_id, question, claim, returning: { defect, condition }, details };
  },

  async callOut(dependencies, tenant, { id: key, case_id, plan: { details: parcel }, progress }) {
    const obtained = await obtainLabel(dependencies, tenant, {
      key,
      case_id,
      parcel,
      unvouched: Boolean(progress.unvouched),
    });
    return (scope) =>
      'refused' in obtained ? leaveToStaff(scope, parcel, obtained.refused) : issue(scope, parcel, obtained.bought);
  },
});

async function leaveToStaff(scope: ConversationScope, { order_id }: Parcel, line: string): Promise<void> {
  announce(scope, phrase('write_label_follows', { order: order_id }));
  if (withSpecialist(scope)) await tellStaff(scope, phrase('label_needed', { line }), { role: 'specialist' });
  else await handOff(scope, { reason: 'label_needed', lines: [line] });
}

async function issue(scope: ConversationScope, parcel: Parcel, bought: BoughtLabel | null): Promise<void> {
  const { labels } = stateOf(scope);
  const { label, words } = await fileLabel(
    scope,
    `return-label-${labels.length + 1}`,
    parcel,
    bought,
    lastDayToSend(scope),
  );
  updateState(scope, { labels: [...labels, label] });
  scope.memory.unsent.file_ids.push(label.file_id);
  remember(scope, { actions: ['label'] });
  for (const line of words) announce(scope, line);
}
