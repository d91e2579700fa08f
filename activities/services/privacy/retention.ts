import { type Db, rowsOf } from '../../db/database.ts';
import { deleteTexts, scrubCases } from './scrub.ts';
import { deleteUnheld, filesHeldBy, USES_OF_UPLOADS } from './uploads.ts';

// Each takes one page of what ended before `cutoff`, and returns how much that was. Nothing that is open is touched.

const idsOf = async (trx: Db, sql: string, tenant_id: string, cutoff: Date): Promise<string[]> =>
  (await rowsOf<{ id: string }>(trx, sql, { tenant_id, cutoff })).map(({ id }) => id);

/** Photos, scanned receipts, and the evidence packages that have photos in them. */
export async function deleteOldPhotos(trx: Db, tenant_id: string, cutoff: Date): Promise<number> {
  const deleted = await idsOf(
    trx,
    `with in_use as materialized (select file_id from (${USES_OF_UPLOADS}) uses where ended_at >= :cutoff)
     delete from files where tenant_id = :tenant_id and id in (
       select f.id from files f left join cases c on c.id = f.case_id
        where f.tenant_id = :tenant_id and f.created_at < :cutoff and f.kind <> 'table'
          and (f.case_id is null or c.kind = 'supplier_claim' and c.closed_at < :cutoff)
          and not exists (select from in_use where file_id = f.id)
        limit 1000)
     returning id`,
    tenant_id,
    cutoff,
  );
  return deleted.length;
}

/**
 * Conversations, texts that went to no case, and safety reports that no erasure could find. A conversation that is
 * written to after its end starts afresh.
 */
export async function deleteOldTranscripts(trx: Db, tenant_id: string, cutoff: Date): Promise<number> {
  const case_ids = await idsOf(
    trx,
    `select id from cases
      where tenant_id = :tenant_id and status = 'closed' and handled_seq = last_seq
        and (kind = 'conversation' or kind = 'safety_report' and num_nonnulls(customer_id, order_id, contact) = 0)
        and greatest(closed_at, last_event_at) < :cutoff and (erased_at is null or erased_at < last_event_at)
      limit 200 for no key update skip locked`,
    tenant_id,
    cutoff,
  );
  const stray_ids = await idsOf(
    trx,
    `select id from inbox
      where tenant_id = :tenant_id and case_id is null and received_at < :cutoff
        and status not in ('new', 'asked_which', 'for_staff') limit 1000`,
    tenant_id,
    cutoff,
  );
  if (case_ids.length + stray_ids.length === 0) return 0;

  const inbox_ids = [...stray_ids, ...(await trx('inbox').whereIn('case_id', case_ids).pluck<string[]>('id'))];
  // Once the words are gone nothing says whose their attachments are, so those go with them.
  const file_ids = await filesHeldBy(trx, tenant_id, [...case_ids, ...inbox_ids]);
  await scrubCases(trx, case_ids);
  await deleteTexts(trx, tenant_id, inbox_ids);
  await deleteUnheld(trx, tenant_id, file_ids);
  return case_ids.length + stray_ids.length;
}
