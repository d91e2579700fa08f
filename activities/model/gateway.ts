import type Anthropic from '@anthropic-ai/sdk';
import { ApplicationFailure } from '@temporalio/common';
import type { ModelCall, ModelOutcome, ModelTier, NoAnswerCause } from '../../policy/contracts/model.ts';
import { MODEL_ATTEMPTS, MODEL_LONGEST_TURN_MS, MODEL_LONGEST_WAIT_MS } from '../../policy/model-limits.ts';
import { createGuards, ProviderAway } from '../connectors/guard.ts';
import { readAnswer, type Reading, validate } from './answer.ts';
import { connect, type Failure, send } from './anthropic.ts';
import { type Block, buildStep, type Conversing, readStep } from './conversation.ts';
import { costMicroUsd, NO_TOKENS, type Tokens } from './models.ts';
import { buildRequest } from './request.ts';
import type { ModelSettings } from './settings.ts';
import type { ModelTask } from './task.ts';

export interface ModelUsage {
  record(call: ModelCall): Promise<void>;
  withinBudget(tenant_id: string, case_id: string | null): Promise<boolean>;
}

export interface AskContext {
  tenant_id: string;
  case_id: string | null;
  /** The activity's attempt, counted from 1. */
  attempt: number;
  /** The activity's cancellation signal. */
  signal?: AbortSignal;
  onRequest?(progress: string): void;
}

export type ModelAnswer<Output> =
  | { answered: true; output: Output; model: string; offline: boolean }
  | { answered: false; cause: NoAnswerCause };

export interface ModelGateway {
  /** Throws a retryable `ModelUnavailable` failure when a later attempt may do better. */
  ask<Input, Output>(task: ModelTask<Input, Output>, input: Input, context: AskContext): Promise<ModelAnswer<Output>>;
  /** The assistant's next entry: tool calls, or a reply. It fails as `ask` does. */
  converse(step: Conversing, context: AskContext): Promise<ModelAnswer<Block[]>>;
}

export interface ModelGatewayDependencies {
  settings: ModelSettings | ((tenant_id: string) => ModelSettings | Promise<ModelSettings>);
  usage: ModelUsage;
  log: Record<'warn' | 'error', (fields: object, message: string) => void>;
}

/** What the fallback, budget and retry rules need to know of a call, whatever its request looks like. */
interface Question<Output> {
  task: string;
  tier: ModelTier;
  timeout_s: number;
  request(model: string): Anthropic.MessageCreateParamsNonStreaming;
  read(message: Anthropic.Message): Reading<Output>;
  offline(): Reading<Output> | null;
}

const OFFLINE_MODEL = 'offline';
const BACKOFF_MS = 1000;
/** For each model, so that a fallback is still asked while the first choice is down. */
const GUARD_LIMITS = { at_once: 32, may_wait: 168, longest_wait_ms: MODEL_LONGEST_TURN_MS };
const OUTAGES: ModelOutcome[] = ['timeout', 'unavailable', 'overloaded'];

