import { z } from 'zod';
import { localDate } from '../../../../policy/time.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit } from '../../../core/cases/scope.ts';
import { getMessage } from '../../../core/outbox/rows.ts';
import { askingModel, modelStep } from '../../../core/steps/model-step.ts';
import { step, storedResult, whileUnderway } from '../../../core/steps/step.ts';
import { rowsOf } from '../../../db/database.ts';
import {
  type Block,
  type Briefing,
  callsIn,
  type Conversing,
  type Entry,
  type Prompt,
  textIn,
} from '../../../model/conversation.ts';
import { toBlock } from '../../../model/request.ts';
import { accountOfCase, openSafetyReport } from '../../safety/commands.ts';
import { handOff } from '../record/handoff.ts';
import {
  type ConversationScope,
  saidSince,
  stateOf,
  type Turn,
  updateState,
  withConversation,
  withSpecialist,
} from '../record/state.ts';
import { appendEntry, frozenPrompt, lastEntry, readTranscript } from '../record/transcript.ts';
import { writesOf } from '../record/writes.ts';
import { offlineAgent } from './offline-agent/index.ts';
import { agentPrompt } from './prompt.ts';
import { acceptReply, acceptSilence, keepAside } from './replies.ts';
import { routeMessage as task } from './route-message.ts';
import { appendToolResults, requireHandoff } from './tool-calls.ts';
import { toolNamed } from './tools/index.ts';

/** The calls in an assistant's entry, by their index. With none, the agent must try its reply again. */
const moveSchema = z.object({
  entry: z.int(),
  reads: z.array(z.int()),
  writes: z.array(z.int()),
  /** Only names that we know, since the model may say anything. */
  tools: z.array(z.string()).optional(),
});
export type Move = z.infer<typeof moveSchema>;

/** A transcript may never be trimmed, so past this many entries the model starts a new one, with a recap. */
const ENTRIES_PER_TRANSCRIPT = 120;
const MESSAGES_IN_RECAP = 12;

const turnNumbered = ({ memory: { turn } }: ConversationScope, number: number) =>
  turn?.number === number ? turn : null;

const isPlain = (scope: ConversationScope, { consent, must_hand_off }: Turn) =>
  scope.case.customer_id !== null && consent === null && !must_hand_off && !scope.memory.unsent.apology;

export const routeMessage = (dependencies: Dependencies, case_id: string, number: number): Promise<null> =>
  modelStep(dependencies, case_id, `route ${number}`, {
    task,
    input: withConversation(async (scope) => {
      const turn = turnNumbered(scope, number);
      if (!turn) return null;
      const { intent, reply } = stateOf(scope);
      return { text: (await getMessage(scope.trx, turn.message_id)).text, asked: reply?.text ?? '', earlier: intent };
    }),
    apply: (scope, answer) =>
      withConversation(async (scope) => {
        const turn = turnNumbered(scope, number);
        if (!turn || !answer?.answered) return null;
        const { intent } = answer.output;
        turn.routed = true;
        turn.only_status = intent === 'order_status' && answer.output.only_status === true && isPlain(scope, turn);
        updateState(scope, { intent });
        await audit(scope, {
          action: 'message.routed',
          actor: 'agent',
          summary: `Read the request as: ${intent.replaceAll('_', ' ')}`,
          result: { intent },
        });
        if (intent === 'human') requireHandoff(scope, { reason: 'asked_for_person' });
        if (!answer.output.harm) return null;
        const account = accountOfCase(scope.case, (await getMessage(scope.trx, turn.message_id)).text);
        await openSafetyReport(scope, account, {
          harm: answer.output.harm,
          recognised_by: answer.model,
          answered: true,
        });
        if (!withSpecialist(scope)) await handOff(scope, { reason: 'safety' });
        turn.answered = true;
        return null;
      })(scope),
  });

/** One call to the agent. Null once the turn needs no more. */
export async function askAgent(
  { db, model }: Dependencies,
  case_id: string,
  number: number,
  step_number: number,
): Promise<Move | null> {
  const name = `agent ${number}.${step_number}`;
  const { tenant_id, question } = await whileUnderway(
    db,
    case_id,
    withConversation(async (scope) => {
      const turn = (await storedResult(scope, name)) ? null : turnNumbered(scope, number);
      return { tenant_id: scope.tenant.id, question: turn && (await prepareStep(scope, turn, step_number)) };
    }),
  );
  const answer = question && (await askingModel({ tenant_id, case_id }, (asking) => model.converse(question, asking)));
  return step(
    db,
    case_id,
    name,
    moveSchema.nullable(),
    withConversation(async (scope) => {
      const turn = turnNumbered(scope, number);
      return turn && answer?.answered ? takeStep(scope, turn, answer.output) : null;
    }),
  );
}

