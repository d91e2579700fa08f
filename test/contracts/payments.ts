import { expect, test } from 'vitest';
import { unique } from '../support/database.ts';

const FAULTS = ['429', '503', 'hang', 'lose the reply'];
const [PATIENT, HURRIED] = ['9s', '2s'];

const requestFor = (payment, amount_minor) => ({
  key: unique('shop-return-remedy-1-tender'),
  tenant_id: 'shop',
  order_id: 'order',
  lines: [],
  shipping_minor: 0,
  ...payment,
  amount_minor,
});

/** `cannot_tell`: the faults after which the provider cannot show that it paid nothing. */
export function paymentsContract({ open, faultless, cannot_list, cannot_tell = [] }) {
  test('refunds a part of a payment, and finds it again by our key', async () => {
    const { provider, payment, paid } = await open(PATIENT);
    const request = requestFor(payment, 4000);
    expect(await provider.findRefund(request)).toBeNull();
    const result = await provider.refund(request);
    expect(result).toMatchObject({ status: 'settled', provider_ref: expect.any(String) });
    expect(await provider.findRefund(request)).toMatchObject({ status: 'settled', provider_ref: result.provider_ref });
    expect(await paid()).toEqual([4000]);
  });

  test('pays one key once, and two keys twice', async () => {
    const { provider, payment, paid } = await open(PATIENT);
    const [first, second] = [requestFor(payment, 4000), requestFor(payment, 4000)];
    const { provider_ref } = await provider.refund(first);
    expect(await provider.refund(first)).toMatchObject({ provider_ref });
    expect(await provider.findRefund(second)).toBeNull();
    await provider.refund(second);
    expect(await paid()).toEqual([4000, 4000]);
  });

  test.skipIf(cannot_list)('lists a refund with our key, and none from before the period', async () => {
    const { provider, payment } = await open(PATIENT);
    const request = requestFor(payment, 2500);
    const { provider_ref } = await provider.refund(request);
    async function listed(from_now_ms) {
      const found = [];
      const query = { tenant_id: request.tenant_id, since: new Date(Date.now() + from_now_ms) };
      for await (const refund of provider.listRefunds(query)) if (refund.key === request.key) found.push(refund);
      return found;
    }
    const { currency } = payment;
    expect(await listed(-60_000)).toMatchObject([{ provider_ref, amount_minor: 2500, currency, status: 'settled' }]);
    expect(await listed(60_000)).toEqual([]);
  });

  test.skipIf(faultless)('gives a refusal as a failure with its reason', async () => {
    const { provider, payment, paid, misbehave } = await open(PATIENT);
    misbehave('refuse');
    expect(await provider.refund(requestFor(payment, 4000))).toMatchObject({
      status: 'failed',
      code: expect.any(String),
    });
    expect(await paid()).toEqual([]);
  });

  test.each(cannot_tell)('does not send again after "%s", until a person has it tried anew', async (fault) => {
    const { provider, payment, paid, misbehave, forgetKeys } = await open(fault === 'hang' ? HURRIED : PATIENT);
    const request = requestFor(payment, 4000);
    misbehave(fault);
    await expect(provider.refund(request)).rejects.toBeInstanceOf(Error);
    await forgetKeys();
    expect(await provider.refundsOfPayment(request)).toMatchObject([{ key: request.key, code: 'unconfirmed' }]);
    expect([await provider.refund(request), await paid()]).toEqual([{ status: 'failed', code: 'unconfirmed' }, []]);
    await provider.refund(requestFor(payment, 4000));
    expect(await paid()).toEqual([4000]);
  });

  const can_tell = FAULTS.filter((fault) => !cannot_tell.includes(fault));
  test.skipIf(faultless).each(can_tell)('does not know after "%s", and then pays once', async (fault) => {
    const { provider, payment, paid, misbehave, forgetKeys } = await open(fault === 'hang' ? HURRIED : PATIENT);
    const request = requestFor(payment, 4000);
    misbehave(fault);
    await expect(provider.refund(request)).rejects.toBeInstanceOf(Error);
    await forgetKeys?.();
    expect((await provider.findRefund(request)) ?? (await provider.refund(request))).toMatchObject({
      status: 'settled',
    });
    expect(await paid()).toEqual([4000]);
  });
}
