import { phrase } from '../../../policy/messages/render.ts';
import { rowsOf } from '../../db/database.ts';
import { getApproval } from '../cases/approval-rows.ts';
import type { CaseScope } from '../cases/scope.ts';
import { tellStaff } from './queue.ts';

/** Tells whoever was asked that the approval, or the money that it covers, has moved on. */
export async function announceApproval(scope: CaseScope, approval_id: string): Promise<void> {
  const messages = () => scope.trx('messages').where({ case_id: scope.case.id, approval_id });
  const asked: unknown = await messages().whereRaw("transport is distinct from 'local'").first('id');
  if (!asked) return;

  // A card is drawn from the record when it is sent, so an update that has yet to leave carries this news too.
  const waiting: unknown = await messages()
    .where({ template: 'approval_updated', status: 'queued' })
    .whereRaw("not exists (select from message_attempts where message_id = messages.id and status = 'sending')")
    .first('id');
  if (waiting) return;

  const { status, roles } = await getApproval(scope.trx, approval_id);
  await tellStaff(scope, phrase('approval_updated', { status }), { role: roles[0] ?? 'supervisor', approval_id });
}

/**
 * Announces every approval that led to this remedy: its own, one that named its sale, or a bulk one that lists it. A bulk
 * one hears only of a failure and of its last payment, so its card is not rewritten for each.
 */
export async function announceRemedy(scope: CaseScope, remedy_id: string): Promise<void> {
  const approvals = await rowsOf<{ id: string }>(
    scope.trx,
    `select id from approvals
      where case_id = :case_id and (status = 'approved' or approved_amount_minor is not null)
        and (remedy_id = :remedy_id
          or (remedy_id is null and subject <> 'entries'
              and (not is_batch or id = (select approval_id from remedies where id = :remedy_id)))
          or id in (select approval_id from approval_entries e where remedy_id = :remedy_id and approved and (
               exists (select from remedies where id = :remedy_id and status = 'failed')
               or not exists (select from remedies r where r.approval_id = e.approval_id and r.id <> :remedy_id
                                 and r.status in ('reserved', 'submitted', 'unknown')))))
      order by position`,
    { case_id: scope.case.id, remedy_id },
  );
  for (const { id } of approvals) await announceApproval(scope, id);
}