export function createModelGateway({ settings, usage, log }: ModelGatewayDependencies): ModelGateway {
  const guards = createGuards(GUARD_LIMITS);

  /** Starts the clock on a call, and returns the function that records how it ended. */
  function begin(
    { task, tier }: Question<unknown>,
    { tenant_id, case_id }: AskContext,
    model: string,
    offline = false,
  ) {
    const started = performance.now();
    return async (result: { failure: Failure } | { outcome: ModelOutcome }, tokens: Tokens = NO_TOKENS) => {
      const call = { tenant_id, case_id, task, tier, model, offline };
      const { outcome } = 'failure' in result ? result.failure : result;
      if ('failure' in result) {
        // These two last until someone mends a setting or the account.
        const level = outcome === 'rejected' || outcome === 'spend_limit' ? 'error' : 'warn';
        log[level]({ ...call, ...result.failure }, 'A model call failed');
      }
      const latency_ms = Math.round(performance.now() - started);
      await usage.record({ ...call, outcome, ...tokens, cost_micro_usd: costMicroUsd(model, tokens), latency_ms });
    };
  }

  async function askOffline<Output>(question: Question<Output>, context: AskContext): Promise<ModelAnswer<Output>> {
    const end = begin(question, context, OFFLINE_MODEL, true);
    const reading = question.offline();
    if (reading && 'output' in reading) {
      await end({ outcome: 'answered' });
      return { answered: true, output: reading.output, model: OFFLINE_MODEL, offline: true };
    }
    await end(reading ?? { outcome: 'cannot_know' });
    return { answered: false, cause: 'offline' };
  }

  /** One attempt: the tier's model, then at once its fallback. */
  async function askTier<Output>(question: Question<Output>, context: AskContext): Promise<ModelAnswer<Output>> {
    const own = typeof settings === 'function' ? await settings(context.tenant_id) : settings;
    if (!own.api_key) return askOffline(question, context);

    const client = connect(own.api_key, own, question.timeout_s * 1000);
    const tier = own.tiers[question.tier];
    const failures: Failure[] = [];
    for (const model of new Set([tier.model, tier.fallback])) {
      if (!(await usage.withinBudget(context.tenant_id, context.case_id)))
        return { answered: false, cause: 'over_budget' };

      context.onRequest?.(`Waiting for ${model}`);
      const asked = await guards(context.tenant_id, model)(
        async () => {
          context.onRequest?.(`Asking ${model}`);
          const end = begin(question, context, model);
          return { end, sent: await send(client, question.request(model), context.signal) };
        },
        ({ sent }) => 'failure' in sent && OUTAGES.includes(sent.failure.outcome),
      ).catch((error: unknown) => (error instanceof ProviderAway ? null : Promise.reject(error)));
      if (!asked) continue;
      const { end, sent } = asked;
      const reading = 'message' in sent ? question.read(sent.message) : sent;
      await end('output' in reading ? { outcome: 'answered' } : reading, sent.tokens);

      if ('output' in reading) return { answered: true, output: reading.output, model, offline: false };
      context.signal?.throwIfAborted();
      // The cap is on the account, so it binds the fallback too.
      if (reading.failure.outcome === 'spend_limit') return { answered: false, cause: 'spend_limit' };
      failures.push(reading.failure);
    }
    return retryOrGiveUp(failures, context.attempt);
  }

  return {
    ask: (task, input, context) =>
      askTier(
        {
          task: task.name,
          tier: task.tier,
          timeout_s: task.timeout_s,
          request: (model) => buildRequest(task, input, model),
          read: (message) => readAnswer(task, input, message),
          offline() {
            const output = task.offline(input);
            return output === null ? null : validate(task, input, output);
          },
        },
        context,
      ),
    converse: (step, context) =>
      askTier(
        {
          task: step.task,
          tier: step.tier,
          timeout_s: step.timeout_s,
          request: (model) => buildStep(step, model),
          read: readStep,
          offline: () => ({ output: step.offline(step.transcript) }),
        },
        context,
      ),
  };
}

/**
 * The next attempt may run on another worker and will ask both models again, knowing nothing of this one.
 * So there is a next attempt only if both may be asked again, and only once both have had their wait.
 */
function retryOrGiveUp(failures: Failure[], attempt: number): ModelAnswer<never> {
  const outcomes = failures.map((failure) => failure.outcome);
  const wait = Math.max(BACKOFF_MS * attempt, ...failures.map((failure) => failure.retry_after_ms ?? Infinity));
  if (failures.length > 0 && attempt < MODEL_ATTEMPTS && wait <= MODEL_LONGEST_WAIT_MS) {
    const message = `No model answered: ${outcomes.join(', ')}`;
    throw ApplicationFailure.create({ type: 'ModelUnavailable', message, nextRetryDelay: wait });
  }
  if (outcomes.includes('refused')) return { answered: false, cause: 'refused' };
  if (outcomes.includes('bad_answer') || outcomes.includes('truncated'))
    return { answered: false, cause: 'bad_answer' };
  return { answered: false, cause: 'unavailable' };
}
