import { Context } from '@temporalio/activity';
import { z } from 'zod';
import type { AskContext, ModelAnswer } from '../../model/gateway.ts';
import type { ModelTask } from '../../model/task.ts';
import type { Dependencies } from '../cases/dependencies.ts';
import type { CaseScope } from '../cases/scope.ts';
import { reportProgress } from './heartbeat.ts';
import { step, storedResult, whileUnderway } from './step.ts';

/** Runs a call to the gateway from an activity. */
export function askingModel<Answer>(
  about: Pick<AskContext, 'tenant_id' | 'case_id'>,
  ask: (context: AskContext) => Promise<Answer>,
): Promise<Answer> {
  const { info, cancellationSignal } = Context.current();
  return ask({ ...about, attempt: info.attempt, signal: cancellationSignal, onRequest: reportProgress });
}

interface ModelStep<Input, Output, Result> {
  task: ModelTask<Input, Output>;
  /** Null if there is nothing to ask. */
  input(scope: CaseScope): Promise<Input | null>;
  /** The result enters history, so whatever the model wrote belongs in the case's record instead. */
  apply(scope: CaseScope, answer: ModelAnswer<Output> | null): Promise<Result>;
  /** If `apply` has one. */
  result?: z.ZodType<Result>;
}

/** As `step`, with a question to a model between two transactions. A step that is already stored asks nothing. */
export async function modelStep<Input, Output, Result>(
  { db, model }: Dependencies,
  case_id: string,
  name: string,
  parts: ModelStep<Input, Output, Result>,
): Promise<Result> {
  const { tenant_id, input } = await whileUnderway(db, case_id, async (scope) => ({
    tenant_id: scope.tenant.id,
    input: (await storedResult(scope, name)) ? null : await parts.input(scope),
  }));
  const answer =
    input === null
      ? null
      : await askingModel({ tenant_id, case_id }, (context) => model.ask(parts.task, input, context));
  return step(db, case_id, name, parts.result ?? z.custom<Result>((stored) => stored === null), (scope) =>
    parts.apply(scope, answer),
  );
}
