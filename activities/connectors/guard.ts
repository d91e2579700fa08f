import { Semaphore, withTimeout } from 'async-mutex';
import {
  BrokenCircuitError,
  circuitBreaker,
  CircuitState,
  ConsecutiveBreaker,
  ExponentialBackoff,
  handleAll,
  noJitterGenerator,
} from 'cockatiel';

const LEAST_SPREAD_MS = 10_000;
const MOST_SPREAD_MS = 120_000;
/** Each retry costs a workflow task, so the more calls an outage has refused, the less often each tries. */
const SPREAD_PER_REFUSAL_MS = 1000;

/** The call was not made. */
export class ProviderAway extends Error {
  readonly code: 'provider_down' | 'provider_busy';
  readonly retry_after_ms: number;

  /** What was refused together comes back spread over `spread_ms`. */
  constructor(code: ProviderAway['code'], spread_ms = LEAST_SPREAD_MS) {
    super(
      code === 'provider_down' ? 'The provider has stopped answering' : 'The provider has too many calls under way',
    );
    this.code = code;
    this.retry_after_ms = Math.round(5000 + Math.random() * spread_ms);
  }
}

/** Each applies to one tenant's calls to one provider, in one process. */
export interface GuardLimits {
  at_once: number;
  /** So many more may wait for a turn, for so long. */
  may_wait: number;
  longest_wait_ms: number;
  /** After so many failures in a row, no call is made until a pause has passed. It doubles while its one trial fails. */
  failures: number;
  first_pause_ms: number;
}

/** The wait is short enough to fit, with the call's own timeout, in an activity's 30 s. */
const USUAL: GuardLimits = { at_once: 16, may_wait: 48, longest_wait_ms: 3000, failures: 10, first_pause_ms: 2000 };
const LONGEST_PAUSE_MS = 30_000;

/** Makes the call or throws `ProviderAway`. A call that throws has failed, and so has one whose result `failed` says so. */
export type Guard = <Result>(call: () => Promise<Result>, failed?: (result: Result) => boolean) => Promise<Result>;

function createGuard({ at_once, may_wait, longest_wait_ms, failures, first_pause_ms }: GuardLimits): Guard {
  const turns = withTimeout(new Semaphore(at_once), longest_wait_ms, new ProviderAway('provider_busy'));
  const breaker = circuitBreaker(
    handleAll.orWhenResult((outcome) => (outcome as { has_failed: boolean }).has_failed),
    {
      breaker: new ConsecutiveBreaker(failures),
      halfOpenAfter: new ExponentialBackoff({
        initialDelay: first_pause_ms,
        maxDelay: LONGEST_PAUSE_MS,
        generator: noJitterGenerator,
      }),
    },
  );
  let admitted = 0;
  // Counted from the last answer, because a provider that hangs turns calls away long before its breaker opens.
  let refused = 0;
  breaker.onSuccess(() => (refused = 0));
  const refuse = (code: ProviderAway['code']) =>
    new ProviderAway(code, Math.min(LEAST_SPREAD_MS + refused++ * SPREAD_PER_REFUSAL_MS, MOST_SPREAD_MS));

  return async (call, failed) => {
    if (admitted >= at_once + may_wait) throw refuse('provider_busy');
    admitted++;
    try {
      return await turns.runExclusive(async () => {
        // The library would have the others wait for the trial, which may hang.
        if (breaker.state === CircuitState.HalfOpen) throw new BrokenCircuitError();
        const outcome = await breaker.execute(async () => {
          const result = await call();
          return { result, has_failed: failed?.(result) ?? false };
        });
        return outcome.result;
      });
    } catch (error) {
      if (error instanceof ProviderAway) throw refuse(error.code);
      throw error instanceof BrokenCircuitError ? refuse('provider_down') : error;
    } finally {
      admitted--;
    }
  };
}

export type Guards = (tenant_id: string, provider: string) => Guard;

export function createGuards(limits: Partial<GuardLimits> = {}): Guards {
  const guards = new Map<string, Guard>();
  return (tenant_id, provider) => {
    const key = `${tenant_id} ${provider}`;
    const guard = guards.get(key) ?? createGuard({ ...USUAL, ...limits });
    guards.set(key, guard);
    return guard;
  };
}

/** A copy of a connector whose named methods go through the guard. */
export function guarded<Connector extends object>(guard: Guard, connector: Connector, ...methods: (keyof Connector)[]) {
  const copy = { ...connector };
  for (const name of methods) {
    const method = connector[name] as ((...args: unknown[]) => Promise<unknown>) | undefined;
    if (method) Object.assign(copy, { [name]: (...args: unknown[]) => guard(() => method.apply(connector, args)) });
  }
  return copy;
}
