import ms, { type StringValue } from 'ms';
import { z } from 'zod';
import type { ModelTier } from '../../policy/contracts/model.ts';
import { MODEL_LONGEST_REQUEST_MS } from '../../policy/model-limits.ts';
import { httpUrl, word } from '../connectors/settings.ts';

export interface ModelSettings {
  /** Without one, the offline model answers. */
  api_key?: string;
  base_url?: string;
  /** For a key that spans workspaces. */
  workspace_id?: string;
  /** For one request, in place of each task's own. */
  timeout_ms?: number;
  tiers: Record<ModelTier, { model: string; fallback: string }>;
}

/** `NAME=` in an env file means that the variable is not set. */
const variable = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' ? value.trim() || undefined : value), schema);

const address = variable(httpUrl.optional());
const modelName = (name: string) => variable(word.default(name));

const timeout = z
  .string()
  .regex(/^\d+(\.\d+)? ?(ms|s|m)$/, 'must be a duration with its unit, such as 20s')
  .transform((text) => Math.ceil(ms(text as StringValue)))
  .refine(
    (duration) => duration > 0 && duration <= MODEL_LONGEST_REQUEST_MS,
    `must be above zero and at most ${MODEL_LONGEST_REQUEST_MS / 1000}s`,
  );

export const modelVariables = {
  ANTHROPIC_API_KEY: variable(word.optional()).describe(
    "Without it, the offline model answers. The SDK's other variables and credential files are ignored",
  ),
  ANTHROPIC_WORKSPACE_ID: variable(word.optional()).describe('Needed with a key that spans workspaces'),
  ANTHROPIC_API_URL: address.describe("In place of Anthropic's own address"),
  ANTHROPIC_BASE_URL: address.describe('Used if `ANTHROPIC_API_URL` is unset'),
  MODEL_ECONOMY: modelName('claude-haiku-5-5').describe(
    'Reads receipts and complaints, routes messages and ranks substitutes',
  ),
  MODEL_ECONOMY_FALLBACK: modelName('claude-haiku-4-5').describe(
    'Asked when that one fails. To have no fallback, name the same model twice',
  ),
  MODEL_STANDARD: modelName('claude-sonnet-5-6').describe('Judges photos and words summaries'),
  MODEL_STANDARD_FALLBACK: modelName('claude-sonnet-5-5').describe('Asked when that one fails'),
  MODEL_TOP: modelName('claude-opus-5-6').describe(
    'The support agent. The default needs 30-day data retention at Anthropic',
  ),
  MODEL_TOP_FALLBACK: modelName('claude-opus-5-5').describe('Asked when that one fails'),
  MODEL_TIMEOUT: variable(timeout.optional()).describe(
    'For one request, at most `60s`. If unset, each task has its own, from 10 to 60 seconds',
  ),
};

export function modelSettings(variables: z.output<z.ZodObject<typeof modelVariables>>): ModelSettings {
  return {
    api_key: variables.ANTHROPIC_API_KEY,
    base_url: variables.ANTHROPIC_API_URL ?? variables.ANTHROPIC_BASE_URL,
    workspace_id: variables.ANTHROPIC_WORKSPACE_ID,
    timeout_ms: variables.MODEL_TIMEOUT,
    tiers: {
      economy: { model: variables.MODEL_ECONOMY, fallback: variables.MODEL_ECONOMY_FALLBACK },
      standard: { model: variables.MODEL_STANDARD, fallback: variables.MODEL_STANDARD_FALLBACK },
      top: { model: variables.MODEL_TOP, fallback: variables.MODEL_TOP_FALLBACK },
    },
  };
}
