import { recalledGoods } from '../../../../policy/recalls/affected.ts';
import { type RecallEntry, recallRequest, recallState } from '../../../../policy/recalls/contracts.ts';
import { type Entry, selectEntries } from '../../../core/batches/entries.ts';
import { caseRecord } from '../../../core/cases/record.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { getRemedy } from '../../../core/ledger/remedies.ts';
import { derivedId } from '../../../files/hashes.ts';

export const record = caseRecord(recallRequest, recallState);
export const { requestOf, stateOf, updateState } = record;

export const goodsInRecall = (scope: CaseScope): string => recalledGoods(requestOf(scope), stateOf(scope).name);

export async function findEntry(
  { trx, case: { id } }: CaseScope,
  entry_id: string,
): Promise<Entry<RecallEntry> | undefined> {
  return selectEntries(trx, id).where({ entry_id }).first<Entry<RecallEntry> | undefined>();
}

/** A sale has one entry, so its order says which. */
export const entryIdOf = (order_id: string): string => derivedId(order_id);

export const entryOfRemedy = async (scope: CaseScope, remedy_id: string) =>
  findEntry(scope, entryIdOf((await getRemedy(scope.trx, remedy_id)).order_id));
