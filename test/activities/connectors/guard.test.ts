import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createGuards } from '../../../activities/connectors/guard.ts';
import { eventually } from '../../support/eventually.ts';

/** Calls that hang until they are let go. */
function hanging() {
  const calls = [];
  return { calls, call: () => new Promise((resolve, reject) => calls.push({ resolve, reject })) };
}
const codeOf = (promise) => promise.then(() => 'answered').catch(({ code, message }) => code ?? message);
const fail = () => Promise.reject(new Error('no answer'));

test("a tenant's calls to a provider are bounded, and no other tenant's or provider's are", async () => {
  const guards = createGuards({ at_once: 2, may_wait: 1, longest_wait_ms: 60_000 });
  const { calls, call } = hanging();
  const results = Array.from({ length: 4 }, () => codeOf(guards('a', 'stripe')(call)));
  expect(await results[3]).toBe('provider_busy');
  expect(await guards('b', 'stripe')(async () => 'paid')).toBe('paid');
  expect(await guards('a', 'smtp')(async () => 'sent')).toBe('sent');
  expect(calls).toHaveLength(2);

  calls[0].resolve();
  await eventually(() => calls.length === 3);
  for (const { resolve } of calls) resolve();
  expect(await Promise.all(results)).toEqual(['answered', 'answered', 'answered', 'provider_busy']);
});

test('a call that has waited too long for its turn is never made, and leaves the turn to others', async () => {
  const guard = createGuards({ at_once: 1, longest_wait_ms: 10 })('a', 'stripe');
  const { calls, call } = hanging();
  const first = guard(call);
  expect(await codeOf(guard(call))).toBe('provider_busy');
  calls[0].resolve();
  await first;
  expect(await guard(async () => 'paid')).toBe('paid');
  expect(calls).toHaveLength(1);
});

test('the breaker opens after failures in a row, lets one trial through, and closes when that succeeds', async () => {
  const guard = createGuards({ failures: 3, first_pause_ms: 200 })('a', 'smtp');
  const busy = () =>
    guard(
      async () => 'busy',
      (result) => result === 'busy',
    );
  await Promise.all([codeOf(guard(fail)), codeOf(guard(fail))]);
  await guard(async () => 'sent');
  expect([await codeOf(guard(fail)), await busy(), await codeOf(guard(fail))]).toEqual([
    'no answer',
    'busy',
    'no answer',
  ]);

  const { calls, call } = hanging();
  expect(await codeOf(guard(call))).toBe('provider_down');
  expect(calls).toHaveLength(0);

  await setTimeout(210);
  const trial = guard(call);
  await eventually(() => calls.length === 1);
  expect(await codeOf(guard(call))).toBe('provider_down');
  calls[0].resolve();
  await trial;
  expect(await guard(async () => 'sent')).toBe('sent');
});

test('the more is refused in an outage, the later some of it is asked back, up to two minutes', async () => {
  const guard = createGuards({ failures: 1, first_pause_ms: 30_000 })('a', 'smtp');
  await codeOf(guard(fail));
  const waits = [];
  while (waits.length < 400) waits.push(await guard(fail).catch(({ retry_after_ms }) => retry_after_ms));
  expect(Math.max(...waits.slice(0, 5))).toBeLessThan(20_000);
  expect(Math.max(...waits)).toBeGreaterThan(60_000);
  expect(Math.max(...waits)).toBeLessThanOrEqual(125_000);
});

test('what a hanging provider turns away is spread before its breaker opens, until it answers', async () => {
  const guard = createGuards({ at_once: 1, may_wait: 0 })('a', 'smtp');
  const { calls, call } = hanging();
  const longestWaitOf = async (count) =>
    Math.max(...(await Promise.all(Array.from({ length: count }, () => guard(call).catch((e) => e.retry_after_ms)))));

  const first = guard(call);
  expect(await longestWaitOf(400)).toBeGreaterThan(60_000);
  calls[0].resolve();
  await first;

  void guard(call);
  expect(await longestWaitOf(5)).toBeLessThan(20_000);
});
