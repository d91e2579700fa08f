import { ApplicationFailure, CancellationScope } from '@temporalio/workflow';
import { CASE_CONCLUDED, type CaseResult, type CaseStart } from '../../policy/case-protocol.ts';
import { coreProxies } from '../shared/activities.ts';
import { RunningCase } from './running-case.ts';

const { database } = coreProxies;

const saysConcluded = (error: unknown): boolean =>
  error instanceof Error &&
  ((error instanceof ApplicationFailure && error.type === CASE_CONCLUDED) || saysConcluded(error.cause));

/** Runs a case's business process, then closes the case. Every kind of case starts here. */
export function runCase(start: CaseStart, process: (aCase: RunningCase) => Promise<void>): Promise<CaseResult> {
  const aCase = new RunningCase(start);

  // Cancelling the workflow asks to cancel the case. It must not cut a payment short or leave the customer untold.
  void CancellationScope.current().cancelRequested.catch(() =>
    CancellationScope.nonCancellable(async () => aCase.hear(await database.cancelFromTemporal(aCase.id))),
  );

  return CancellationScope.nonCancellable(async () => {
    try {
      await process(aCase);
    } catch (error) {
      if (!saysConcluded(error)) throw error;
    }
    return aCase.close();
  });
}

/** For an event on a case that already has its outcome. Only owed money or an untold customer keeps it open. */
export const followUp = (start: CaseStart): Promise<CaseResult> => runCase(start, async () => {});
