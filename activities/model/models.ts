import type { ModelCall } from '../../policy/contracts/model.ts';

interface ModelFacts {
  /** US cents per million tokens. */
  input_cents: number;
  output_cents: number;
  /** Thinks without being asked, which uses up `max_tokens`. */
  thinks: boolean;
  takes_effort: boolean;
  /** Of the input price. 10 if absent. */
  cache_read_percent?: number;
  /** The account must let Anthropic keep requests for 30 days. */
  needs_retention?: true;
  long_prompt?: { above_tokens: number; price_factor: number };
}

const MODELS = new Map<string, ModelFacts>(
  Object.entries({
    'claude-haiku-4-5': { input_cents: 100, output_cents: 500, thinks: false, takes_effort: false },
    'claude-haiku-5-5': {
      input_cents: 10,
      output_cents: 50,
      thinks: true,
      takes_effort: true,
      long_prompt: { above_tokens: 100_000, price_factor: 5 },
    },
    'claude-sonnet-5-5': { input_cents: 200, output_cents: 1000, thinks: true, takes_effort: true },
    'claude-sonnet-5-6': { input_cents: 200, output_cents: 1000, thinks: true, takes_effort: true },
    'claude-opus-4-8': { input_cents: 500, output_cents: 2500, thinks: false, takes_effort: true },
    'claude-opus-5-5': { input_cents: 400, output_cents: 2000, thinks: true, takes_effort: true },
    'claude-opus-5-6': {
      input_cents: 400,
      output_cents: 2000,
      thinks: true,
      takes_effort: true,
      cache_read_percent: 5,
      needs_retention: true,
    },
    'claude-fable-5-1': { input_cents: 1000, output_cents: 5000, thinks: true, takes_effort: true },
    'claude-fable-5-2': { input_cents: 800, output_cents: 4000, thinks: true, takes_effort: true },
  }),
);

/** Gets a request that any model takes, at the highest known price, so that a budget still binds. */
const UNLISTED: ModelFacts = {
  input_cents: Math.max(...[...MODELS.values()].map((model) => model.input_cents)),
  output_cents: Math.max(...[...MODELS.values()].map((model) => model.output_cents)),
  thinks: true,
  takes_effort: false,
};

const SNAPSHOT_DATE = /-\d{8}$/;

export const factsOf = (model: string): ModelFacts => MODELS.get(model.replace(SNAPSHOT_DATE, '')) ?? UNLISTED;

export type Tokens = Pick<ModelCall, 'input_tokens' | 'output_tokens' | 'cache_write_tokens' | 'cache_read_tokens'>;

export const NO_TOKENS: Tokens = { input_tokens: 0, output_tokens: 0, cache_write_tokens: 0, cache_read_tokens: 0 };

// Of the input price, for the five-minute cache.
const CACHE_WRITE_PERCENT = 125;

/** Rounded up, so that no paid call is free. */
export function costMicroUsd(model: string, tokens: Tokens): number {
  const { input_cents, output_cents, long_prompt, cache_read_percent = 10 } = factsOf(model);
  const { input_tokens, output_tokens, cache_write_tokens, cache_read_tokens } = tokens;
  const promptTokens = input_tokens + cache_write_tokens + cache_read_tokens;
  const factor = long_prompt && promptTokens > long_prompt.above_tokens ? long_prompt.price_factor : 1;
  const input = 100 * input_tokens + CACHE_WRITE_PERCENT * cache_write_tokens + cache_read_percent * cache_read_tokens;
  // Whole numbers until the one division, which undoes both the percentages and the cents.
  return Math.ceil((factor * (input * input_cents + 100 * output_tokens * output_cents)) / 10_000);
}
