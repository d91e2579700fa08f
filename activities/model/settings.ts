import ms, { type StringValue } from 'ms';
import { z } from 'zod';
import type { ModelTier } from '../../policy/contracts/model.ts';
import { MODEL_LONGEST_REQUEST_MS } from '../../policy/model-limits.ts';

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

const word = z.string().regex(/^[!#-&(-~]+$/, 'must be ASCII, without spaces or quotes');
const address = variable(z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional());
const modelName = (name: string) => variable(word.default(name));

const timeout = z
  .string()
  .regex(/^\d+(\.\d+)? ?(ms|s|m)$/, 'must be a duration with its unit, such as 20s')
  .transform((text) => Math.ceil(ms(text as StringValue)))
  .refine(
    (duration) => duration > 0 && duration <= MODEL_LONGEST_REQUEST_MS,
    `must be above zero and at most ${MODEL_LONGEST_REQUEST_MS / 1000}s`,
  );

/** To be spread into the schema of the whole environment. */
export const modelVariables = {
  ANTHROPIC_API_KEY: variable(word.optional()),
  ANTHROPIC_WORKSPACE_ID: variable(word.optional()),
  ANTHROPIC_API_URL: address,
  ANTHROPIC_BASE_URL: address,
  MODEL_ECONOMY: modelName('claude-haiku-5-5'),
  MODEL_ECONOMY_FALLBACK: modelName('claude-haiku-4-5'),
  MODEL_STANDARD: modelName('claude-sonnet-5-6'),
  MODEL_STANDARD_FALLBACK: modelName('claude-sonnet-5-5'),
  MODEL_TOP: modelName('claude-opus-5-6'),
  MODEL_TOP_FALLBACK: modelName('claude-opus-5-5'),
  MODEL_TIMEOUT: variable(timeout.optional()),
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
