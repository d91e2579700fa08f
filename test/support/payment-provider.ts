import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll } from 'vitest';
import { unique } from './database.ts';
import { withProviderAt } from './provider-connector.ts';

/**
 * A card provider on loopback that keeps its own books. It has forgotten every idempotency key, so a refund that is sent
 * twice is paid twice. Call it at the top level of a test file, and give its `adjust` to `useStack`.
 */
export async function useProvider() {
  const refunds = [];
  const calls = [];
  const scripts = new Map();

  async function serve(request, response) {
    const asked = await json(request);
    const answer = (refund) => response.end(JSON.stringify(refund ?? null));
    calls.push({ ...asked, operation: request.url.slice(1) });
    if (request.url === '/find') return answer(refunds.find(({ key }) => key === asked.key));

    const behaviour = scripts.get(asked.payment_ref)?.shift();
    if (behaviour === 'drop the request') return response.destroy();
    if (behaviour === 'leave unconfirmed') return answer({ status: 'failed', code: 'unconfirmed' });
    const status = { refuse: 'failed', 'leave pending': 'pending' }[behaviour] ?? 'settled';
    const refund = { ...asked, status, provider_ref: `re_${refunds.length}`, code: 'card_closed' };
    refunds.push(refund);
    if (behaviour === 'lose the reply') return response.destroy();
    if (behaviour !== 'never reply') answer(refund);
  }
  const server = createServer((request, response) => void serve(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => server.close().closeAllConnections());

  const url = `http://127.0.0.1:${server.address().port}`;
  const of = (list, { provider_ref }) => list.filter(({ payment_ref }) => payment_ref === provider_ref);
  return {
    url,
    adjust: withProviderAt(url),
    /**
     * A card payment for an order. Its refunds meet `behaviours` in turn, and settle after that: `drop the request`,
     * `lose the reply`, `never reply`, `leave pending`, `leave unconfirmed` or `refuse`.
     */
    card(amount_minor, ...behaviours) {
      const provider_ref = unique('pi');
      scripts.set(provider_ref, behaviours);
      return { method: 'card', amount_minor, provider_ref };
    },
    /** Enters a refund that was sent before this server started, and is still pending. */
    remember: (refund) => refunds.push({ ...refund, status: 'pending', provider_ref: 're_0' }),
    callsAbout: (card) => of(calls, card),
    /** The amounts that have left, or may yet leave, the provider for this payment. */
    paid: (card) => of(refunds, card).flatMap(({ status, amount_minor }) => (status === 'failed' ? [] : amount_minor)),
    finishPending(card, status) {
      for (const refund of of(refunds, card)) if (refund.status === 'pending') refund.status = status;
    },
  };
}
