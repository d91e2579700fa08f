import type { Dependencies } from '../cases/dependencies.ts';
import { awaitsTimelyReply, expireQuestion, getQuestion } from '../questions/questions.ts';
import { check } from './check.ts';
import { whileUnderway } from './step.ts';

const LOOK_AGAIN_MS = 1000;

export function questionActivities(dependencies: Dependencies) {
  const { db } = dependencies;
  return {
    checkAnswer: (case_id: string, question_id: string) =>
      check<string | null>(dependencies, case_id, async (scope) => {
        const question = await getQuestion(scope.trx, question_id);
        if (question.status !== 'open') return { result: question.answer };
        const not_before_ms = (await awaitsTimelyReply(scope, question)) ? scope.now.getTime() + LOOK_AGAIN_MS : 0;
        const at_ms = Math.max(question.expires_at.getTime(), not_before_ms);
        return {
          waiting_for: 'customer',
          alarm: { at_ms, summary: "The customer's time to answer", number: 0 },
        };
      }),

    expireQuestion: (case_id: string, id: string): Promise<void> =>
      whileUnderway(db, case_id, async (scope) => expireQuestion(scope, await getQuestion(scope.trx, id))),
  };
}
