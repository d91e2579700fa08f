import type { Staff } from '../../../policy/contracts/staff.ts';
import { permissionsOf } from '../../../policy/staff/permissions.ts';
import { casesSeenBy, rowsSeenBy } from '../../core/cases/visibility.ts';
import { type Db, rowsOf } from '../../db/database.ts';

/** Staff, or the case whose link a customer used. The same bytes are one file, so it may have several uploaders. */
export async function noteUploader(
  db: Db,
  { tenant_id, id: uploader_id }: Pick<Staff, 'tenant_id' | 'id'>,
  id: string,
): Promise<void> {
  await db('files')
    .where({ tenant_id, id })
    .whereRaw('not ? = any(uploaded_by)', [uploader_id])
    .update({ uploaded_by: db.raw('array_append(uploaded_by, ?)', [uploader_id]) });
}

/** A file is for whoever uploaded it, an admin, and those who may see a case or an issue, or answer a message, that holds it. */
export async function maySeeFile(db: Db, staff: Staff, id: string): Promise<boolean> {
  if (staff.role === 'admin') return true;
  const [file] = await rowsOf<{ allowed: boolean }>(
    db,
    `with c as not materialized (:cases), i as not materialized (:issues),
       -- Materialized, or the planner would walk through the cases in the hope of an early match.
       holders as materialized (
         select id from cases
          where files_of_case(request, state) <> '[]' and files_of_case(request, state) @> to_jsonb(cast(:id as text))
         union all
         select case_id from messages where file_ids <> '{}' and file_ids @> array[cast(:id as text)]),
       reported as materialized (select from i where photo_file_ids <> '{}' and photo_file_ids @> array[cast(:id as text)]),
       received as materialized (
         select case_id from inbox where tenant_id = :tenant_id and file_ids <> '{}' and file_ids @> array[cast(:id as text)])
     select case
         when :staff_id = any(f.uploaded_by) then true
         when f.case_id is not null then exists (select from c where c.id = f.case_id)
         else exists (select from c where c.id = any(array(select id from holders)))
           or exists (select from reported)
           or (:answers_messages and exists (select from received r
                                              where r.case_id is null or exists (select from c where c.id = r.case_id)))
       end as allowed
       from files f where f.tenant_id = :tenant_id and f.id = :id`,
    {
      id,
      tenant_id: staff.tenant_id,
      staff_id: staff.id,
      cases: casesSeenBy(db, staff),
      issues: rowsSeenBy(db, 'issues', staff),
      answers_messages: permissionsOf(staff).includes('answer_messages'),
    },
  );
  return file?.allowed ?? false;
}
