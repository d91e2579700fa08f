import type { OrderInput } from '../../../../policy/contracts/retail.ts';
import type { ProviderRefund } from '../../../../policy/ledger/provider-refunds.ts';
import { shareOf } from '../../../../policy/money.ts';
import { type DatedRefund, isRecord, keyIn } from '../../capabilities/refund-notes.ts';
import type { ShopifyOrder, ShopifyRefund, ShopifyTransaction } from '../graphql/orders.ts';
import { minorUnitsOf } from './money.ts';
import { hasFailed, orderIdIn, tendersOf } from './tenders.ts';

/** Cancelling stamps the order and its refund separately. */
const CANCELLING_TAKES_MS = 60_000;

/** Shopify records an edit or an exchange that takes units off an order as a refund without money. */
export function isRemoval({ cancelledAt }: ShopifyOrder, { transactions, note, processedAt }: ShopifyRefund): boolean {
  const by_cancelling = cancelledAt && Date.parse(processedAt) > Date.parse(cancelledAt) - CANCELLING_TAKES_MS;
  return transactions.nodes.length === 0 && !by_cancelling && !isRecord(note);
}

type Movement = Pick<ShopifyTransaction, 'id' | 'status' | 'errorCode'>;

/** A refund proves nothing: its transactions do. It has failed only if none of its money has left or still may. */
export function outcomeOf(movements: Movement[]): Pick<ProviderRefund, 'provider_ref' | 'status' | 'code'> {
  const [first] = movements.toSorted((a, b) => Number(a.id) - Number(b.id));
  const provider_ref = first?.id ?? '';
  if (movements.every(hasFailed))
    return { provider_ref, status: 'failed', code: first?.errorCode?.toLowerCase() ?? 'declined' };
  return { provider_ref, status: movements.every(({ status }) => status === 'SUCCESS') ? 'settled' : 'pending' };
}

export const PARTLY_FAILED = 'partly_failed';

interface Part {
  movements: ShopifyTransaction[];
  outcome: ReturnType<typeof outcomeOf>;
  /** False for a transaction that counts by itself, and so has neither the refund's key nor its goods. */
  whole: boolean;
}

/**
 * A refund over several charges can never settle once one of them has failed. It then fails whole, and each of its
 * transactions counts as an outside refund. Those come first, so that the failure is never known without them.
 */
function partsOf(movements: ShopifyTransaction[]): Part[] {
  const outcome = outcomeOf(movements);
  if (movements.length === 1 || !movements.some(hasFailed)) return [{ movements, outcome, whole: true }];
  return [
    ...movements.map((one) => ({
      movements: [one],
      outcome: { ...outcomeOf([one]), provider_ref: `part-${one.id}` },
      whole: false,
    })),
    { movements, outcome: { code: PARTLY_FAILED, ...outcome, status: 'failed' }, whole: true },
  ];
}

/**
 * The order's refunds, one for each tender that they went to. What `ours` already leaves out is left out here too:
 * units that an edit took off, and the refund of what that edit left overpaid.
 */
export function refundsOf(order: ShopifyOrder, ours: Pick<OrderInput, 'lines' | 'payments'>): DatedRefund[] {
  const currency = order.presentmentCurrencyCode;
  const minor = minorUnitsOf(currency);
  const tenders = tendersOf(order);
  const units_left_out = new Map(
    order.lineItems.nodes.map(({ id, quantity }) => [
      id,
      quantity - (ours.lines.find(({ line_id }) => line_id === id)?.qty ?? 0),
    ]),
  );
  // A copy that came by file or API names none of Shopify's payments, and has left nothing out.
  const is_foreign = ours.payments.some(({ provider_ref }) => !orderIdIn(provider_ref));
  const money_left_out = new Map(
    (is_foreign ? [] : tenders).map(({ ref, amount_minor }) => [
      ref,
      amount_minor - (ours.payments.find(({ provider_ref }) => provider_ref === ref)?.amount_minor ?? 0),
    ]),
  );

  function goodsOf(refund: ShopifyRefund) {
    const tax = (amount: string) => (order.taxesIncluded ? null : amount);
    const lines = refund.refundLineItems.nodes.flatMap(({ lineItem: { id: line_id }, quantity, ...value }) => {
      const qty = isRemoval(order, refund) ? beyond(units_left_out, line_id, quantity) : quantity;
      const worth_minor = minor(value.subtotalSet, tax(value.totalTaxSet));
      return qty > 0 ? { line_id, qty, amount_minor: shareOf(worth_minor, qty, quantity) } : [];
    });
    const shipping = refund.refundShippingLines.nodes.flatMap((line) => [
      line.subtotalAmountSet,
      tax(line.taxAmountSet),
    ]);
    const shipping_minor = minor(...shipping);
    return lines.length > 0 || shipping_minor > 0 ? { lines, shipping_minor } : undefined;
  }

  /** By the tender's ref. A refund to store credit follows from no payment, and has none. */
  function movementsOf(refund: ShopifyRefund) {
    const parts = new Map<string | undefined, ShopifyTransaction[]>();
    for (const { id } of refund.transactions.nodes) {
      const movement = order.transactions.find((one) => one.id === id && one.kind === 'REFUND');
      const ref = tenders.find(({ refunds }) => refunds.some((one) => one.id === id))?.ref;
      if (movement) parts.set(ref, [...(parts.get(ref) ?? []), movement]);
    }
    return [...parts];
  }

  const in_order = order.refunds.filter(({ note }) => !isRecord(note)).toSorted((a, b) => Number(a.id) - Number(b.id));
  return in_order.flatMap((refund): DatedRefund[] => {
    const [key, goods] = [keyIn(refund.note), goodsOf(refund)];
    const common = { key, currency, made_at: refund.processedAt };
    if (isRemoval(order, refund) && goods) {
      return [
        {
          ...common,
          ...goods,
          provider_ref: `edit-${refund.id}`,
          payment_refs: [],
          amount_minor: 0,
          status: 'settled',
        },
      ];
    }
    return movementsOf(refund).flatMap(([ref, all], index) =>
      partsOf(all).flatMap(({ movements, outcome, whole }) => {
        const sent_minor = minor(...movements.map(({ amountSet }) => amountSet));
        const may_be_surplus = ref && !key && !goods && outcome.status !== 'failed';
        const amount_minor = may_be_surplus ? beyond(money_left_out, ref, sent_minor) : sent_minor;
        const carried = whole ? goods && (index === 0 ? goods : { lines: [] }) : { key: null };
        return amount_minor > 0
          ? { ...common, ...outcome, ...carried, payment_refs: ref ? [ref] : [], amount_minor }
          : [];
      }),
    );
  });
}

/** Uses up what is left under `name`, and returns the part of `amount` that it does not cover. */
function beyond(left: Map<string, number>, name: string, amount: number): number {
  const covered = Math.max(0, Math.min(amount, left.get(name) ?? 0));
  left.set(name, (left.get(name) ?? 0) - covered);
  return amount - covered;
}
