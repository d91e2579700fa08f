import { chunksOf } from '../../../policy/chunks.ts';
import type { Phrase } from '../../../policy/messages/render.ts';
import type { Operation } from '../../connectors/shop.ts';
import { ROWS_PER_INSERT } from '../../db/database.ts';
import { updateCommonState } from '../cases/record.ts';
import type { CaseScope } from '../cases/scope.ts';
import { tellCustomer } from '../outbox/queue.ts';
import { nextToSend, operationCount, operationsOf, UNFINISHED, unfinishedOf, updateOperation } from './rows.ts';
import { takerOf } from './systems.ts';

// An operation is recorded by the transaction that causes it, so it is neither lost nor sent in vain. With no connected
// system to take it, nothing here makes a query.

export interface Entry {
  operation: Operation;
  request?: string;
  asked?: boolean;
}

/** Returns whether a connected system takes any of them. */
export async function recordOperations(scope: CaseScope, entries: Entry[]): Promise<boolean> {
  const { trx, tenant, now, case: aCase } = scope;
  let number = operationCount(aCase);
  const rows = entries.flatMap(({ operation, request = null, asked = false }) => {
    const system = takerOf(scope, operation.kind)?.name;
    if (!system) return [];
    const ids = { id: `${aCase.id}-operation-${++number}`, number, tenant_id: tenant.id, case_id: aCase.id };
    return [{ ...ids, system, operation, request, asked, recorded_at: now, due_at: now }];
  });
  if (rows.length === 0) return false;
  for (const some of chunksOf(rows, ROWS_PER_INSERT)) await trx('shop_operations').insert(some);
  updateCommonState(scope, { shop_operation_count: number });
  return true;
}

/** For what has happened whatever the system says, such as goods handed over. A refusal goes before a person. */
export async function tellShop(scope: CaseScope, operations: Operation[]): Promise<void> {
  await recordOperations(
    scope,
    operations.map((operation) => ({ operation })),
  );
}

/** For what the case will do only if the system agrees. False if there is nobody to ask, and the case may go ahead. */
export const askShop = (scope: CaseScope, request: string, operation: Operation): Promise<boolean> =>
  recordOperations(scope, [{ operation, request, asked: true }]);

export type Answer = 'pending' | 'confirmed' | 'declined';

/** Leaves out the requests under which nothing was recorded. */
export async function answersTo(
  { trx, case: aCase }: CaseScope,
  requests: string[],
): Promise<Map<string | null, Answer>> {
  const rows = operationCount(aCase) === 0 ? [] : await operationsOf(trx, aCase.id).whereIn('request', requests);
  const answers = new Map<string | null, Answer>();
  for (const { request, status } of rows) {
    if (UNFINISHED.includes(status)) answers.set(request, 'pending');
    else if ((answers.get(request) ?? 'confirmed') === 'confirmed')
      answers.set(request, status === 'declined' ? status : 'confirmed');
  }
  return answers;
}

export const answerTo = async (scope: CaseScope, request: string): Promise<Answer | undefined> =>
  (await answersTo(scope, [request])).get(request);

async function lastUnfinished({ trx, case: aCase }: CaseScope, only: { asked?: true } = {}) {
  if (operationCount(aCase) === 0) return undefined;
  return unfinishedOf(trx, aCase.id).where(only).clearOrder().orderBy('number', 'desc').first();
}

/** Whether a system has yet to answer something that the case has asked. */
export const awaitsAnswer = async (scope: CaseScope): Promise<boolean> =>
  (await lastUnfinished(scope, { asked: true })) !== undefined;

export const hasUnconfirmed = async (scope: CaseScope): Promise<boolean> => (await lastUnfinished(scope)) !== undefined;

/** Whether a call is under way that has not failed yet, and so is worth a short wait. */
export const isSending = async (scope: CaseScope): Promise<boolean> => (await nextToSend(scope))?.failures === 0;

/** Urgent news that something is done. It waits until every operation of the case has been confirmed. */
export async function tellCustomerOnceConfirmed(scope: CaseScope, news: Phrase): Promise<void> {
  const last = await lastUnfinished(scope);
  await (last ? updateOperation(scope.trx, last, { news }) : tellCustomer(scope, news, { urgent: true }));
}

export async function tellConfirmedNews(scope: CaseScope): Promise<void> {
  if (await hasUnconfirmed(scope)) return;
  for (const row of await operationsOf(scope.trx, scope.case.id).whereNotNull('news')) {
    if (row.news) await tellCustomer(scope, row.news, { urgent: true });
    await updateOperation(scope.trx, row, { news: null });
  }
}
