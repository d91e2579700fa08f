import type { Page } from '../../../policy/contracts/common.ts';
import type { StaffAudience } from '../../../policy/contracts/retail.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type { TaskFilter } from '../../../policy/contracts/tasks.ts';
import { type Phrase, phrase } from '../../../policy/messages/render.ts';
import type { TemplateName } from '../../../policy/messages/templates/index.ts';
import { audiencesOf } from '../../../policy/staff/audiences.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import { type Db, readPage, writeBehind } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import type { CaseScope } from '../cases/scope.ts';
import { type Options, tellStaff } from './queue.ts';

// Work for staff that no other queue shows. A task outlives its case, and stands until it is done.

declare module '../../db/rows.ts' {
  interface Holds {
    tasks: { role: StaffAudience; subject: TemplateName };
  }
}

export type TaskRow = Row<'tasks'>;

type Assignment = Pick<TaskRow, 'role'> & Partial<Pick<TaskRow, 'location_id' | 'about' | 'done_on_case'>> & Options;

/** Puts the work on the to-do list, and alerts whoever it is for. */
export async function assignTask(
  scope: CaseScope,
  work: Phrase,
  { role, location_id = scope.case.location_id, about, done_on_case, ...options }: Assignment,
): Promise<void> {
  const id = await tellStaff(scope, work, { role, location_id, ...options });
  const { id: case_id, tenant_id } = scope.case;
  const task = { id, tenant_id, case_id, location_id, role, subject: work.template, about, done_on_case };
  await writeBehind(scope.trx('tasks').insert(task));
}

/** For an alert that reached nobody, and may have been the only trace of its work. */
export async function listAsTask({ trx, case: { id: case_id } }: CaseScope, alert: MessageRow & { audience: 'staff' }) {
  const { id, tenant_id, template: subject, recipient } = alert;
  const task = { id, tenant_id, case_id, location_id: recipient.location_id, role: recipient.role, subject };
  await writeBehind(trx('tasks').insert(task).onConflict('id').ignore());
}

/** For the customer's message that has just been stored. */
export const askStaffToAnswer = (scope: CaseScope, role: StaffAudience = 'supervisor'): Promise<void> =>
  assignTask(scope, phrase('customer_wrote', {}), { role });

/** Ends the case's open tasks on a subject, as far as the one at `up_to`. */
export async function endTasks(
  { trx, now, case: { id: case_id } }: CaseScope,
  subject: TemplateName,
  { done_by = null, up_to }: { done_by?: string | null; up_to?: number } = {},
): Promise<void> {
  const open = trx('tasks').where({ case_id, subject, done_at: null });
  if (up_to !== undefined) void open.where('position', '<=', up_to);
  await writeBehind(open.update({ done_at: now, done_by }));
}

export function tasksSeenBy(db: Db, staff: Staff) {
  const tasks = db('tasks').where({ tenant_id: staff.tenant_id });
  if (staff.location_ids) void tasks.whereRaw('(location_id is null or location_id = any(?))', [staff.location_ids]);
  return tasks;
}

export const findTask = (db: Db, staff: Staff, id: string): Promise<TaskRow | undefined> =>
  tasksSeenBy(db, staff).where({ id }).first<TaskRow | undefined>();

export interface ListedTask extends TaskRow {
  alert: { text: string; file_ids: string[]; created_at: string };
  /** The customer's last message before the alert. */
  said: string | null;
}

/** Those of this person's role. */
export function openTasksOf(db: Db, staff: Staff) {
  const [open, roles] = [tasksSeenBy(db, staff).where({ done_at: null }), audiencesOf(staff)];
  return roles ? open.whereIn('role', roles) : open;
}

/** Oldest first. */
export function listOpenTasks(
  db: Db,
  staff: Staff,
  { limit, cursor, case_id, ...columns }: TaskFilter,
): Promise<Page<ListedTask>> {
  const open = openTasksOf(db, staff).where(columns);
  if (case_id)
    void open.whereRaw('case_id = any(array(select unnest(id || child_ids) from cases where id = ?))', [case_id]);
  const words = db.raw(
    `(select json_build_object('text', text, 'file_ids', file_ids, 'created_at', created_at)
        from messages where messages.id = tasks.id) as alert,
     (select said.text from messages alert join messages said using (case_id)
       where tasks.subject = 'customer_wrote' and alert.id = tasks.id and said.direction = 'in'
         and said.position < alert.position order by said.position desc limit 1) as said`,
  );
  return readPage(open.select('tasks.*', words), { limit, cursor }, 'asc');
}
