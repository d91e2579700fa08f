import { expect, test } from 'vitest';
import { webhookEndpoints } from '../../../activities/connectors/outgoing-webhooks/settings.ts';
import { readSettings } from '../../../workers/settings.ts';
import { newSecret } from '../../support/webhook-receiver.ts';

test.each([
  ['WEBHOOK_URL', 'shop.example/hooks'],
  ['WEBHOOK_URL', 'https://user:hunter2@shop.example/hooks'],
  ['WEBHOOK_SECRET', 'hunter2'],
  ['WEBHOOK_SECRET', `whsec_${btoa('hunter2')}`],
  ['WEBHOOK_3_SECRET', `${newSecret()} hunter2`],
  ['WEBHOOK_2_EVENTS', 'remedy.paid'],
  ['WEBHOOK_RETRIES', '5,30'],
])('a wrong %s is refused by name, and its value is not repeated', (name, value) => {
  expect(() => readSettings({ [name]: value })).toThrow(new RegExp(`^${name}(?!.*hunter2)`));
});

test('an endpoint takes the types and families that it lists', () => {
  const env = { WEBHOOK_2_URL: 'https://shop.example/', WEBHOOK_2_SECRET: newSecret() };
  const settings = readSettings({ ...env, WEBHOOK_2_EVENTS: ' price.*, case.closed,price.withdrawn ' });
  expect(webhookEndpoints(settings)).toMatchObject([
    { id: '2', event_types: ['price.marked_down', 'price.withdrawn', 'case.closed'] },
  ]);
});
