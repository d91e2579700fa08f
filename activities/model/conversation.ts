import type Anthropic from '@anthropic-ai/sdk';
import type { ModelTier } from '../../policy/contracts/model.ts';
import type { HandoffReason } from '../../policy/conversations/contracts.ts';
import type { Intent } from '../../policy/conversations/language/index.ts';
import type { Reading } from './answer.ts';
import { factsOf } from './models.ts';
import { THINKING_ALLOWANCE_TOKENS } from './request.ts';

export type Block = Anthropic.ContentBlockParam;
export type ToolCall = Anthropic.ToolUseBlockParam;
export type ToolResult = { output: object } | { error: string; message: string };

export interface Prompt {
  system: string;
  tools: Anthropic.Tool[];
}

/** What code has established about a customer's message before the agent reads it. */
export interface Briefing {
  today: string;
  intent: Intent;
  verified: boolean;
  angry: boolean;
  /** The agent cannot see them. */
  attachments?: number;
  open_proposal: { tool: string; input: object }[];
  consent: 'yes' | 'no' | 'unclear' | null;
  must_hand_off: HandoffReason | null;
}

export interface Heard {
  text: string;
  /** What the shop last sent, in full. */
  asked: string;
  briefing: Briefing;
}

export interface Entry {
  role: 'user' | 'assistant';
  content: Block[];
  /** On an entry that begins a turn: what its content says, for the offline model. */
  heard?: Heard | null;
}

/** One step of a conversation with tools. The prompt and the earlier entries must be the same at every step. */
export interface Conversing extends Prompt {
  task: string;
  tier: ModelTier;
  timeout_s: number;
  transcript: Entry[];
  offline(transcript: Entry[]): Block[];
}

const MAX_OUTPUT_TOKENS = 2000;
const MOST_CALLS_PER_STEP = 20;

export const callsIn = (content: Block[]): ToolCall[] => content.filter((block) => block.type === 'tool_use');
export const textIn = (content: Block[]): string =>
  content
    .map((block) => (block.type === 'text' ? block.text : ''))
    .join('')
    .trim();

export function buildStep({ system, tools, transcript }: Conversing, model: string) {
  const { thinks, takes_effort } = factsOf(model);
  return {
    model,
    max_tokens: MAX_OUTPUT_TOKENS + (thinks ? THINKING_ALLOWANCE_TOKENS : 0),
    system: [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }],
    tools,
    messages: transcript.map(({ role, content }) => ({ role, content })),
    // Caches up to the last message without marking it, which would change it for the next step.
    cache_control: { type: 'ephemeral' },
    ...(takes_effort && { output_config: { effort: 'low' } }),
  } satisfies Anthropic.MessageCreateParamsNonStreaming;
}

/** Tool input can be trusted only on `tool_use`, and a reply, which may be empty, only on `end_turn`. The blocks stay untouched. */
export function readStep({ stop_reason, content }: Anthropic.Message): Reading<Block[]> {
  if (stop_reason === 'refusal') return { failure: { outcome: 'refused' } };
  if (stop_reason === 'max_tokens') return { failure: { outcome: 'truncated' } };
  const blocks = content as Block[];
  const calls = callsIn(blocks).length;
  const calling = stop_reason === 'tool_use' && calls > 0 && calls <= MOST_CALLS_PER_STEP;
  const replying = stop_reason === 'end_turn' && calls === 0;
  return calling || replying ? { output: blocks } : { failure: { outcome: 'bad_answer', error_code: stop_reason } };
}
