import type { CaseKind } from '../../../policy/contracts/cases.ts';
import type { CaseEvent, CaseEventOf } from '../../../policy/contracts/events.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import { formatMoney } from '../../../policy/money.ts';
import { conflict } from '../../../policy/refusal.ts';
import type { CaseScope } from '../../core/cases/scope.ts';
import { requireFiles } from '../../core/cases/uploads.ts';
import { replaceLink } from '../../core/delivery/customer-links.ts';
import { markCustomerPresent } from '../../core/outbox/queue.ts';
import { markToldInPerson, retell } from '../../core/outbox/telling.ts';
import { payAnotherWay } from '../../core/payments/another-way.ts';
import { confirmPaidOut } from '../../core/payments/attempts.ts';
import { receiveReply } from '../../core/questions/replies.ts';
import { settleByHand } from '../../core/shop/outcomes.ts';
import { cancelCase } from '../../core/steps/cancel.ts';
import { advanceClaim } from '../../kinds/claims/record/state.ts';
import { receiveInConversation } from '../../kinds/conversations/record/incoming.ts';
import { receiveDifference, receiveParcel } from '../../kinds/conversations/record/parcels.ts';
import { markShown } from '../../kinds/conversations/record/shown.ts';
import { applyToIssue } from '../../kinds/issues/record/events.ts';
import { cancelForCustomer } from '../../kinds/late-orders/record/cancel.ts';
import { extendHold, markArrived, markCollected, markNotFound } from '../../kinds/returns/record/exchange.ts';
import { receivePhotos } from '../../kinds/returns/record/photos.ts';
import { notePassedOn } from '../../kinds/returns/record/store-tasks.ts';

/** Applies the event to the record, or refuses it if the case is in no state for it. Returns what to note about it. */
type Effect<Event> = (scope: CaseScope, event: Event, actor: string, staff?: Staff) => Promise<string>;
type Effects = { [Type in CaseEvent['type']]?: Effect<CaseEventOf<Type>> };

async function toldInPerson(scope: CaseScope): Promise<string> {
  await markToldInPerson(scope);
  return 'Told the customer in person';
}

const ON_ANY_CASE: Effects = {
  async paid_out(scope, { told_in_person, amount_minor: handed_minor }) {
    const amount_minor = await confirmPaidOut(scope, handed_minor);
    if (told_in_person) markCustomerPresent(scope);
    return `Paid out ${formatMoney(amount_minor, scope.tenant.policy.currency)}`;
  },
  pay_another_way: (scope, choice) => payAnotherWay(scope, choice),
  told_in_person: toldInPerson,
  async contact(scope, { contact }) {
    scope.case.contact = contact;
    replaceLink(scope);
    await retell(scope);
    return 'Added a way to reach the customer';
  },
  reply: (scope, { text }) => receiveReply(scope, { text, channel: 'api' }),
  async cancel(scope, _event, actor) {
    await cancelCase(scope, actor);
    return 'Cancelled the case';
  },
  shop: settleByHand,
  resume: async () => 'Resumed the case',
};

/** A kind's own events, and those that mean something else on it. */
const BY_KIND: Partial<Record<CaseKind, Effects>> = {
  return: {
    async photos(scope, { photo_file_ids }) {
      await requireFiles(scope.trx, scope.tenant.id, 'photo_file_ids', photo_file_ids, ['image']);
      return receivePhotos(scope, photo_file_ids);
    },
    arrived: (scope, { sku }) => markArrived(scope, sku),
    not_found: (scope, { sku }) => markNotFound(scope, sku),
    extend_hold: (scope, { by }) => extendHold(scope, by),
    collected: (scope, { payment }, _actor, staff) => markCollected(scope, staff, payment),
    async told_in_person(scope) {
      await notePassedOn(scope);
      return toldInPerson(scope);
    },
  },
  supplier_claim: {
    acknowledged: (scope) => advanceClaim(scope, 'acknowledged'),
    accepted: (scope, { amount_minor }) => advanceClaim(scope, 'accepted', amount_minor),
    rejected: (scope) => advanceClaim(scope, 'rejected'),
    credited: (scope, { amount_minor }) => advanceClaim(scope, 'credited', amount_minor),
  },
  conversation: {
    reply: (scope, { text }) => receiveInConversation(scope, { text, channel: 'api' }),
    async shown(scope, { until }) {
      await markShown(scope, until ? new Date(until) : scope.now);
      return 'The customer has been shown the messages';
    },
    arrived: receiveParcel,
    collected: receiveDifference,
  },
  late_order: { cancel: cancelForCustomer },
  issue_batch: {
    paid_out: applyToIssue,
    pay_another_way: applyToIssue,
    told_in_person: applyToIssue,
    contact: applyToIssue,
  },
};

export const takeEffect: Effect<CaseEvent> = (scope, event, actor, staff) => {
  const { kind } = scope.case;
  const effect = (BY_KIND[kind]?.[event.type] ?? ON_ANY_CASE[event.type]) as Effect<CaseEvent> | undefined;
  if (!effect) throw conflict(`The event ${event.type} means nothing on a case of the kind ${kind}`);
  return effect(scope, event, actor, staff);
};
