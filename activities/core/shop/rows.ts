import type { Phrase } from '../../../policy/messages/render.ts';
import type { Operation } from '../../connectors/shop.ts';
import type { Db } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { commonStateOf } from '../cases/record.ts';
import type { CaseRow, CaseScope } from '../cases/scope.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    shop_operations: {
      operation: Operation;
      news: Phrase;
      status: 'queued' | 'unknown' | 'refused' | 'applied' | 'by_hand' | 'declined';
    };
  }
}

export type OperationRow = Row<'shop_operations'>;

const TO_SEND = ['queued', 'unknown'];
export const UNFINISHED = [...TO_SEND, 'refused'];

/** From this many failures on, staff are asked. The tries go on. */
export const FAILURES_BEFORE_STAFF = 5;

/** A system may remember its refusal under the old key, so a person's new try gets a new one. */
export const keyOf = ({ id, refusals }: OperationRow): string => (refusals === 0 ? id : `${id}-try-${refusals + 1}`);

/** Kept on the case, so that one which never used a connected system costs no query. */
export const operationCount = (aCase: CaseRow): number => commonStateOf({ case: aCase }).shop_operation_count ?? 0;

export const operationsOf = (db: Db, case_id: string) => db('shop_operations').where({ case_id }).orderBy('number');

export const unfinishedOf = (db: Db, case_id: string) => operationsOf(db, case_id).whereIn('status', UNFINISHED);

/** A case's operations go one at a time, in order. One that was refused holds up no other. */
export async function nextToSend({ trx, case: aCase }: CaseScope): Promise<OperationRow | undefined> {
  return operationCount(aCase) === 0 ? undefined : operationsOf(trx, aCase.id).whereIn('status', TO_SEND).first();
}

/** Changes `row` too, so that the caller's copy stays true. */
export async function updateOperation(trx: Db, row: OperationRow, changes: Partial<OperationRow>): Promise<void> {
  await trx('shop_operations').where({ id: row.id }).update(changes);
  Object.assign(row, changes);
}
