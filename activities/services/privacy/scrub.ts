import { ERASED } from '../../../policy/privacy/redact.ts';
import { kindOf } from '../../core/cases/kind.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { messageIdFor } from '../../core/outbox/queue.ts';
import { asJson, type Db } from '../../db/database.ts';
import { type Memory, nothingShown, nothingUnsent } from '../../kinds/conversations/record/state.ts';
import { ORDER_EVENT } from '../../kinds/late-orders/record/assess.ts';

// Erasure and retention both take the words out of records through these. Rows that prove something stay, emptied.

/** Of `messages`. What a supplier wrote is the shop's own correspondence. */
export const FROM_A_SUPPLIER = "audience = 'supplier' and direction = 'in'";

/** The caller holds the cases' locks. */
export async function scrubCases(trx: Db, case_ids: string[]): Promise<void> {
  const ofCases = (table: string) => trx(table).whereRaw('case_id = any(?)', [case_ids]);

  for (const row of await trx('cases').whereRaw('id = any(?)', [case_ids])) {
    await trx('cases')
      .where({ id: row.id })
      .update({ ...redactCase(row), contact: null, link_token: trx.raw('default'), erased_at: new Date() });
  }
  // A late order is weighed from all its events, should another come.
  const body = trx.raw("case type when ? then body - 'rider_note' else '{}' end", [ORDER_EVENT]);
  await ofCases('case_events').update({ body, body_hash: ERASED });

  await scrubApprovals(trx, await ofCases('approvals').pluck<string[]>('id'));
  await scrubMessages(trx, await ofCases('messages').whereRaw(`not (${FROM_A_SUPPLIER})`).pluck<string[]>('id'));

  for (const table of ['transcript_entries', 'tool_results', 'verification_codes', 'return_shipments', 'tasks'])
    await ofCases(table).delete();
  const forgotten: Partial<Memory> = { shown: nothingShown(), unsent: nothingUnsent(), turn: null, handoff_lines: [] };
  await ofCases('conversations').update({ memory: trx.raw('memory || ?', [asJson(trx, forgotten)]) });
  await ofCases('writes').update({
    input: {},
    plan: trx.raw("plan - 'details' - 'question'"),
    progress: trx.raw("progress #- '{difference_paid,card_last_four}'"),
  });
  await ofCases('shop_operations').update(operationBlanks(trx));
}

export const operationBlanks = (trx: Db) => ({
  operation: trx.raw("operation - 'address'"),
  news: null,
  message: null,
});

export async function scrubApprovals(trx: Db, approval_ids: string[]): Promise<void> {
  await trx.raw(
    `update approvals set brief = brief || '{"photo_file_ids": [], "tried": []}', decision = decision || (
              select coalesce(jsonb_object_agg(key, cast(:erased as text)), '{}') from jsonb_each_text(decision)
               where key in ('note', 'customer_note', 'made_good') and value is not null)
      where id = any(:approval_ids)`,
    { approval_ids, erased: ERASED },
  );
}

/** Without its attempts, a late receipt finds no message, and so cannot have an empty one sent again. */
export async function scrubMessages(trx: Db, message_ids: string[]): Promise<void> {
  await trx.raw('delete from message_attempts where message_id = any(:message_ids)', { message_ids });
  await trx.raw(
    `update messages
        set text = :erased, subject = '', params = '{}', original = null, wordings = null, choices = '{}', file_ids = '{}',
            recipient = case audience when 'customer' then '{}' else recipient end,
            recipient_key = case audience when 'customer' then '' else recipient_key end,
            status = case status when 'queued' then 'dropped' else status end
      where id = any(:message_ids)`,
    { message_ids, erased: ERASED },
  );
}

/** With what was said in answer, and the alerts that quoted them to staff. */
export async function deleteTexts(trx: Db, tenant_id: string, inbox_ids: string[]): Promise<void> {
  const caused = inbox_ids.flatMap((id) => {
    const alert = messageIdFor(tenant_id, `${id} alert`);
    return [alert, ...[`${alert} untold`, `${id} answer`, `${id} which`].map((key) => messageIdFor(tenant_id, key))];
  });
  await scrubMessages(trx, caused);
  await trx.raw('delete from inbox where id = any(:inbox_ids)', { inbox_ids });
}

export function redactCase(row: CaseRow): Pick<CaseRow, 'request' | 'state'> {
  const { request, state } = kindOf(row).redact(row);
  return { request: { ...row.request, ...request }, state: { ...row.state, ...state } };
}
