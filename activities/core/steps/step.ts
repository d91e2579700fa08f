import { ApplicationFailure, ApplicationFailureCategory } from '@temporalio/common';
import { z } from 'zod';
import { CASE_CONCLUDED, type Checked, UNCONFIRMED } from '../../../policy/case-protocol.ts';
import { asJson, type Db, writeBehind } from '../../db/database.ts';
import { type CaseScope, lockCase, withCase, workOnCase } from '../cases/scope.ts';

type Work<Result> = (scope: CaseScope) => Promise<Result>;

/** A case can be cancelled between any two steps. The next one then ends the process, and the case goes on to close. */
function requireUnderway({ case: { outcome } }: CaseScope): void {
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

const readResult = (trx: Db, case_id: string, name: string) =>
  trx('case_steps').where({ case_id, name }).first('result');

/** Undefined unless the step has been taken. */
export async function storedResult<Result>(scope: CaseScope, name: string, schema?: z.ZodType<Result>) {
  const done = await readResult(scope.trx, scope.case.id, name);
  return done && { result: schema ? schema.parse(done.result) : null };
}

export const storeResult = ({ trx, case: { id: case_id } }: CaseScope, name: string, result: unknown): Promise<void> =>
  writeBehind(trx('case_steps').insert({ case_id, name, result: asJson(trx, result ?? null) }));

/**
 * Runs once per case and name: the effect and its result commit together, and a repeat gets the stored result. That
 * makes a retry safe, and lets a workflow start again from the top and arrive where its case stands. A step with a
 * result gives its schema, which must take what earlier releases stored.
 */
export function step<Result extends void | null>(
  db: Db,
  case_id: string,
  name: string,
  work: Work<Result>,
): Promise<Result>;
export function step<Result>(
  db: Db,
  case_id: string,
  name: string,
  schema: z.ZodType<Result>,
  work: Work<NoInfer<Result>>,
): Promise<Result>;
export async function step(
  db: Db,
  case_id: string,
  name: string,
  ...parts: [Work<unknown>] | [z.ZodType, Work<unknown>]
) {
  const [schema, work] = parts.length === 1 ? [z.null(), parts[0]] : parts;
  return (await once(db, case_id, name, schema, async (scope) => ({ result: await work(scope) }))).result;
}

/** As `step`, for work that may not find its result yet. Only a result is stored. */
export const once = <Result, Found extends Checked<Result>>(
  db: Db,
  case_id: string,
  name: string,
  schema: z.ZodType<Result>,
  work: Work<Found>,
) =>
  db.transaction(async (trx) => {
    // One trip, but two statements: only one that starts after the lock sees what its last holder stored.
    const [locked, done] = await Promise.all([lockCase(trx, case_id), readResult(trx, case_id, name)]);
    return workOnCase(trx, locked, async (scope): Promise<Found | { result: Result }> => {
      requireUnderway(scope);
      if (done) return { result: schema.parse(done.result) };
      const found = await work(scope);
      if ('result' in found && found.result !== UNCONFIRMED) await storeResult(scope, name, found.result);
      return found;
    });
  });

/** For the schemas of steps' results. */
export const unconfirmed = z.literal(UNCONFIRMED);
export const idOrNull = z.string().nullable();
