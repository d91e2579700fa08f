import { backOffMs } from '../../../policy/back-off.ts';
import type { CaseEventOf } from '../../../policy/contracts/events.ts';
import { conflict } from '../../../policy/refusal.ts';
import type { OperationResult } from '../../connectors/capabilities/operations.ts';
import { kindOf } from '../cases/kind.ts';
import { audit, type CaseScope } from '../cases/scope.ts';
import { flag, unflag } from '../outbox/attention.ts';
import { inWords } from './describe.ts';
import { tellConfirmedNews } from './queue.ts';
import { FAILURES_BEFORE_STAFF, type OperationRow, UNFINISHED, unfinishedOf, updateOperation } from './rows.ts';
import { hearAnswerToHold } from './stock-holds.ts';

const LONGEST_PAUSE_MS = 300_000;
const LONGEST_MESSAGE = 500;

const ENDINGS = {
  applied: 'done',
  by_hand: 'seen to by hand',
  declined: 'not done',
  refused: 'refused',
} as const;

async function note(scope: CaseScope, row: OperationRow, status: keyof typeof ENDINGS, actor = 'system') {
  const { id: operation_id, operation, system, code, ref } = row;
  await updateOperation(scope.trx, row, { status });
  await audit(scope, {
    action: `shop.${status}`,
    actor,
    summary: `${inWords(operation)}: ${ENDINGS[status]} in ${system}`,
    result: { operation_id, kind: operation.kind, code, ref },
  });
}

async function finish(scope: CaseScope, row: OperationRow, status: 'applied' | 'by_hand' | 'declined', actor?: string) {
  await note(scope, row, status, actor);
  const { operation, request } = row;
  await kindOf(scope.case).onShopAnswer?.(scope, operation, status !== 'declined');
  const hold_id = operation.kind === 'place_hold' ? operation.hold_id : null;
  if (hold_id) await hearAnswerToHold(scope, hold_id, status !== 'declined');
  if (status !== 'declined') return;

  const dependants = () =>
    unfinishedOf(scope.trx, scope.case.id).whereRaw(`(request = ? or operation ->> 'hold_id' = ?)`, [request, hold_id]);
  for (let next = await dependants().first(); next; next = await dependants().first())
    await finish(scope, next, 'declined');
}

/** Brings the case's flag, and what its customer hears, in line with its operations. */
async function followOperations(scope: CaseScope, { alert = false } = {}): Promise<void> {
  if (alert) await flag(scope, 'shop_failed');
  else if (scope.case.attention.includes('shop_failed')) {
    const troubled = await unfinishedOf(scope.trx, scope.case.id)
      .whereRaw(`(status = 'refused' or failures >= ?)`, [FAILURES_BEFORE_STAFF])
      .first('id');
    if (!troubled) unflag(scope, 'shop_failed');
  }
  await tellConfirmedNews(scope);
}

export async function recordResult(scope: CaseScope, row: OperationRow, result: OperationResult): Promise<void> {
  const cause =
    result.status === 'applied'
      ? { ref: result.ref ?? null, code: null, message: null }
      : { code: result.code, message: result.message?.slice(0, LONGEST_MESSAGE) ?? null };
  await updateOperation(scope.trx, row, { ...cause, failures: 0 });
  if (result.status === 'applied') await finish(scope, row, 'applied');
  else await (row.asked ? finish(scope, row, 'declined') : note(scope, row, 'refused'));
  await followOperations(scope, { alert: row.status === 'refused' });
}

export async function recordFailure(scope: CaseScope, row: OperationRow, first_pause_ms: number): Promise<void> {
  const due_at = new Date(scope.now.getTime() + backOffMs(row.failures + 1, first_pause_ms, LONGEST_PAUSE_MS));
  await updateOperation(scope.trx, row, { due_at, failures: row.failures + 1, code: 'no_answer', message: null });
  await followOperations(scope, { alert: row.failures >= FAILURES_BEFORE_STAFF });
}

/** A person's word on what a system has not confirmed. Returns what to note about it. */
export async function settleByHand(
  scope: CaseScope,
  { action, operation_id }: CaseEventOf<'shop'>,
  actor: string,
): Promise<string> {
  const { trx, now, case: aCase } = scope;
  const named = await unfinishedOf(trx, aCase.id).where(operation_id ? { id: operation_id } : {});
  if (named.length === 0) throw conflict('No such operation of this case waits for a connected system');
  if (!aCase.attention.includes('shop_failed')) throw conflict('The connected system is still being asked');
  const rows = named.filter(({ asked }) => asked || action !== 'give_up');
  if (rows.length === 0) throw conflict('The case has already acted on this. Try it again, or do it by hand');

  for (const { id } of rows) {
    // Giving up on one may have ended the next.
    const row = await trx('shop_operations').where({ id }).whereIn('status', UNFINISHED).first();
    if (!row) continue;
    if (action !== 'retry') await finish(scope, row, action === 'done' ? 'by_hand' : 'declined', actor);
    else if (row.status !== 'refused') await updateOperation(trx, row, { due_at: now });
    else await updateOperation(trx, row, { status: 'queued', refusals: row.refusals + 1, due_at: now });
  }
  await followOperations(scope);
  return `${{ retry: 'Trying again', done: 'Seen to by hand', give_up: 'Gave up' }[action]}: ${rows.length} in all`;
}
