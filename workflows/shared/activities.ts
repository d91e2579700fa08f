import { ActivityFailure, type ActivityOptions, proxyActivities, proxyLocalActivities } from '@temporalio/workflow';
import type { ActivitiesOf, CoreActivities, ServiceActivities } from '../../activities/index.ts';
import type { CaseKind } from '../../policy/case-kinds.ts';
import type { Told } from '../../policy/case-protocol.ts';
import { MODEL_ATTEMPTS, MODEL_LONGEST_ATTEMPT_MS } from '../../policy/model-limits.ts';
import { mayPass, park } from './parking.ts';
import { tell } from './story.ts';

type Untyped = Record<string, (...args: unknown[]) => Promise<unknown>>;

/** `showing` gives the next call its summary in Temporal Web. */
type Calls<Activities> = Activities & { showing(summary: string): Activities };

/** One that `parks` never gives up: once its attempts are used up, it waits and then tries again. */
function calls(proxy: (summary?: string) => Untyped, parks: boolean, summary?: string): object {
  async function call(name: string, args: unknown[]): Promise<unknown> {
    for (let failures = 1; ; failures++) {
      try {
        return heard(await proxy(summary)[name]?.(...args));
      } catch (error) {
        if (!parks || !mayPass(error)) throw error;
        await park(name, failures);
      }
    }
  }
  return new Proxy(
    {},
    {
      get: (_, name: string) =>
        name === 'showing' ? (words: string) => calls(proxy, parks, words) : (...args: unknown[]) => call(name, args),
    },
  );
}

/** Takes what the activity did out of its result. */
function heard(result: unknown): unknown {
  if (typeof result !== 'object' || result === null || !('did' in result)) return result;
  const { did, returned = null, ...fields } = result as Told;
  tell(did);
  return Object.keys(fields).length > 0 ? fields : returned;
}

const remote = (options: ActivityOptions, { parks }: { parks: boolean }) =>
  calls((summary) => proxyActivities({ ...options, summary }), parks);

/** Longer than any one request to a model or another system, since a heartbeat comes only between them. */
const heartbeatTimeout = '65s';

const PROXIES = {
  /** Short transactions on our own database, at half the cost of a regular activity. */
  database: calls(
    (summary) =>
      proxyLocalActivities({
        summary,
        startToCloseTimeout: '30s',
        retry: { initialInterval: '200ms', maximumAttempts: 8 },
        localRetryThreshold: '2s',
      }),
    true,
  ),
  /** Calls to other systems. Connectors time out sooner, so this timeout only ever means that a worker has died. */
  outside: remote(
    { startToCloseTimeout: '30s', retry: { initialInterval: '1s', maximumAttempts: 6 } },
    { parks: true },
  ),
  /** Work on a whole batch at once, such as reading or writing its file. It must report its progress. */
  lengthy: remote(
    { startToCloseTimeout: '15m', heartbeatTimeout, retry: { initialInterval: '1s', maximumAttempts: 6 } },
    { parks: true },
  ),

  // These give up, so call them through `orElse`.

  /** A case's own first try at a payment or a message. A workflow of its own takes over from one that fails. */
  once: remote({ startToCloseTimeout: '30s', retry: { maximumAttempts: 1 } }, { parks: false }),
  /** Reads from other systems while someone waits for the answer. */
  lookup: remote(
    { startToCloseTimeout: '15s', retry: { initialInterval: '300ms', maximumAttempts: 3 } },
    { parks: false },
  ),
  model: remote(
    { startToCloseTimeout: MODEL_LONGEST_ATTEMPT_MS, heartbeatTimeout, retry: { maximumAttempts: MODEL_ATTEMPTS } },
    { parks: false },
  ),
  /** A picker is at the shelf or a customer at their door, so a slow model is as good as none. */
  hurriedModel: remote({ scheduleToCloseTimeout: '10s', retry: { maximumAttempts: MODEL_ATTEMPTS } }, { parks: false }),
  /** Reads all that a provider or a file has. One that cannot be read is itself something for a person to know. */
  survey: remote(
    {
      startToCloseTimeout: '1h',
      heartbeatTimeout,
      retry: { initialInterval: '5s', backoffCoefficient: 3, maximumAttempts: 5 },
    },
    { parks: false },
  ),
};

type Proxies<Own extends { local: object; remote: object }> = {
  [Name in keyof typeof PROXIES]: Calls<(Own & CoreActivities)[Name extends 'database' ? 'local' : 'remote']>;
};

/** A kind's own activities and core's. Only `database` has the local ones, and it has no others. */
export const activitiesOf = <Kind extends CaseKind>() => PROXIES as Proxies<ActivitiesOf<Kind>>;
export const serviceProxies = PROXIES as Proxies<ServiceActivities>;
export const coreProxies = PROXIES as Proxies<CoreActivities>;

/** The activity's result, or the safe default if it has given up. */
export async function orElse<Result, Default>(
  activity: Promise<Result>,
  safe_default: Default,
): Promise<Result | Default> {
  try {
    return await activity;
  } catch (error) {
    if (error instanceof ActivityFailure) return safe_default;
    throw error;
  }
}
