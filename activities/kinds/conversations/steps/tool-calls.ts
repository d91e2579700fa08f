import { z } from 'zod';
import { keepDecisions } from '../../../core/cases/decisions.ts';
import type { Dependencies } from '../../../core/cases/dependencies.ts';
import { audit } from '../../../core/cases/scope.ts';
import { whileUnderway } from '../../../core/steps/step.ts';
import { type Block, callsIn, type ToolCall, type ToolResult } from '../../../model/conversation.ts';
import {
  currentTurn,
  type HandoffCause,
  nothingShown,
  remember,
  type ConversationScope,
  withConversation,
  tentatively,
  withSpecialist,
} from '../record/state.ts';
import { appendEntry, findEntry, lastEntry, saveToolResult, toolResultsOf } from '../record/transcript.ts';
import { confirmPrepared, requestWrite } from './gate.ts';
import { prepareCall } from './prepare-call.ts';
import { OutsidePolicy, type Reading, type ReadTool, type Tool, ToolError } from './tool.ts';
import { toolNamed } from './tools/index.ts';

export type Call = Pick<ToolCall, 'name' | 'input'>;

/** Where a call's result is kept. Null once it is there, or its turn is over: the call must then not run. */
type Slot = (scope: ConversationScope) => Promise<((result: ToolResult) => Promise<void>) | null>;

const MOST_CITED = 3;

function parse<Input>({ input: schema }: { input: z.ZodType<Input> }, input: unknown): Input {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw new ToolError('invalid_input', z.prettifyError(parsed.error));
  return parsed.data;
}

function refusal(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  throw error;
}

export function requireHandoff(scope: ConversationScope, cause: HandoffCause): void {
  if (!withSpecialist(scope)) currentTurn(scope).must_hand_off ??= cause;
}

export function countFailure(scope: ConversationScope): void {
  if (++scope.memory.failures >= scope.tenant.policy.conversations.failures_before_handoff)
    requireHandoff(scope, { reason: 'repeated_failure' });
}

/** The arguments may be personal and a name may be anything, so the trail has neither as the model gave them. */
async function conclude(scope: ConversationScope, tool: Tool | undefined, outcome: object): Promise<ToolResult> {
  const error = outcome instanceof ToolError ? outcome : null;
  if (error?.hand_off) requireHandoff(scope, error.hand_off);
  if (error instanceof OutsidePolicy) await keepDecisions(scope, error.decision);
  const name = tool?.name ?? 'an unknown tool';
  await audit(scope, {
    action: 'tool.called',
    actor: 'agent',
    summary: `${name}: ${error?.code ?? 'ok'}`,
    facts: { tool: name, class: tool?.class, turn: currentTurn(scope).number },
    result: { error: error?.code ?? null },
  });
  return error ? { error: error.code, message: error.message } : { output: outcome };
}

function runLocked(
  scope: ConversationScope,
  tool: Exclude<Tool, ReadTool> | undefined,
  input: unknown,
): Promise<object> {
  return tentatively(scope, async (attempt) => {
    if (!tool) throw new ToolError('unknown_tool', 'There is no such tool.');
    if (withSpecialist(scope)) throw new ToolError('handed_off', 'A specialist has this conversation now.');
    if (tool.class === 'control') return tool.run(attempt, parse(tool, input));
    if (currentTurn(scope).must_hand_off)
      throw new ToolError('must_hand_off', 'This conversation needs a specialist. Call handoff_to_human.');
    if (tool.class === 'irreversible') return confirmPrepared(attempt, tool, parse(tool, input).order_id);
    return requestWrite(attempt, tool, parse(tool, input) as object);
  });
}

function noteRead(scope: ConversationScope, { shown, order_ids, citations }: Reading): void {
  const { memory } = scope;
  remember(scope, shown);
  const cited = [...memory.unsent.citations, ...citations];
  memory.unsent.citations = [...new Set(cited)].slice(0, MOST_CITED);
  memory.helped = true;
  if (order_ids.length === 1) scope.case.order_id = order_ids[0] ?? null;
}

/** Runs and audits one call in the conversation's present turn. It needs no model. Null if it came too late to run. */
export async function callTool(
  dependencies: Dependencies,
  case_id: string,
  { name, input: given }: Call,
  slot: Slot = async ({ memory }) => (memory.turn ? async () => {} : null),
): Promise<ToolResult | null> {
  const { db } = dependencies;
  const tool = toolNamed(name);
  const record = (run: (scope: ConversationScope) => Promise<object>) =>
    whileUnderway(
      db,
      case_id,
      withConversation(async (scope) => {
        const keep = await slot(scope);
        if (!keep) return null;
        const result = await conclude(scope, tool, await run(scope).catch(refusal));
        await keep(result);
        return result;
      }),
    );
  const input = await prepareCall(db, case_id, tool, given);
  if (tool?.class !== 'read') return record((scope) => runLocked(scope, tool, input));

  const { tenant, time_zone, case: aCase } = await whileUnderway(db, case_id, async (scope) => scope);
  const reading = {
    ...dependencies,
    tenant,
    time_zone,
    customer_id: aCase.customer_id,
    shown: nothingShown(),
    order_ids: [],
    citations: [],
  };
  const outcome = await (async () => tool.read(reading, parse(tool, input)))().catch(refusal);
  return record(async (scope) => {
    if (!(outcome instanceof ToolError)) noteRead(scope, reading);
    return outcome;
  });
}

/** One of the calls in an assistant's entry. Its result commits with its effect, so a repeat does nothing. */
export async function runToolCall(dependencies: Dependencies, case_id: string, entry: number, index: number) {
  const stored = await whileUnderway(dependencies.db, case_id, (scope) => findEntry(scope, entry));
  const call = callsIn(stored?.content ?? [])[index];
  if (!call) return;
  await callTool(dependencies, case_id, call, async (scope) =>
    (await toolResultsOf(scope, entry)).has(index) ? null : (result) => saveToolResult(scope, entry, index, result),
  );
}

/** Answers every call of the last entry, as the API requires. One without a result has given up. */
export async function appendToolResults(scope: ConversationScope): Promise<void> {
  const last = await lastEntry(scope);
  if (last?.role !== 'assistant') return;
  const results = await toolResultsOf(scope, last.number);
  const content: Block[] = [];
  for (const [index, call] of callsIn(last.content).entries()) {
    const result = results.get(index) ?? (await giveUp(scope, call));
    if (!results.has(index)) await saveToolResult(scope, last.number, index, result);
    const is_error = 'error' in result;
    const json = JSON.stringify(is_error ? result : result.output);
    content.push({ type: 'tool_result', tool_use_id: call.id, content: json.replaceAll('<', '\\u003c'), is_error });
  }
  if (content.length > 0) await appendEntry(scope, { role: 'user', content });
}

function giveUp(scope: ConversationScope, call: Call): Promise<ToolResult> {
  const tool = toolNamed(call.name);
  const hand_off = tool?.class === 'read' ? tool.on_failure : undefined;
  countFailure(scope);
  return conclude(scope, tool, new ToolError('tool_failed', 'The system behind this tool did not answer.', hand_off));
}
