import { phrase } from '../../../policy/messages/render.ts';
import { Refusal } from '../../../policy/refusal.ts';
import type { InboxRow } from '../../connectors/capabilities/message.ts';
import { applyEvent } from '../../core/cases/events.ts';
import { type CaseScope, enterCase } from '../../core/cases/scope.ts';
import { updateInbound } from '../../core/inbox/rows.ts';
import type { SenderScope } from '../../core/inbox/sender-scope.ts';
import { tellCustomer } from '../../core/outbox/queue.ts';
import { askStaffToAnswer } from '../../core/outbox/tasks.ts';
import { receiveReply, storeInbound } from '../../core/questions/replies.ts';
import { receiveInConversation } from '../../kinds/conversations/record/incoming.ts';
import { takeEffect } from '../cases/event-effects.ts';
import { showToStaff } from './unprompted.ts';

// How a message that has found its case takes effect there.

/** One message, or the photos of one album. */
export type Batch = [InboxRow, ...InboxRow[]];

export const readingsOf = (batch: Batch) =>
  batch.flatMap(({ text, english }) => [text, english ?? '']).filter((reading) => reading.trim());

export interface Take {
  type: 'reply' | 'photos';
  /** Returns what to note about it. */
  effect(scope: CaseScope, written: Parameters<typeof storeInbound>[1]): Promise<string>;
}

export const reply = (read_as: string): Take => ({
  type: 'reply',
  effect: (scope, written) => receiveReply(scope, { ...written, read_as }),
});

/** `said` stands in for the words of a button, which are cut short. */
export const inChat = (answers_position: number, said?: string): Take => ({
  type: 'reply',
  effect: (scope, written) =>
    receiveInConversation(scope, { ...written, text: said ?? written.text, answers_position }),
});

export const photosFor = (file_ids: string[]): Take => ({
  type: 'photos',
  async effect(scope, written) {
    await storeInbound(scope, written);
    return takeEffect(scope, { event_id: '', type: 'photos', photo_file_ids: file_ids }, 'customer');
  },
});

/** The same number means something else in the question that has replaced the one they answered. */
export const refuseOutdated: Take = {
  type: 'reply',
  async effect(scope, written) {
    await storeInbound(scope, written);
    await tellCustomer(scope, phrase('answer_outdated', {}), { topic: null });
    await askStaffToAnswer(scope);
    return 'The customer answered a question that has been replaced';
  },
};

export async function giveTo(scope: SenderScope, batch: Batch, case_id: string, take: Take): Promise<void> {
  const [{ id, channel }] = batch;
  const text = batch.flatMap((message) => message.text || []).join('\n');
  const received_at = batch.at(-1)?.received_at;
  const written = { channel, text, received_at, file_ids: batch.flatMap(({ file_ids }) => file_ids) };
  const actor = 'customer';
  try {
    // A savepoint, so that a case that refuses the message keeps no trace of it.
    const recorded = await scope.trx.transaction((trx) =>
      enterCase(trx, case_id, (scope) =>
        applyEvent(scope, { key: id, type: take.type, actor }, () => take.effect(scope, written)),
      ),
    );
    scope.recorded.push(recorded);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    for (const message of batch) await showToStaff(scope, message);
    return;
  }
  for (const message of batch) await updateInbound(scope.trx, message, { status: 'routed', case_id });
}
