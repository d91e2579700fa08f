import type { EventNotice } from '../../../policy/case-protocol.ts';
import type { MessageRow } from '../../connectors/capabilities/message.ts';
import { type Db, lockName } from '../../db/database.ts';
import { recordEvent } from '../cases/events.ts';
import { type CaseRow, type CaseScope, type TenantScope, withCase } from '../cases/scope.ts';
import { loadTenant } from '../tenants/policies.ts';
import { getMessage } from './rows.ts';

/** One transaction that holds the lock of a message's case, or of the message if it has none. */
export type MessageScope = CaseScope | TenantScope;

export interface Changed<Result> {
  result: Result;
  message: MessageRow;
  /** Set if the message's case has something new to hear. */
  news: { case: CaseRow; notice: EventNotice } | null;
}

/** All that a case can see of a message's progress. */
const progressOf = ({ status, attempted, channel, held_for }: MessageRow) =>
  [status, attempted, channel, held_for === 'outage'].join();

/** Every change to a message goes through here, so its case hears of each one that matters, closed or not. */
export function withMessage<Result>(
  db: Db,
  { case_id, id }: Pick<MessageRow, 'case_id' | 'id'>,
  work: (scope: MessageScope, message: MessageRow) => Promise<Result>,
): Promise<Changed<Result>> {
  if (case_id === null) {
    return db.transaction(async (trx) => {
      await lockName(trx, 'message', id);
      const message = await getMessage(trx, id);
      const tenant = await loadTenant(trx, message.tenant_id);
      const scope = { trx, tenant, time_zone: tenant.policy.time_zone, now: new Date() };
      return { result: await work(scope, message), message, news: null };
    });
  }
  return withCase(db, case_id, async (scope) => {
    const message = await getMessage(scope.trx, id);
    const before = progressOf(message);
    const result = await work(scope, message);
    if (message.audience === 'staff' || progressOf(message) === before) return { result, message, news: null };
    const key = `${id} ${scope.case.last_seq}`;
    const notice = await recordEvent(scope, {
      key,
      type: 'message',
      detail: { message_id: id, status: message.status },
    });
    return { result, message, news: notice && { case: scope.case, notice } };
  });
}
