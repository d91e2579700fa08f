import { expect, test } from 'vitest';
import { eventually } from '../../support/eventually.ts';
import { wordsOf } from '../../support/slack-rules.ts';
import { useSlack } from '../../support/slack-server.ts';
import { cardOf, hireInSlack } from '../../support/slack-user.ts';
import { useStack } from '../../support/stack.ts';
import { useTelegram } from '../../support/telegram-server.ts';
import { entriesOf, line, openStore } from './exports.ts';

const [slack, telegram] = await Promise.all([useSlack(), useTelegram()]);
const stack = await useStack({ batches: true, env: { ...slack.env(), ...telegram.env } });
const shop = await stack.shop('zipcart');

test('the manager picks entries in Slack, and the floor gets just those on Telegram, with their labels', async () => {
  const manager = await hireInSlack({ slack, stack, shop }, 'manager');
  const store = await openStore(shop, { staff_channels: { floor: { telegram: '-100' } } });
  const lines = [line({ name: 'Paneer' }), line({ name: 'Tofu', current_price: '80.00' })];
  const sweep = await store.sweep([...lines, line({ name: 'Milk', expiry_date: '10/03/2026' })]);

  const card = await cardOf(slack, sweep);
  expect(wordsOf(card)).toContain('₹5,600.00 of stock is at stake');
  expect(wordsOf(card)).toContain('They were read day-first');
  const { blocks } = await manager.open(card, 'Change');
  const boxes = blocks.flatMap(({ element }) => element?.options ?? []).map(({ text }) => text.text);
  await manager.submit({ tick: boxes.filter((box) => /Paneer from ₹100.00 to ₹50.00|Pull 20 × Milk/.test(box)) });
  await shop.until(sweep, ({ status }) => status === 'closed');
  expect((await entriesOf(shop, sweep)).map(({ status }) => status)).toEqual(['applied', 'expired', 'applied']);

  const [walk, sheet] = await eventually(
    () => telegram.to('-100'),
    ({ length }) => length >= 2,
  );
  expect(walk.text.match(/Paneer|Tofu|Milk/g)).toEqual(['Paneer', 'Milk']);
  expect(sheet.document.name).toBe('labels-2026-03-11.pdf');
});
