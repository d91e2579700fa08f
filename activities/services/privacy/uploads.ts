import { type Db, rowsOf } from '../../db/database.ts';

/**
 * SQL for each use of a tenant's uploads: the file, what holds it, and when that ended, which is never while it is open.
 * The same bytes are one file, so several people may hold it.
 */
export const USES_OF_UPLOADS = `
  select file_id, c.id as holder_id, coalesce(c.closed_at, 'infinity') as ended_at
    from cases c, unnest(array[request -> 'photo_file_ids', request -> 'receipt_file_ids', state -> 'photo_file_ids']) list,
         jsonb_array_elements_text(list) file_id
   where c.tenant_id = :tenant_id and c.kind in ('return', 'supplier_claim')
  union all
  select unnest(m.file_ids), c.id, coalesce(c.closed_at, 'infinity') from messages m join cases c on c.id = m.case_id
   where m.tenant_id = :tenant_id and m.file_ids <> '{}'
  union all
  select unnest(i.photo_file_ids), i.entry_id, case i.status when 'open' then 'infinity' else coalesce(c.closed_at, 'infinity') end
    from issues i left join cases c on c.id = i.case_id where i.tenant_id = :tenant_id
  union all
  select unnest(file_ids), id, case when status in ('new', 'asked_which', 'for_staff') then 'infinity' else received_at end
    from inbox where tenant_id = :tenant_id`;

/** The files of these cases, issues and received texts: what was uploaded to them, and what the cases made. */
export async function filesHeldBy(db: Db, tenant_id: string, holder_ids: string[]): Promise<string[]> {
  const rows = await rowsOf<{ file_id: string }>(
    db,
    `select file_id from (${USES_OF_UPLOADS}) uses where holder_id = any(:holder_ids)
     union select id from files where tenant_id = :tenant_id and (case_id = any(:holder_ids) or uploaded_by && :holder_ids)`,
    { tenant_id, holder_ids },
  );
  return rows.map(({ file_id }) => file_id);
}

/** Call it once their holders have let go. A file that someone else has sent too stays, as theirs. */
export async function deleteUnheld(trx: Db, tenant_id: string, file_ids: string[]): Promise<void> {
  if (file_ids.length === 0) return;
  await trx.raw(
    `delete from files where tenant_id = :tenant_id and id = any(:file_ids)
        and id not in (select file_id from (${USES_OF_UPLOADS}) uses where file_id = any(:file_ids))`,
    { tenant_id, file_ids },
  );
}
