import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { check } from '../../../core/steps/check.ts';
import { sortActivities } from '../../../core/steps/sort.ts';
import { whileUnderway } from '../../../core/steps/step.ts';
import { type ConversationScope, withConversation } from '../record/state.ts';
import { noteProgress, writesOf } from '../record/writes.ts';
import { askAgent, routeMessage } from './agent.ts';
import { nextInConversation } from './next.ts';
import { answerFromRecord } from './plain-status.ts';
import { runToolCall } from './tool-calls.ts';
import { writeToolNamed } from './tools/index.ts';
import { endTurn } from './turns.ts';

export function conversationActivities(dependencies: Dependencies) {
  const inConversation = <Result>(case_id: string, work: (scope: ConversationScope) => Promise<Result>) =>
    whileUnderway(dependencies.db, case_id, withConversation(work));
  const underway = async (scope: ConversationScope, write_id: string) =>
    (await writesOf(scope, 'underway')).find(({ id }) => id === write_id);

  return sortActivities(
    {
      nextInConversation: (case_id: string) => check(dependencies, case_id, withConversation(nextInConversation)),
      async routeMessage(case_id: string, turn: number): Promise<void> {
        await routeMessage(dependencies, case_id, turn);
        await answerFromRecord(dependencies, case_id, turn);
      },
      askAgent: (case_id: string, turn: number, step: number) => askAgent(dependencies, case_id, turn, step),
      runToolCall: (case_id: string, entry: number, index: number) => runToolCall(dependencies, case_id, entry, index),
      endTurn: (case_id: string, turn: number) => inConversation(case_id, (scope) => endTurn(scope, turn)),

      async callOutForWrite(case_id: string, write_id: string): Promise<void> {
        const { tenant, write } = await inConversation(case_id, async (scope) => ({
          tenant: scope.tenant,
          write: await underway(scope, write_id),
        }));
        const record = write && (await writeToolNamed(write.tool)?.callOut?.(dependencies, tenant, write));
        await inConversation(case_id, async (scope) => {
          const current = await underway(scope, write_id);
          if (!current || current.progress.called_out) return;
          await record?.(scope);
          await noteProgress(scope, current, { called_out: true });
        });
      },

      notePaymentStarted: (case_id: string, write_id: string): Promise<void> =>
        inConversation(case_id, async (scope) => {
          const write = await underway(scope, write_id);
          if (write) await noteProgress(scope, write, { payment_started: true });
        }),
    },
    'routeMessage',
    'askAgent',
    'runToolCall',
    'callOutForWrite',
  );
}
