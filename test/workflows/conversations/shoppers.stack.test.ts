import { describe, expect, test } from 'vitest';
import { settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { KETTLE, lastAnswer, openDesk } from './desk.ts';

const stack = await useStack();
const desk = await openDesk(stack);

const TWO_LINES = { lines: [KETTLE, { sku: 'COAT', name: 'Wool coat', unit_price_minor: 12_000 }] };
const BROKEN = 'The kettle is broken, I want a refund';

describe.concurrent('shoppers in their own words', () => {
  test('one faulty item does not get another paid before it is back', async () => {
    const chat = await desk.chat(await desk.order(TWO_LINES), 'The kettle leaks and I want to return the coat as well');
    expect((await desk.say(chat, 'yes')).remedies).toMatchObject([
      { status: 'settled', amount_minor: 8950 },
      { status: 'reserved', amount_minor: 12_000 },
    ]);
  });

  test('nor does the gate replace it, though the agent asks', async () => {
    await desk.stock('COAT', { name: 'Wool coat', price_minor: 12_000 }, 2);
    await desk.stock('KET-1', { name: 'Electric kettle', price_minor: 8950 }, 2);
    const chat = await desk.chat(await desk.order(TWO_LINES), 'The kettle is broken. Replace the coat.');
    expect(chat).toMatchObject({ waiting_for: 'specialist', remedies: [] });
  });

  test('goods that are named as fine stay out of the return', async () => {
    const chat = await desk.chat(
      await desk.order(TWO_LINES),
      'The kettle is broken but the coat is fine. Refund please',
    );
    expect(chat.remedies).toMatchObject([{ amount_minor: 8950 }]);
  });

  test('a fault that is mentioned late changes the terms', async () => {
    const chat = await desk.chat(await desk.order(), 'I want to return the kettle');
    expect(lastAnswer(await desk.say(chat, 'It is defective by the way'))).toContain('free return label');
  });

  test('"keep it" declines a cancellation, and an ok after that does nothing', async () => {
    const chat = await desk.chat(await desk.order({ status: 'placed' }), 'Cancel my order');
    const after = await desk.say(await desk.say(chat, 'nah keep it'), 'ok');
    expect([settledMinor(after), lastAnswer(after)]).toEqual([0, expect.stringContaining('done nothing more')]);
  });

  test.each([
    ['approve', 1, 'done'],
    ['reject', 0, 'declined'],
  ])('above the cap the label waits for the supervisor to %s', async (decision, labels, status) => {
    const order = await desk.order({ lines: [{ ...KETTLE, unit_price_minor: 65_000 }] });
    const waiting = await desk.say(await desk.chat(order, BROKEN), 'yes');
    expect(waiting).toMatchObject({ waiting_for: 'approval', state: { labels: [] } });

    await desk.decide(waiting, decision);
    const { state } = await desk.read(waiting);
    expect(state.labels).toHaveLength(labels);
    expect(state.writes).toMatchObject([{ status }, { status }]);
  });

  test.each(['I was charged twice', 'You sent me the wrong item', 'Where is my label?'])(
    'what no tool can put right is handed off: %s',
    async (text) => {
      expect(await desk.chat(await desk.order(), text)).toMatchObject({ waiting_for: 'specialist', remedies: [] });
    },
  );
});
