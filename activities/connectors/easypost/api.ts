import sdk from '@easypost/api';
import type { z } from 'zod';
import type { Refused } from '../capabilities/carrier.ts';
import { codeOf } from '../capabilities/messaging.ts';
import type { EasyPostVariables } from './settings.ts';

// The package's types describe its CommonJS build, where the class is one `default` further down.
const EasyPostClient = sdk as unknown as typeof sdk.default;

/** These come as a 4xx, and yet a label may have been bought, or be about to be. */
const UNSETTLED = /^SHIPMENT\.(POSTAGE\.(EXISTS|TIMED_OUT|NO_RESPONSE)|PURCHASE\.IN_PROGRESS)$/;
const PASSING = [408, 409, 429];

interface SuperagentRequest {
  timeout(ms: number): this;
  redirects(count: number): this;
}

export type EasyPost = NonNullable<ReturnType<typeof easyPost>>;

export function easyPost(given: EasyPostVariables) {
  const { EASYPOST_API_KEY: key, EASYPOST_API_URL: url = 'https://api.easypost.com', EASYPOST_TIMEOUT } = given;
  if (!key) return undefined;
  const client = new EasyPostClient(key, {
    baseUrl: `${url.replace(/\/v2$/, '')}/v2/`,
    // The SDK takes a `timeout` and never uses it.
    requestMiddleware: (request: SuperagentRequest) => request.timeout(EASYPOST_TIMEOUT).redirects(0),
  });
  return {
    client,
    origin: new URL(url).origin,
    timeout_ms: EASYPOST_TIMEOUT,
    context: given.EASYPOST_SERVICES,
    webhook_secret: given.EASYPOST_WEBHOOK_SECRET,
    test_mode: key.startsWith('EZTK'),
  };
}

/** A call's validated answer, or its refusal. Only an error's code gets out: the rest can hold an address or the key. */
export async function answerTo<Answer extends object>(
  call: Promise<unknown>,
  schema: z.ZodType<Answer>,
): Promise<Answer | Refused> {
  try {
    return schema.parse(await call);
  } catch (error) {
    const { statusCode: status = 0 } = error as { statusCode?: number };
    const code = codeOf(error);
    if (status >= 400 && status < 500 && !PASSING.includes(status) && !UNSETTLED.test(code)) return { refused: code };
    // oxlint-disable-next-line preserve-caught-error -- Temporal would store the cause in the history
    throw new Error(`EasyPost gave no clear answer (${code})`);
  }
}
