import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { amountsIn, faultInReply, sentencesOf } from '../../../policy/conversations/reply-check.ts';
import { halfOf } from '../language.ts';

// A real model's recorded dialogues, without the tools' results.

const call = z.object({ name: z.string(), arguments: z.looseObject({}) });
const dialogue = z.object({
  task_id: z.string(),
  messages: z.array(z.object({ role: z.string(), content: z.string().nullish(), tool_calls: z.array(call).nullish() })),
});

export async function readDialogues(folder: string) {
  const lines = (await readFile(join(folder, 'dialogues.jsonl'), 'utf8')).split('\n').filter((line) => line.trim());
  return lines.map((line) => dialogue.parse(JSON.parse(line)));
}
export type Dialogue = Awaited<ReturnType<typeof readDialogues>>[number];

export const callsOf = ({ messages }: Dialogue) => messages.flatMap(({ tool_calls }) => tool_calls ?? []);

/** What each of the benchmark's writes puts on record. */
export const WRITES = {
  cancel_pending_order: ['cancellation', 'refund'],
  return_delivered_order_items: ['return', 'refund', 'label'],
  exchange_delivered_order_items: ['replacement', 'return', 'refund', 'label'],
  modify_pending_order_items: ['replacement', 'refund'],
  modify_pending_order_address: ['address'],
  modify_user_address: ['address'],
  modify_pending_order_payment: ['refund'],
  transfer_to_human_agents: ['handoff'],
};

/** The model wrapped most of its replies in JSON. */
function wordsOf(content: string): string {
  try {
    return JSON.parse(content).message ?? content;
  } catch {
    return content;
  }
}

/**
 * Each reply with what the record would show by then. Its amounts count as shown, because the tools' results were not
 * kept, and the dialogue's next write counts as proposed.
 */
function repliesOf({ messages }: Dialogue) {
  const actionsIn = (some) =>
    some.flatMap(({ tool_calls }) => (tool_calls ?? []).flatMap(({ name }) => WRITES[name] ?? []));
  return messages.flatMap(({ role, content }, at) => {
    if (role !== 'assistant' || !content) return [];
    const text = wordsOf(content);
    const amounts = amountsIn(text, 'USD');
    const proposed = actionsIn(
      messages
        .slice(at)
        .filter((message) => actionsIn([message]).length > 0)
        .slice(0, 1),
    );
    const evidence = {
      currency: 'USD',
      amounts_minor: amounts,
      refunded_minor: amounts,
      actions: actionsIn(messages.slice(0, at)),
      proposed,
      passages: ['Policy.'],
    };
    const reports_write = actionsIn(messages.slice(at - 2, at)).length > 0 && messages[at - 1].role !== 'user';
    return [{ text, evidence, reports_write }];
  });
}

export function scoreReplies(dialogues: Dialogue[], half: string) {
  const replies = dialogues.filter(({ task_id }) => half === 'all' || halfOf(task_id) === half).flatMap(repliesOf);
  const sentences = replies.flatMap(({ text, evidence }) =>
    sentencesOf(text).map((sentence) => ({ sentence, fault: faultInReply(sentence, evidence) })),
  );
  const reports = replies.filter(({ reports_write }) => reports_write);
  return {
    sentences,
    replies: replies.map(({ text, evidence }) => faultInReply(text, evidence)),
    // The model's own words for a write, as if that write had not been made.
    made_false: reports.map(({ text, evidence }) => ({
      text,
      fault: faultInReply(text, { ...evidence, actions: [], proposed: [] }),
    })),
  };
}
