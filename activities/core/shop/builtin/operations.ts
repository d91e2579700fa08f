import type { Handler, Keyed, OperationResult } from '../../../connectors/capabilities/operations.ts';
import type { Db } from '../../../db/database.ts';
import { type CaseScope, withCase } from '../../cases/scope.ts';
import { step, storedResult } from '../../steps/step.ts';

/**
 * A change to our own tables is a step of its case: it commits with its result, once for each key. A workflow makes the
 * same change inside the step that causes it, and so never waits for the built-in system.
 */
export const asStep = <Details>(
  db: Db,
  change: (scope: CaseScope, operation: Keyed & Details) => Promise<{ refused: string } | void>,
): Handler<Details> => ({
  send: (operation) =>
    step<OperationResult>(db, operation.case_id, operation.key, async (scope) => {
      const outcome = await change(scope, operation);
      return outcome ? { status: 'refused', code: outcome.refused } : { status: 'applied' };
    }),
  find: ({ case_id, key }) =>
    withCase(db, case_id, async (scope) => (await storedResult<OperationResult>(scope, key))?.result ?? null),
});
