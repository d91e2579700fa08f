import { ApplicationFailure, ApplicationFailureCategory } from '@temporalio/common';
import { CASE_CONCLUDED, type Look, UNCONFIRMED } from '../../../policy/case-protocol.ts';
import { type Db, jsonb, writeBehind } from '../../db/database.ts';
import { type CaseScope, lockCase, withCase, workOnCase } from '../cases/scope.ts';

type Work<Result> = (scope: CaseScope) => Promise<Result>;

/** A case can be cancelled between any two steps. The next one then ends the process, and the case goes on to close. */
export function requireUnderway({ case: { outcome } }: CaseScope): void {
  if (outcome === null) return;
  throw ApplicationFailure.create({
    type: CASE_CONCLUDED,
    message: `The case has ended as ${outcome}`,
    nonRetryable: true,
    category: ApplicationFailureCategory.BENIGN,
  });
}

/** For work that is safe to repeat as it is, such as reading what a case waits for. */
export const whileUnderway = <Result>(db: Db, case_id: string, work: Work<Result>): Promise<Result> =>
  withCase(db, case_id, (scope) => {
    requireUnderway(scope);
    return work(scope);
  });

const readResult = <Result>(trx: Db, case_id: string, name: string) =>
  trx('case_steps').where({ case_id, name }).first<{ result: Result } | undefined>('result');

export const storedResult = <Result>(scope: CaseScope, name: string) =>
  readResult<Result>(scope.trx, scope.case.id, name);

/** For a wait whose answer the record may not show for ever: once `look` finds its result, that is stored as a step's. */
export const lookOnce = <Result>(
  db: Db,
  case_id: string,
  name: string,
  look: Work<Look<Result>>,
): Promise<Look<Result>> => once<Result, Look<Result>>(db, case_id, name, look);

/**
 * Runs once per case and name: the effect and its result commit together, and a repeat gets the stored result. That
 * makes a retry safe, and lets a workflow start again from the top and arrive where its case stands.
 */
export async function step<Result>(db: Db, case_id: string, name: string, work: Work<Result>): Promise<Result> {
  const run = async (scope: CaseScope) => ({ result: await work(scope) });
  return (await once<Result, { result: Result }>(db, case_id, name, run)).result;
}

const once = <Result, Found extends Look<Result>>(db: Db, case_id: string, name: string, look: Work<Found>) =>
  db.transaction(async (trx) => {
    // One trip, but two statements: only one that starts after the lock sees what its last holder stored.
    const [locked, done] = await Promise.all([lockCase(trx, case_id), readResult<Result>(trx, case_id, name)]);
    return workOnCase(trx, locked, async (scope): Promise<Found | { result: Result }> => {
      requireUnderway(scope);
      if (done) return done;
      const found = await look(scope);
      if ('result' in found && found.result !== UNCONFIRMED)
        await writeBehind(trx('case_steps').insert({ case_id, name, result: jsonb(trx, found.result ?? null) }));
      return found;
    });
  });
