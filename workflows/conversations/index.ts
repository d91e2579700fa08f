import { continueAsNew } from '@temporalio/workflow';
import type { CaseResult, CaseStart } from '../../policy/case-protocol.ts';
import { runCase } from '../cases/run-case.ts';
import { startPaying } from '../credit/index.ts';
import { deliver } from '../delivery/index.ts';
import { returnCase } from '../returns/index.ts';
import { activitiesOf, orElse } from '../shared/activities.ts';
import { signalCase, startCase } from '../shared/children.ts';

const { database, outside, lookup, model } = activitiesOf<'conversation'>();

/** Keeps a history short enough to replay quickly. The transcript is in Postgres, so a new run loses nothing. */
const TURNS_PER_RUN = 20;

/**
 * A customer is talking to us. They may go on talking while an approval, a parcel or a bank is awaited, so there is one
 * wait, and the record says what is due next. A timer only makes the workflow look again.
 */
export function conversation(start: CaseStart): Promise<CaseResult> {
  return runCase(start, async (aCase) => {
    for (let turns = 0; turns < TURNS_PER_RUN;) {
      const next = await aCase.until(() => database.nextInConversation(aCase.id));
      switch (next.step) {
        case 'answer':
          await answerMessage(aCase.id, next.turn, next.needs_routing);
          turns++;
          break;
        case 'call_out':
          await outside.callOutForWrite(aCase.id, next.write_id);
          break;
        case 'chase_approval':
          await database.chaseApproval(aCase.id, next.approval_id, next.number);
          break;
        case 'apply_approval':
          await database.applyApproval(aCase.id, next.approval_id);
          break;
        case 'pay':
          await startPaying(aCase, next.remedy_id);
          await database.notePaymentStarted(aCase.id, next.write_id);
          break;
        case 'wake_return':
          if (!(await startCase(returnCase, next.start))) await signalCase(next.notice);
          break;
        case 'send_code':
          await deliver({ case_id: null, message_id: next.message_id });
          break;
        case 'end':
          return;
      }
    }
    await continueAsNew<typeof conversation>(start);
  });
}

/** One turn. Whatever gives up on the way, `endTurn` leaves the customer with an answer or a specialist. */
async function answerMessage(case_id: string, turn: number, needs_routing: boolean): Promise<void> {
  if (needs_routing) await orElse(model.showing(`Read message ${turn}`).routeMessage(case_id, turn), undefined);

  for (let step = 1; ; step++) {
    const move = await orElse(model.showing(`Turn ${turn}, step ${step}`).askAgent(case_id, turn, step), null);
    if (move === null) break;
    const run = (index: number) =>
      orElse(lookup.showing(`Tool ${move.tools?.[index]}`).runToolCall(case_id, move.entry, index), null);
    await Promise.all(move.reads.map(run));
    for (const index of move.writes) await run(index);
  }
  await database.endTurn(case_id, turn);
}
