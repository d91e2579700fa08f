import { z } from 'zod';
import type { Handler, Keyed } from '../../../connectors/capabilities/operations.ts';
import { type CaseScope, withCase } from '../../../core/cases/scope.ts';
import { step, storedResult } from '../../../core/steps/step.ts';
import type { Db } from '../../../db/database.ts';

const result = z.union([
  z.object({ status: z.literal('applied') }),
  z.object({ status: z.literal('refused'), code: z.string() }),
]);

/**
 * A change to our own tables is a step of its case: it commits with its result, once for each key. A workflow makes the
 * same change inside the step that causes it, and so never waits for the built-in system.
 */
export const asStep = <Details>(
  db: Db,
  change: (scope: CaseScope, operation: Keyed & Details) => Promise<{ refused: string } | void>,
): Handler<Details> => ({
  send: (operation) =>
    step(db, operation.case_id, operation.key, result, async (scope) => {
      const outcome = await change(scope, operation);
      return outcome ? { status: 'refused', code: outcome.refused } : { status: 'applied' };
    }),
  find: ({ case_id, key }) =>
    withCase(db, case_id, async (scope) => (await storedResult(scope, key, result))?.result ?? null),
});
