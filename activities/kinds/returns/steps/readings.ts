import { z } from 'zod';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { readFiles } from '../../../core/cases/files.ts';
import type { CaseScope } from '../../../core/cases/scope.ts';
import { modelStep } from '../../../core/steps/model-step.ts';
import type { ModelAnswer } from '../../../model/gateway.ts';
import { namedItems } from '../record/named-items.ts';
import { judgeCasePhotos } from '../record/photos.ts';
import { noteTried, requestOf, stateOf, updateState } from '../record/state.ts';
import { assessCondition } from './tasks/assess-condition.ts';
import { classifyDefect } from './tasks/classify-defect.ts';
import { readReceipt } from './tasks/read-receipt.ts';

// What a model sees in a return's pictures. These only note it on the case; pure functions decide what follows.

const MOST_PHOTOS_SHOWN = 8;
const MOST_RECEIPT_BYTES = 8 * 2 ** 20;

/** A model is shown only photos that have passed the checks in code. */
async function usablePhotos(scope: CaseScope) {
  const { usable_file_ids, passed } = await judgeCasePhotos(scope);
  const files = await readFiles(scope.trx, scope.tenant.id, usable_file_ids.slice(-MOST_PHOTOS_SHOWN));
  const product_name = (await namedItems(scope)).map(({ name }) => name).join(', ');
  return files.length > 0 && passed ? { product_name, photos: files.map(({ bytes }) => bytes) } : null;
}

function outputOf<Output>(
  scope: CaseScope,
  what: string,
  answer: ModelAnswer<Output> | null,
): (Output & { model: string }) | null {
  if (answer?.answered) return { ...answer.output, model: answer.model };
  if (answer) noteTried(scope, `No model ${what} (${answer.cause.replace('_', ' ')})`);
  return null;
}

export function readingActivities(dependencies: Dependencies) {
  return {
    readReceipt: (case_id: string): Promise<void> =>
      modelStep(dependencies, case_id, 'read receipt', {
        task: readReceipt,
        async input(scope) {
          let room = MOST_RECEIPT_BYTES;
          const files = (await readFiles(scope.trx, scope.tenant.id, requestOf(scope).receipt_file_ids))
            .filter(({ bytes }) => (room -= bytes.length) >= 0)
            .map(({ kind, bytes }) => ({ type: kind === 'pdf' ? ('pdf' as const) : ('jpeg' as const), bytes }));
          if (files.length === 0) noteTried(scope, 'The receipt is too large to be read');
          return files.length > 0 ? { files } : null;
        },
        apply: async (scope, answer) =>
          updateState(scope, { receipt_reading: outputOf(scope, 'read the receipt', answer) }),
      }),

    /** Returns whether the photos suggest a defect. Without a verdict, the associate's word stands. */
    assessCondition: (case_id: string, round: number): Promise<boolean> =>
      modelStep(dependencies, case_id, `assess condition ${round}`, {
        task: assessCondition,
        result: z.boolean(),
        input: usablePhotos,
        async apply(scope, answer) {
          const verdict = outputOf(scope, 'judged the condition', answer);
          if (verdict) updateState(scope, { condition_verdict: verdict });
          const suspected = Boolean(verdict?.shows_product && verdict.defect_suspected);
          if (suspected) {
            updateState(scope, {
              photos_needed: Math.max(stateOf(scope).photos_needed, scope.tenant.policy.returns.defect_photos),
            });
          }
          return suspected;
        },
      }),

    classifyDefect: (case_id: string, round: number): Promise<void> =>
      modelStep(dependencies, case_id, `classify defect ${round}`, {
        task: classifyDefect,
        async input(scope) {
          // An earlier round's finding must not stand in for this one if no model answers now.
          updateState(scope, { defect_classification: null });
          const evidence = await usablePhotos(scope);
          return evidence && { ...evidence, fault_description: requestOf(scope).fault_description };
        },
        apply: async (scope, answer) =>
          updateState(scope, { defect_classification: outputOf(scope, 'classified the fault', answer) }),
      }),
  };
}
