import { codeOf } from '../../connectors/capabilities/messaging.ts';
import { keyIn, recordNote } from '../../connectors/capabilities/refund-notes.ts';
import { CREATE_REFUND } from '../../connectors/shopify/graphql/mutations.ts';
import type { ShopifyOrder } from '../../connectors/shopify/graphql/orders.ts';
import { goodsInput, moneyInput, refundInput } from '../../connectors/shopify/mapping/refund-input.ts';
import { SHOPIFY_PAYS, tendersOf } from '../../connectors/shopify/mapping/tenders.ts';
import { readOrder } from '../../connectors/shopify/reading.ts';
import type { Store } from '../../connectors/shopify/store.ts';
import { NOTHING_TO_DO, writeOnce } from '../../connectors/shopify/writing.ts';
import { noteApplied } from '../../connectors/stored/writes.ts';
import { getRemedy } from '../../core/ledger/remedies.ts';
import { currentAttempts } from '../../core/payments/attempts.ts';
import { remediesToRecord } from '../mirror/queries.ts';

async function planRecord({ db }: Store, order: ShopifyOrder, remedy_id: string) {
  const { claim, kind } = await getRemedy(db, remedy_id);
  const attempts = await currentAttempts(db, { remedy_id });
  // Only on a tender that Shopify cannot pay, or this record would pay the customer again.
  const by_hand = tendersOf(order).filter(({ method }) => kind === 'refund' && !SHOPIFY_PAYS.has(method));
  const transactions = attempts.flatMap(({ paid_by, payment_ref, amount_minor }) => {
    const tender = by_hand.find(({ ref }) => ref === payment_ref);
    // Shopify counts cash before its rounding.
    const unrounded_minor = amount_minor - (tender?.method === 'cash' ? (claim.rounding_minor ?? 0) : 0);
    return (paid_by === 'person' && tender && moneyInput(order, tender, unrounded_minor)) || [];
  });
  const has_goods_already = order.refunds.some(({ note }) => keyIn(note)?.startsWith(`${remedy_id}-`));
  const goods = goodsInput(order, has_goods_already ? { lines: [], shipping_minor: 0 } : claim);
  if (transactions.length + goods.refundLineItems.length === 0) return NOTHING_TO_DO;
  return refundInput(order, recordNote(remedy_id), { transactions, ...goods });
}

/** Returns Shopify's code if it would not record the remedy. It is not asked again. */
async function recordPayout(store: Store, key: string, their_id: string): Promise<string | undefined> {
  const { db, tenant_id, run } = store;
  const order = await readOrder(run, their_id);
  const is_due = order && !order.refunds.some(({ note }) => note === recordNote(key));
  const written = is_due ? await writeOnce(store, key, CREATE_REFUND, () => planRecord(store, order, key)) : undefined;
  await noteApplied(db, { tenant_id, key });
  return written?.status === 'refused' && written !== NOTHING_TO_DO ? written.code : undefined;
}

/**
 * Tells Shopify of cash that staff handed back and of store credit in our books, so that its admin no longer offers
 * those goods for a refund. It moves no money. Returns the remedies that were not recorded.
 */
export async function recordPayouts(store: Store, stopping?: AbortSignal) {
  const unrecorded: { remedy_id: string; code: string }[] = [];
  for (const { id: remedy_id, their_id } of await remediesToRecord(store.db, store.tenant_id)) {
    if (stopping?.aborted) break;
    const code = await recordPayout(store, remedy_id, their_id).catch(codeOf);
    if (code) unrecorded.push({ remedy_id, code });
  }
  return unrecorded;
}
