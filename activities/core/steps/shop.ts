import type { EventNotice } from '../../../policy/case-protocol.ts';
import type { Handler, OperationResult } from '../../connectors/capabilities/operations.ts';
import { rethrowIfOurs } from '../../connectors/own-faults.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import { recordEvent } from '../cases/events.ts';
import { type CaseScope, withCase } from '../cases/scope.ts';
import { recordFailure, recordResult } from '../shop/outcomes.ts';
import { awaitsAnswer, isSending } from '../shop/queue.ts';
import {
  FAILURES_BEFORE_STAFF,
  keyOf,
  nextToSend,
  type OperationRow,
  operationsOf,
  updateOperation,
} from '../shop/rows.ts';
import { shopOf, takerOf } from '../shop/systems.ts';
import { check } from './check.ts';
import { reportProgress } from './heartbeat.ts';

export interface ShopReport {
  /** Null once there is nothing to send. */
  next_try_ms: number | null;
  /** Set if the case has something new to hear. */
  notice: EventNotice | null;
}

/** A sweep has thousands. Its case hears of its progress this often, so that nobody takes it for stalled. */
const OPERATIONS_PER_EVENT = 50;

/** After a call whose outcome is unknown, nothing is sent until the system has said that it has no such operation. */
async function call(handler: Handler<object> | undefined, row: OperationRow): Promise<OperationResult> {
  if (!handler) throw new Error(`${row.system} is no longer set up for ${row.operation.kind}`);
  const { kind: _, ...details } = row.operation;
  const { tenant_id, case_id, recorded_at } = row;
  const operation = { ...details, key: keyOf(row), tenant_id, case_id, recorded_at: recorded_at.toISOString() };
  const earlier = row.status === 'unknown' ? await handler.find(operation) : null;
  return earlier ?? handler.send(operation);
}

async function isNews(scope: CaseScope, row: OperationRow): Promise<boolean> {
  if (row.status === 'unknown') return row.failures === 1 || row.failures === FAILURES_BEFORE_STAFF;
  if (row.status !== 'applied' || row.number % OPERATIONS_PER_EVENT === 0) return true;
  return (await nextToSend(scope))?.asked !== row.asked;
}

export function shopActivities(dependencies: Dependencies) {
  const { db, log } = dependencies;
  const begin = (case_id: string) =>
    withCase(db, case_id, async (scope) => {
      const row = await nextToSend(scope);
      if (!row || row.due_at > scope.now) return { next_try_ms: row?.due_at.getTime() ?? null };
      await updateOperation(scope.trx, { ...row }, { status: 'unknown' });
      const taker = takerOf(scope, row.operation.kind);
      return { row, handler: taker?.name === row.system ? taker.handler : undefined };
    });

  const end = (sent: OperationRow, result: OperationResult | null) =>
    withCase(db, sent.case_id, async (scope) => {
      const { id, case_id, refusals } = sent;
      // A person, or another try of this activity, may have had the last word.
      const row = await operationsOf(scope.trx, case_id).where({ id, refusals, status: 'unknown' }).first();
      if (!row) return null;
      if (result) await recordResult(scope, row, result);
      else await recordFailure(scope, row, shopOf(scope)?.first_pause_ms ?? 1000);
      if (!(await isNews(scope, row))) return null;
      const detail = { operation_id: id, status: row.status };
      return recordEvent(scope, { key: `${id} ${scope.case.last_seq}`, type: 'operation', detail });
    });

  return {
    /** Sends the case's operations in order, until it has news, one must wait, or none is left. */
    async sendOperations(case_id: string): Promise<ShopReport> {
      for (;;) {
        const { row, handler, next_try_ms = null } = await begin(case_id);
        if (!row) return { next_try_ms, notice: null };
        reportProgress(`Operation ${row.number}: ${row.operation.kind}`);
        const about = { operation_id: row.id, system: row.system };
        const result = await call(handler, row).catch((err: unknown) => {
          rethrowIfOurs(err);
          log.warn({ err, ...about }, 'An operation is unknown');
          return null;
        });
        if (result?.status === 'refused') log.warn({ ...about, code: result.code }, 'An operation was refused');
        const notice = await end(row, result);
        if (notice) return { next_try_ms: 0, notice };
      }
    },

    /** Waits for the answer to all that the case has asked. A `hurried` case stops waiting once staff are alerted. */
    checkShop: (case_id: string, { hurried }: { hurried: boolean }) =>
      check<null>(dependencies, case_id, async (scope) => {
        const too_late = hurried && scope.case.attention.includes('shop_failed');
        const waits = (await awaitsAnswer(scope)) || (await isSending(scope));
        return waits && !too_late ? { waiting_for: 'shop' } : { result: null };
      }),
  };
}
