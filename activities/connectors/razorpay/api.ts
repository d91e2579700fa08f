import { z } from 'zod';
import type { PaymentVariables } from '../gateways/settings.ts';

/** Calls a path under /v1, with a POST if there is a `body`. Razorpay's SDK would drop the idempotency header. */
export type RazorpayApi = (path: string, body?: object, headers?: Record<string, string>) => Promise<unknown>;

const problem = z.object({ error: z.object({ description: z.string() }) });

class RazorpayError extends Error {
  readonly statusCode: number;
  /** Null if the answer was not Razorpay's own, as from a proxy. */
  readonly description: string | null;

  constructor(statusCode: number, description: string | null) {
    super(`Razorpay answered ${statusCode}: ${description ?? 'no reason given'}`);
    this.statusCode = statusCode;
    this.description = description;
  }
}

export function razorpayApi(given: PaymentVariables): RazorpayApi | undefined {
  const {
    RAZORPAY_KEY_ID: id,
    RAZORPAY_KEY_SECRET: secret,
    RAZORPAY_API_URL: url = 'https://api.razorpay.com',
  } = given;
  if (!id || !secret) return undefined;
  const authorization = `Basic ${btoa(`${id}:${secret}`)}`;

  return async (path, body, headers) => {
    const response = await fetch(`${url.replace(/\/v1$/, '')}/v1${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization, ...(body && { 'content-type': 'application/json' }), ...headers },
      body: body && JSON.stringify(body),
      redirect: 'error',
      signal: AbortSignal.timeout(given.PAYMENT_TIMEOUT),
    });
    if (response.ok) return response.json();
    const said = problem.safeParse(await response.json().catch(() => null));
    throw new RazorpayError(response.status, said.data?.error.description ?? null);
  };
}

// Razorpay gives all of these one status and one code, so only the words tell them apart.
const NOT_FINAL = /idempoten|api (key|secret)|authenticat|not found on the server|too many|in progress|try again/i;
const REFUSALS: Record<string, RegExp> = {
  no_such_payment: /not a valid id|does not exist/i,
  already_refunded: /fully refunded|greater than/i,
  amount_too_small: /at ?least|minimum/i,
  payment_too_old: /months/i,
  disputed: /dispute/i,
  balance_insufficient: /balance/i,
  already_exists: /already (exists|attempted)/i,
};

/** A code for the reason, if Razorpay has said no for certain. Anything else is thrown on. */
export function refusalIn(error: unknown): string {
  const reason = error instanceof RazorpayError && error.statusCode === 400 && error.description;
  if (!reason || NOT_FINAL.test(reason)) throw error;
  return Object.entries(REFUSALS).find(([, words]) => words.test(reason))?.[0] ?? 'refused';
}