async function prepareStep(scope: ConversationScope, turn: Turn, step_number: number): Promise<Conversing | null> {
  const { steps_per_turn, turn_budget_usd, failures_before_handoff } = scope.tenant.policy.conversations;
  if (!turn.routed || turn.answered || isClaimed(scope)) return null;
  if (!turn.briefed) await brief(scope, turn);
  await appendToolResults(scope);

  if (scope.memory.failures >= failures_before_handoff) return null;
  if (step_number > steps_per_turn || (await spentMicroUsd(scope, turn)) > turn_budget_usd * 1_000_000) {
    requireHandoff(scope, { reason: 'turn_limit' });
    return null;
  }
  return agentStep(await frozenPrompt(scope, agentPrompt(scope.tenant.policy)), await readTranscript(scope));
}

export const agentStep = (prompt: Prompt, transcript: Entry[]): Conversing => ({
  task: 'support_agent',
  tier: 'top',
  timeout_s: 45,
  ...prompt,
  transcript,
  offline: offlineAgent,
});

const isClaimed = (scope: ConversationScope) => withSpecialist(scope) && stateOf(scope).claimed_by !== null;

async function spentMicroUsd({ trx, case: { id } }: ConversationScope, { began_at }: Turn): Promise<number> {
  const [row] = await rowsOf<{ spent: number }>(
    trx,
    'select coalesce(sum(cost_micro_usd), 0) as spent from model_calls where case_id = :id and at >= :began_at',
    { id, began_at },
  );
  return row?.spent ?? 0;
}

/** Gives the model the customer's message, what was said since it last looked, and what code has established. */
async function brief(scope: ConversationScope, turn: Turn): Promise<void> {
  const { memory } = scope;
  const entries = (await lastEntry(scope))?.number ?? 0;
  if (entries - memory.first_entry >= ENTRIES_PER_TRANSCRIPT)
    Object.assign(memory, { first_entry: entries + 1, prompt_hash: null, briefed_position: 0 });

  const said = await saidSince(scope, memory.briefed_position);
  const { text = '', file_ids = [] } = said.find(({ id }) => id === turn.message_id) ?? {};
  const meanwhile = said
    .filter(({ direction, position }) => direction === 'out' || position < memory.heard_position)
    .slice(-MESSAGES_IN_RECAP);
  const { intent, verified, reply } = stateOf(scope);
  const briefing: Briefing = {
    today: localDate(scope.now, scope.time_zone),
    intent: intent ?? 'other',
    verified,
    angry: memory.unsent.apology,
    open_proposal: (await writesOf(scope, 'proposed')).map(({ tool, input }) => ({ tool, input })),
    ...(file_ids.length > 0 && { attachments: file_ids.length }),
    consent: turn.consent,
    must_hand_off: turn.must_hand_off?.reason ?? null,
  };
  const { open_proposal, ...established } = briefing;
  const data = (name: string, words: string) => toBlock({ type: 'data', name, text: words });
  const content = [
    ...meanwhile.map((sent) => data(sent.direction === 'in' ? 'earlier_from_customer' : 'sent_by_shop', sent.text)),
    data('customer_message', text),
    ...(open_proposal.length > 0 ? [data('open_proposal', JSON.stringify(open_proposal))] : []),
    toBlock({ type: 'instruction', text: `Briefing: ${JSON.stringify(established)}` }),
  ];
  await appendEntry(scope, { role: 'user', content, heard: { text, asked: reply?.text ?? '', briefing } });
  turn.briefed = true;
  memory.briefed_position = memory.heard_position;
}

async function takeStep(scope: ConversationScope, turn: Turn, content: Block[]): Promise<Move | null> {
  if (isClaimed(scope)) return null;
  const [calls, text] = [callsIn(content), textIn(content)];
  // The API refuses a transcript that has an empty entry.
  if (calls.length === 0 && !text)
    return (await acceptSilence(scope, turn)) ? null : { entry: 0, reads: [], writes: [] };
  const entry = await appendEntry(scope, { role: 'assistant', content });
  if (calls.length > 0) await keepAside(scope, text);
  const move: Move = {
    entry,
    reads: [],
    writes: [],
    tools: calls.map(({ name }) => toolNamed(name)?.name ?? 'unknown'),
  };
  for (const [index, { name }] of calls.entries())
    move[toolNamed(name)?.class === 'read' ? 'reads' : 'writes'].push(index);
  return calls.length === 0 && (await acceptReply(scope, turn, text)) ? null : move;
}
