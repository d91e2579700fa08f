import Anthropic, { APIConnectionTimeoutError, APIError, type ClientOptions } from '@anthropic-ai/sdk';
import { z } from 'zod';
import type { ModelOutcome } from '../../policy/contracts/model.ts';
import { NO_TOKENS, type Tokens } from './models.ts';
import type { ModelSettings } from './settings.ts';

/** Holds codes only. The API's messages can quote the request, and with it a customer. */
export interface Failure {
  outcome: Exclude<ModelOutcome, 'answered' | 'cannot_know'>;
  /** Present when asking again may help: the wait that the API asked for, or 0. */
  retry_after_ms?: number;
  status?: number;
  error_code?: string | null;
  request_id?: string | null;
}

export type Sent = { tokens: Tokens } & ({ message: Anthropic.Message } | { failure: Failure });

/** Passes every option that the SDK would otherwise take from the environment or a credentials file. */
export function connect(
  api_key: string,
  { base_url, workspace_id, timeout_ms }: ModelSettings,
  task_ms: number,
): Anthropic {
  const client = new Anthropic({
    apiKey: api_key,
    baseURL: base_url ?? null,
    webhookKey: null,
    timeout: timeout_ms ?? task_ms,
    maxRetries: 0,
    logLevel: 'off',
    openTelemetry: false,
  });
  // No public option turns off ANTHROPIC_CUSTOM_HEADERS, which could even replace a tenant's key.
  (client as unknown as { _options: ClientOptions })._options.defaultHeaders = {
    'anthropic-workspace-id': workspace_id,
  };
  return client;
}

const count = z.int().nonnegative();

/** The SDK trusts any 200, including a proxy's sign-in page. */
const Envelope = z.object({
  content: z.array(z.object({ type: z.string() })),
  usage: z.object({
    input_tokens: count,
    output_tokens: count,
    cache_creation_input_tokens: count.nullish(),
    cache_read_input_tokens: count.nullish(),
  }),
});

/** One request. Whatever goes wrong on the way comes back as a failure. */
export async function send(
  client: Anthropic,
  request: Anthropic.MessageCreateParamsNonStreaming,
  signal?: AbortSignal,
): Promise<Sent> {
  try {
    const message = await client.messages.create(request, { signal });
    const { usage } = Envelope.parse(message);
    const tokens = {
      input_tokens: usage.input_tokens,
      output_tokens: usage.output_tokens,
      cache_write_tokens: usage.cache_creation_input_tokens ?? 0,
      cache_read_tokens: usage.cache_read_input_tokens ?? 0,
    };
    return { message, tokens };
  } catch (error) {
    // The provider may finish, and bill, an answer that we stopped waiting for.
    const output_tokens = error instanceof APIConnectionTimeoutError ? request.max_tokens : 0;
    const failure: Failure = signal?.aborted ? { outcome: 'cancelled' } : failureOf(error);
    return { failure, tokens: { ...NO_TOKENS, output_tokens } };
  }
}

const SPEND_LIMIT_CODES = new Set<string | null>(['enforced_spend_limit_reached', 'contract_spend_limit_reached']);

const isResponse = (error: unknown): error is APIError<number, Headers> =>
  error instanceof APIError && error.status !== undefined;

function failureOf(error: unknown): Failure {
  if (!isResponse(error)) {
    return { outcome: error instanceof APIConnectionTimeoutError ? 'timeout' : 'unavailable', retry_after_ms: 0 };
  }
  const { status, headers, errorCode } = error;
  const codes = { status, error_code: errorCode ?? error.type, request_id: error.requestID };
  if (status === 402 || SPEND_LIMIT_CODES.has(errorCode)) return { outcome: 'spend_limit', ...codes };

  const outcome = outcomeOf(status);
  const advice = headers.get('x-should-retry');
  const transient = advice === 'true' || (advice !== 'false' && outcome !== 'rejected');
  return { outcome, ...codes, retry_after_ms: transient ? retryAfterMs(headers) : undefined };
}

function outcomeOf(status: number): Failure['outcome'] {
  if (status === 408) return 'timeout';
  if (status === 429) return 'rate_limited';
  if (status === 529) return 'overloaded';
  return status === 409 || status >= 500 ? 'unavailable' : 'rejected';
}

function retryAfterMs(headers: Headers): number {
  const secondsOrDate = headers.get('retry-after') ?? '';
  const wait =
    Number(headers.get('retry-after-ms')) || Number(secondsOrDate) * 1000 || Date.parse(secondsOrDate) - Date.now();
  return wait > 0 ? Math.ceil(wait) : 0;
}
