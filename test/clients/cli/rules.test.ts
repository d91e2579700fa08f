import { expect, test, vi } from 'vitest';
import { rulesCommand } from '../../../clients/cli/rules.ts';

async function tryRule(...words: string[]) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  try {
    await rulesCommand().parseAsync(['try', ...words], { from: 'user' });
    return JSON.parse(log.mock.calls[0][0]);
  } finally {
    log.mockRestore();
  }
}

const LATE = ['goodwill_band', 'minutes_late=25', 'order_value_minor=48000', 'stage=PACKING'];

test("tries the built-in rule, a tenant's files or a draft", async () => {
  expect(await tryRule(...LATE)).toEqual({ band: 'MINOR', amount_minor: 2400 });
  expect(await tryRule(...LATE, '--policy', 'policy/tenants/zipcart')).toEqual({ band: 'MAJOR', amount_minor: 7200 });
  const draft = '{"band": stage, "amount_minor": minutes_late}';
  expect(await tryRule(...LATE, '--expression', draft)).toEqual({ band: 'PACKING', amount_minor: 25 });
});

test('takes facts as words and as JSON', async () => {
  const answer = await tryRule('markdown_ladder', '{"days_to_expiry":1}', 'cover_days=null', 'category=7');
  expect(answer).toMatchObject({ band: 'URGENT' });
});

test.each([
  [LATE.slice(0, 3), 'stage: is needed by goodwill_band'],
  [[...LATE, 'minutes=3'], 'minutes: is not a known field'],
  [[...LATE, 'minutes_late=soon'], 'minutes_late: must be a number'],
  [[...LATE, '25'], '25: must be input=value'],
  [[...LATE, '--expression', '#stage'], 'line 1, column 1'],
])('says what is wrong with %j', (words, cause) => expect(tryRule(...words)).rejects.toThrow(cause));
