import type { Wait } from '../../../policy/contracts/privacy.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { bindingsOf, type Person } from './person.ts';

const MOST_SHOWN = 100;

/**
 * What still needs the person's details. Unspent store credit does not: its code spends it. Every branch has an index,
 * because a request that waits asks this again and again.
 */
export const waitsOf = (db: Db, tenant_id: string, person: Person): Promise<Wait[]> =>
  rowsOf(
    db,
    `with own_issues as (
       select * from issues
        where entry_id = any(:issue_entry_ids) or tenant_id = :tenant_id and order_id = any(:order_ids))
     select 'open_case' as reason, id as case_id, order_id, waiting_for, null::bigint as amount_minor from cases
      where (id = any(cast(:case_ids as text[]) || array(select case_id from own_issues))
             or tenant_id = :tenant_id and (customer_id = any(:customer_ids) or order_id = any(:order_ids)))
        and (status <> 'closed' or handled_seq < last_seq)
     union all
     select 'money_owed', case_id, order_id, null, amount_minor from remedies
      where (case_id = any(:case_ids) or tenant_id = :tenant_id and order_id = any(:order_ids))
        and status not in ('settled', 'released')
     union all
     select 'open_issue', null, order_id, null, null from own_issues where status in ('open', 'approved')
     union all
     (select 'message_underway', null, null, null, null
       where exists (select from messages where (id = any(:message_ids) or case_id = any(:case_ids)) and status = 'queued')
          or exists (select from inbox where id = any(:inbox_ids) and status in ('new', 'asked_which')))
     order by 1 desc, 2, 3, 5 limit ${MOST_SHOWN}`,
    bindingsOf(tenant_id, person),
  );
