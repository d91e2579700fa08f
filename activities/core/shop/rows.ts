import type { Phrase } from '../../../policy/messages/render.ts';
import type { Operation } from '../../connectors/shop.ts';
import type { Db } from '../../db/database.ts';
import { commonStateOf } from '../cases/record.ts';
import type { CaseRow, CaseScope } from '../cases/scope.ts';

export interface OperationRow {
  id: string;
  tenant_id: string;
  case_id: string;
  number: number;
  system: string;
  operation: Operation;
  /** The name under which the case reads the answer. Operations that share one stand or fall together. */
  request: string | null;
  /** The case has not acted on it yet, so it can take no for an answer. Any other refusal waits for a person. */
  asked: boolean;
  /** What the customer is to hear once the case has nothing unconfirmed. */
  news: Phrase | null;
  /**
   * `unknown` is stored before each call. `refused` waits for a person, who has it tried again or sees to it
   * `by_hand`. `declined` is a no that the case has taken.
   */
  status: 'queued' | 'unknown' | 'refused' | 'applied' | 'by_hand' | 'declined';
  refusals: number;
  /** Calls in a row that gave no answer. */
  failures: number;
  code: string | null;
  message: string | null;
  ref: string | null;
  recorded_at: Date;
  due_at: Date;
}

export const TO_SEND = ['queued', 'unknown'];
export const UNFINISHED = [...TO_SEND, 'refused'];

/** From this many failures on, staff are asked. The tries go on. */
export const FAILURES_BEFORE_STAFF = 5;

/** A system may remember its refusal under the old key, so a person's new try gets a new one. */
export const keyOf = ({ id, refusals }: OperationRow): string => (refusals === 0 ? id : `${id}-try-${refusals + 1}`);

/** Kept on the case, so that one which never used a connected system costs no query. */
export const operationCount = (aCase: CaseRow): number => commonStateOf({ case: aCase }).shop_operation_count ?? 0;

export const operationsOf = (db: Db, case_id: string) =>
  db<OperationRow>('shop_operations').where({ case_id }).orderBy('number');

export const unfinishedOf = (db: Db, case_id: string) => operationsOf(db, case_id).whereIn('status', UNFINISHED);

/** A case's operations go one at a time, in order. One that was refused holds up no other. */
export async function nextToSend({ trx, case: aCase }: CaseScope): Promise<OperationRow | undefined> {
  return operationCount(aCase) === 0 ? undefined : operationsOf(trx, aCase.id).whereIn('status', TO_SEND).first();
}

/** Changes `row` too, so that the caller's copy stays true. */
export async function updateOperation(trx: Db, row: OperationRow, changes: Partial<OperationRow>): Promise<void> {
  await trx<OperationRow>('shop_operations').where({ id: row.id }).update(changes);
  Object.assign(row, changes);
}
