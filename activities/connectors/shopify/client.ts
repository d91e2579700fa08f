import { setTimeout } from 'node:timers/promises';
import { createAdminApiClient } from '@shopify/admin-api-client';
import { z } from 'zod';
import { noAnswer, ShopifyError } from './errors.ts';
import type { GraphqlOperation } from './graphql/operation.ts';
import type { ShopifySettings } from './settings.ts';
import { tokenKeeper } from './token.ts';

const API_VERSION = '2026-10';

export type Run = <Result>(operation: GraphqlOperation<Result>, variables?: Record<string, unknown>) => Promise<Result>;

export interface ShopifyClient {
  /** For a case or a person who is waiting. */
  run: Run;
  /** For a webhook, which is tried again later anyway. It leaves a share of the rate limit to `run`. */
  runAside: Run;
  /** For an import: it leaves a larger share, and waits for its turn. */
  runPatiently: Run;
}

interface Manner {
  patience_ms: number;
  share_left: number;
}

const bucketStatus = z.object({
  maximumAvailable: z.number(),
  currentlyAvailable: z.number(),
  restoreRate: z.number(),
});

const envelope = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ extensions: z.object({ code: z.string().optional() }).optional() })).default([]),
  extensions: z
    .object({ cost: z.object({ requestedQueryCost: z.number(), throttleStatus: bucketStatus }) })
    .optional()
    .catch(undefined),
});

const SHORTEST_PAUSE_MS = 100;

/** Sends again only what Shopify has certainly not run: a throttled call, or one whose token had expired. */
export function shopifyClient(settings: ShopifySettings): ShopifyClient {
  const tokens = tokenKeeper(settings);
  const costs = new Map<string, number>();
  let bucket: (z.infer<typeof bucketStatus> & { at: number }) | undefined;

  /** How long until the bucket holds what this operation cost last time. */
  function refillMs(name: string, share_left: number): number {
    if (!bucket) return 0;
    const { maximumAvailable: size, currentlyAvailable, restoreRate, at } = bucket;
    const wanted = Math.min(size, (costs.get(name) ?? 0) + size * share_left);
    return Math.max(0, at + ((wanted - currentlyAvailable) / restoreRate) * 1000 - Date.now());
  }

  async function post(query: string, variables: Record<string, unknown>): Promise<Response> {
    let failure: unknown;
    const sdk = createAdminApiClient({
      storeDomain: settings.domain,
      apiVersion: API_VERSION,
      accessToken: await tokens.current(),
      userAgentPrefix: 'Makegood',
      retries: 0,
      logger() {},
      // The SDK insists on the store's own host, and turns a network error into a sentence without its code.
      customFetchApi: (url, init) =>
        fetch(settings.origin + new URL(url).pathname, {
          ...init,
          redirect: 'manual',
          signal: AbortSignal.timeout(settings.timeout_ms),
        }).catch((error: unknown) => Promise.reject((failure = error))),
    });
    return sdk.fetch(query, { variables }).catch((error: unknown) => noAnswer(failure ?? error));
  }

  /** The result, or the least time to wait before asking again. */
  async function ask<Result>(
    { name, text, result }: GraphqlOperation<Result>,
    variables: Record<string, unknown>,
  ): Promise<{ result: Result } | { throttled_ms: number }> {
    let response = await post(text, variables);
    if (response.status === 401 && tokens.discard()) {
      await response.body?.cancel();
      response = await post(text, variables);
    }
    const body = envelope.safeParse(await response.json().catch(() => null)).data;
    if (response.status === 429) return { throttled_ms: (Number(response.headers.get('retry-after')) || 1) * 1000 };
    if (response.status !== 200) throw new ShopifyError(`HTTP_${response.status}`);
    if (!body) throw new ShopifyError('UNREADABLE');

    if (body.extensions) {
      costs.set(name, body.extensions.cost.requestedQueryCost);
      bucket = { ...body.extensions.cost.throttleStatus, at: Date.now() };
    }
    const [code] = body.errors.map(({ extensions }) => extensions?.code ?? 'GRAPHQL_ERROR');
    if (code === 'THROTTLED') return { throttled_ms: 0 };
    if (code) throw new ShopifyError(code);
    const parsed = result.safeParse(body.data);
    if (!parsed.success) throw new ShopifyError(`UNEXPECTED ${name}.${parsed.error.issues[0]?.path.join('.')}`);
    return { result: parsed.data };
  }

  const runner =
    ({ patience_ms, share_left }: Manner): Run =>
    async (operation, variables = {}) => {
      const deadline = Date.now() + patience_ms;
      for (let least_ms = 0; ;) {
        const pause_ms = Math.max(least_ms, refillMs(operation.name, share_left));
        if (Date.now() + pause_ms > deadline) throw new ShopifyError('THROTTLED');
        if (pause_ms > 0) await setTimeout(pause_ms);
        const answer = await ask(operation, variables);
        if ('result' in answer) return answer.result;
        least_ms = Math.max(answer.throttled_ms, SHORTEST_PAUSE_MS, least_ms * 2);
      }
    };

  return {
    run: runner({ patience_ms: 3000, share_left: 0 }),
    runAside: runner({ patience_ms: 2000, share_left: 0.25 }),
    runPatiently: runner({ patience_ms: 30_000, share_left: 0.4 }),
  };
}
