import type { Page } from '../../../../policy/contracts/common.ts';
import type { Staff } from '../../../../policy/contracts/staff.ts';
import type { IssueFilter, IssueView } from '../../../../policy/issues/contracts.ts';
import { rowsSeenBy } from '../../../core/cases/visibility.ts';
import { IS_RECEIPT } from '../../../core/outbox/rows.ts';
import { type Db, readPage } from '../../../db/database.ts';
import { WAITS_FOR_A_BATCH } from './batch.ts';
import type { IssueRow } from './rows.ts';

export type ToldIssue = IssueRow & Pick<IssueView, 'acknowledgement' | 'answer' | 'customer_told'>;

const message = (column: string) =>
  `(select jsonb_build_object('text', text, 'language', m.language, 'status', m.status, 'channel', m.channel)
      from messages m where m.id = issues.${column})`;

const HEARD = "(m.status in ('sent', 'delivered') or m.told_in_person_at is not null)";
const TOLD = `(exists (select from messages m where m.id = issues.answer_id and ${HEARD})
  and not exists (select from messages m
                   where m.case_id = issues.case_id and m.topic = 'issue ' || issues.entry_id and ${IS_RECEIPT} and not ${HEARD}))`;

/** Newest first, each with what its customer has been told. */
export function listIssues(
  db: Db,
  reader: Pick<Staff, 'tenant_id' | 'location_ids'>,
  filter: IssueFilter & { id?: string },
): Promise<Page<ToldIssue>> {
  const { limit, cursor, untold, untaken, ...columns } = filter;
  const query = rowsSeenBy(db, 'issues', reader)
    .where(columns)
    .select(
      '*',
      db.raw(
        `${message('acknowledgement_id')} as acknowledgement, ${message('answer_id')} as answer, ${TOLD} as customer_told`,
      ),
    );
  if (untold !== undefined) void query.whereRaw(`(answer_id is not null and not ${TOLD}) = ?`, [untold]);
  if (untaken !== undefined) void query.whereRaw(`${WAITS_FOR_A_BATCH} = ?`, [untaken]);
  return readPage(query, { limit, cursor }, 'desc');
}
