import { referenceOf } from '../../../policy/case-protocol.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type { Staff } from '../../../policy/contracts/staff.ts';
import type { TaskCompletion, TaskFilter, TaskView } from '../../../policy/contracts/tasks.ts';
import { freeText } from '../../../policy/messages/render.ts';
import { conflict, forbidden, notFound, refuseField } from '../../../policy/refusal.ts';
import { audiencesOf } from '../../../policy/staff/audiences.ts';
import { requirePermission } from '../../../policy/staff/permissions.ts';
import { commandCase, type CommandContext } from '../../core/cases/commands.ts';
import { applyEvent } from '../../core/cases/events.ts';
import { casesById } from '../../core/cases/queries.ts';
import type { CaseScope } from '../../core/cases/scope.ts';
import { tellCustomer } from '../../core/outbox/queue.ts';
import { endTasks, findTask, listOpenTasks, type TaskRow } from '../../core/outbox/tasks.ts';
import { staffActor } from '../../core/tenants/audit.ts';
import type { Db } from '../../db/database.ts';

export async function taskQueue({ db }: CommandContext, staff: Staff, filter: TaskFilter): Promise<Page<TaskView>> {
  const page = await listOpenTasks(db, staff, filter);
  const cases = await casesById(
    db,
    staff.tenant_id,
    page.items.map(({ case_id }) => case_id),
  );
  const items = page.items.flatMap(({ case_id, alert, ...task }) => {
    const row = cases.get(case_id);
    const assigned_at = new Date(alert.created_at).toISOString();
    return row ? [{ ...task, ...alert, assigned_at, case: { ...row, reference: referenceOf(case_id) } }] : [];
  });
  return { ...page, items };
}

async function requireTask(db: Db, staff: Staff, id: string): Promise<TaskRow> {
  const task = await findTask(db, staff, id);
  if (!task) throw notFound('task');
  return task;
}

/** Takes a task off the list, and sends any answer to the customer. A repeat changes nothing. Returns the case's id. */
export async function completeTask(context: CommandContext, staff: Staff, id: string, completion: TaskCompletion) {
  const { case_id, role } = await requireTask(context.db, staff, id);
  if (audiencesOf(staff)?.includes(role) === false) throw forbidden(`This task is for the role ${role}`);
  const actor = staffActor(staff);
  const event = { key: `task:${id}:${staff.id}`, type: 'task_done', action: 'task.done', actor, body: completion };
  return commandCase(context, case_id, (scope) =>
    applyEvent(scope, event, async () => complete(scope, staff, await requireTask(scope.trx, staff, id), completion)),
  );
}

async function complete(scope: CaseScope, staff: Staff, task: TaskRow, { text, language }: TaskCompletion) {
  const { id, subject, position, done_at, done_by } = task;
  if (done_at) throw conflict(done_by ? `${done_by} has already done this` : 'This no longer needs doing');
  if (task.done_on_case) throw conflict('Record this on its case, and the task ends with it');
  if (text === undefined) {
    await scope.trx('tasks').where({ id }).update({ done_at: scope.now, done_by: staff.id });
    return `Done: ${subject.replaceAll('_', ' ')}`;
  }
  if (subject !== 'customer_wrote') throw refuseField('text', "only a customer's message can be answered");
  requirePermission(staff, 'answer_messages');
  await tellCustomer(scope, freeText(text, language), { topic: id, chat: { by_staff: true, unless_shown: true } });
  await endTasks(scope, subject, { done_by: staff.id, up_to: position });
  return "Answered the customer's message";
}
