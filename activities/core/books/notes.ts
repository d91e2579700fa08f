import { countryOf, type CreditNote, type NoteContent, seriesOn } from '../../../policy/books/credit-note.ts';
import { type Crediting, noteLines, paidBackBy } from '../../../policy/books/crediting.ts';
import type { Order } from '../../../policy/contracts/retail.ts';
import { localDate } from '../../../policy/time.ts';
import { type Db, writeBehind } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { commonStateOf } from '../cases/record.ts';
import type { RemedyRow } from '../cases/remedy-row.ts';
import type { CaseScope } from '../cases/scope.ts';
import { customerIdsByContact, findCustomer } from '../retail/customers.ts';
import { findLocation } from '../retail/locations.ts';
import { lockOrder } from '../retail/orders.ts';
import { productsBySku } from '../retail/products.ts';
import { loadTenant } from '../tenants/policies.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    credit_notes: { content: NoteContent };
  }
}

export type NoteRow = Row<'credit_notes'>;

/** Takes the order's lock, so that no other note draws on the same tax. */
export async function creditingOf(trx: Db, { tenant_id, order_id, claim }: RemedyRow, more_skus: string[] = []) {
  const [order, notes, rates] = await Promise.all([
    lockOrder(trx, tenant_id, order_id),
    trx('credit_notes').where({ tenant_id, order_id }).select('remedy_id', 'content'),
    productsBySku(trx, tenant_id, [...claim.lines.map(({ sku }) => sku), ...more_skus]),
  ]);
  if (!order) throw new Error(`Order ${order_id} is missing`);
  const crediting = { order, rates, earlier: notes.flatMap(({ content }) => content.lines) } satisfies Crediting;
  return { ...crediting, noted_ids: notes.map(({ remedy_id }) => remedy_id) };
}

/** Whether the case speaks to the order's buyer, and not to someone who was given or has found the goods. */
export async function speaksToBuyer(scope: CaseScope, { customer_id }: Order): Promise<boolean> {
  const { contact } = scope.case;
  if (commonStateOf(scope).gift) return false;
  if (!(contact?.email || contact?.phone)) return true;
  return (await customerIdsByContact(scope.trx, scope.tenant, contact)).includes(customer_id ?? '');
}

/**
 * Once for each remedy, as it settles. If its money fails later, the note stands and the money is owed again. The
 * database gives the number.
 */
export async function issueCreditNote(scope: CaseScope, remedy: RemedyRow): Promise<void> {
  const { trx, now } = scope;
  const { id: remedy_id, tenant_id, order_id, case_id, claim } = remedy;
  const total_minor = paidBackBy(claim);
  if (total_minor === 0) return;
  const { customer_id } = scope.case;
  // A case may have waited since before the seller's details were entered, so the policy in force counts.
  const [crediting, { policy, policy_version }, on_case] = await Promise.all([
    creditingOf(trx, remedy),
    loadTenant(trx, tenant_id),
    customer_id === null ? undefined : findCustomer(trx, tenant_id, customer_id),
  ]);
  if (crediting.noted_ids.includes(remedy_id)) return;

  const { order } = crediting;
  const { credit_notes: is_issued } = policy.books;
  const names_buyer = is_issued && (await speaksToBuyer(scope, order));
  const buyer =
    names_buyer && order.customer_id
      ? order.customer_id === customer_id
        ? on_case
        : await findCustomer(trx, tenant_id, order.customer_id)
      : undefined;
  // Only GST depends on where a store is.
  const sold_at =
    order.channel === 'store' && countryOf(policy) === 'IN'
      ? await findLocation(trx, tenant_id, order.location_id)
      : undefined;
  const lines = noteLines(crediting, claim);
  const content: NoteContent = {
    sale: {
      number: order.receipt_number ?? order.id,
      date: localDate(new Date(order.placed_at), policy.time_zone),
      channel: order.channel,
      region: order.shipping_address?.region ?? sold_at?.address?.region ?? null,
    },
    buyer: names_buyer ? { name: buyer?.name ?? null, address: order.shipping_address ?? null } : null,
    lines,
  };
  await writeBehind(
    trx('credit_notes').insert({
      remedy_id,
      tenant_id,
      order_id,
      case_id,
      policy_version,
      total_minor,
      content,
      issued_at: now,
      has_unknown_rate: lines.some(({ rate_pct, gross_minor }) => rate_pct === null && gross_minor !== 0),
      ...(is_issued && seriesOn(localDate(now, policy.time_zone), policy)),
    }),
  );
}

/** Those that were issued as documents. */
export const issuedNotes = (db: Db, tenant_id: string) =>
  db('credit_notes').where({ tenant_id }).whereNotNull('number');

export async function readNote(
  db: Db,
  { tenant_id, policy_version, number, order_id, issued_at, content }: NoteRow,
): Promise<CreditNote> {
  let { policy } = await loadTenant(db, tenant_id, policy_version);
  if (!policy.books.seller) {
    // A note from before the shop gave its details takes the first that it gave.
    const later = db('policies')
      .where({ tenant_id })
      .where('version', '>', policy_version)
      .whereRaw("document -> 'books' -> 'seller' is not null");
    const first = await later.orderBy('version').first('version');
    if (first) ({ policy } = await loadTenant(db, tenant_id, first.version));
  }
  return { ...content, number: number ?? '', order_id, issued_at, policy };
}
