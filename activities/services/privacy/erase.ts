import type { OrderInput } from '../../../policy/contracts/retail.ts';
import { ERASED, redactOrder } from '../../../policy/privacy/redact.ts';
import { setTombstones, shutOutSyncs } from '../../core/retail/tombstones.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { forgetImportFiles } from '../import/uploaded.ts';
import { portalUploader } from '../portal/visits.ts';
import { bindingsOf, type Person } from './person.ts';
import { deleteTexts, operationBlanks, scrubApprovals, scrubCases, scrubMessages } from './scrub.ts';
import { deleteUnheld, filesHeldBy } from './uploads.ts';

/** Nothing can then reopen their cases, or draw on their orders, until the transaction ends. */
export async function lockPerson(trx: Db, tenant_id: string, person: Person): Promise<void> {
  const ids = bindingsOf(tenant_id, person);
  await trx.raw(
    `select from cases where id = any(cast(:case_ids as text[]) || array(select case_id from issues where entry_id = any(:issue_entry_ids)))
      order by id for no key update`,
    ids,
  );
  await trx.raw('select from orders where tenant_id = :tenant_id and id = any(:order_ids) order by id for update', ids);
}

/** `stand_in` takes the place of their customer id, so that what was one customer's still counts as one's. */
export async function erasePerson(trx: Db, tenant_id: string, person: Person, stand_in: string): Promise<void> {
  const { case_ids, issue_entry_ids, inbox_ids, customer_ids, order_ids } = person;
  const file_ids = await filesHeldBy(trx, tenant_id, [
    ...case_ids,
    ...issue_entry_ids,
    ...inbox_ids,
    ...order_ids.map(portalUploader),
  ]);
  await scrubCases(trx, case_ids);
  await scrubIssues(trx, tenant_id, person);
  await scrubMessages(trx, person.message_ids);
  await deleteTexts(trx, tenant_id, inbox_ids);
  await deleteUnheld(trx, tenant_id, file_ids);

  await forgetImportFiles(trx, tenant_id);
  await shutOutSyncs(trx, tenant_id);
  await scrubOrders(trx, tenant_id, person, stand_in);
  const theirs = (table: string, column: string) => trx(table).where({ tenant_id }).whereIn(column, customer_ids);
  for (const table of ['cases', 'issues', 'credit_accounts', 'credit_note_lines'])
    await theirs(table, 'customer_id').update({ customer_id: stand_in });
  await theirs('verification_codes', 'customer_id').update({ customer_id: null });
  await theirs('platform_records', 'our_id').where({ kind: 'customer' }).delete();
  await theirs('substitution_choices', 'customer_id').delete();
  await theirs('customers', 'id').delete();
  await setTombstones(trx, tenant_id, stand_in, customer_ids);
}

/** A batch serves many customers, so only what it holds about these issues goes. */
async function scrubIssues(trx: Db, tenant_id: string, person: Person): Promise<void> {
  const ids = { ...bindingsOf(tenant_id, person), erased: ERASED };
  const batches = await rowsOf<{ case_id: string }>(
    trx,
    `update case_entries set fields = fields || jsonb_build_object('reason', cast(:erased as text))
      where case_id in (select id from cases where tenant_id = :tenant_id and kind = 'issue_batch')
        and entry_id = any(:issue_entry_ids) returning case_id`,
    ids,
  );
  const batch_ids = batches.map(({ case_id }) => case_id);
  const approvals = await rowsOf<{ id: string }>(
    trx,
    `select id from approvals a where case_id = any(:batch_ids)
        and (exists (select from approval_entries where approval_id = a.id and entry_id = any(:issue_entry_ids))
             or remedy_id in (select id from remedies join (select order_id from issues where entry_id = any(:issue_entry_ids)) own
                                     using (order_id) where tenant_id = :tenant_id))`,
    { ...ids, batch_ids },
  );
  const approval_ids = approvals.map(({ id }) => id);
  await scrubApprovals(trx, approval_ids);
  const asking = trx('messages').whereIn('case_id', batch_ids).whereIn('approval_id', approval_ids);
  await scrubMessages(trx, await asking.pluck<string[]>('id'));
  await trx.raw(
    `update case_events set body = '{}', body_hash = :erased
      where (case_id, body ->> 'entry_id') in (
        select e.case_id, e.entry_id from cases c join case_entries e on e.case_id = c.id
         where c.tenant_id = :tenant_id and c.kind = 'recall' and e.fields ->> 'order_id' = any(:order_ids))`,
    ids,
  );
  await trx('shop_operations')
    .whereIn('case_id', batch_ids)
    .whereRaw("operation ->> 'order_id' in (select order_id from issues where entry_id = any(:issue_entry_ids))", ids)
    .update(operationBlanks(trx));

  // An event need not name its entry, so any that names none may be theirs.
  await trx.raw(
    `update case_events set body = '{}', body_hash = :erased
      where case_id = any(:batch_ids) and (notice -> 'detail' ->> 'approval_id' = any(:approval_ids)
            or body ->> 'event_id' is not null and coalesce(body ->> 'entry_id' = any(:issue_entry_ids), true))`,
    { ...ids, batch_ids, approval_ids },
  );
  await trx.raw(
    `update issues set customer_text = :erased, body_hash = :erased, english = null, contact = null, photo_file_ids = '{}'
      where entry_id = any(:issue_entry_ids)`,
    ids,
  );
}

/** Their own orders, and any sale to nobody known that one of their cases or issues is about. */
async function scrubOrders(trx: Db, tenant_id: string, person: Person, stand_in: string): Promise<void> {
  const orders = await rowsOf<{ id: string; document: OrderInput }>(
    trx,
    `select id, document from orders where tenant_id = :tenant_id and customer_id = any(:customer_ids)
     union all
     select id, document from orders where tenant_id = :tenant_id and customer_id is null
        and id = any(cast(:order_ids as text[]) || array(select order_id from cases where id = any(:case_ids))
                     || array(select order_id from issues where entry_id = any(:issue_entry_ids)))`,
    bindingsOf(tenant_id, person),
  );
  for (const { id, document } of orders) {
    const customer_id = document.customer_id ? stand_in : null;
    const blanks = { cards: [], superseded_addresses: [], erased_at: new Date() };
    await trx('orders')
      .where({ tenant_id, id })
      .update({ document: { ...redactOrder(document), customer_id }, customer_id, ...blanks });
  }
  const ofOrders = (table: string) =>
    trx(table)
      .where({ tenant_id })
      .whereRaw('order_id = any(?)', [orders.map(({ id }) => id)]);
  await ofOrders('order_amendments').update({ document: trx.raw("document #- '{payment,card_last_four}'") });
  await ofOrders('portal_visits').delete();
  await ofOrders('order_progress').update({ rider_note: null });
  await ofOrders('payment_differences').whereNotNull('note').update({ note: ERASED });
}
