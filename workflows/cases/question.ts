import { coreProxies } from '../shared/activities.ts';
import type { RunningCase } from './running-case.ts';

const { database } = coreProxies;

/** The value of the option that the customer chose, or null if their time ran out. */
export const awaitAnswer = (aCase: RunningCase, question_id: string): Promise<string | null> =>
  aCase.until(
    () => database.checkAnswer(aCase.id, question_id),
    () => database.expireQuestion(aCase.id, question_id),
  );
