import { expect, test } from 'vitest';
import { useStack } from '../support/stack.ts';
import { inspect, MARKUP, useBrowser } from './browser.ts';

const stack = await useStack();
const { visitAs } = await useBrowser(stack);

test('an unsaved cap is backtested beside the editor', async () => {
  const shop = await stack.shop();
  const comeBack = async (unit_price_minor, fields = {}) =>
    shop.bringBack(await shop.sell({ lines: [{ unit_price_minor }], ...fields }));
  await shop.decide(await comeBack(16_900));
  await shop.decide(await comeBack(18_900, { id: MARKUP.replaceAll('/', '') }), 'reject', { note: 'Scuffed' });

  const page = await visitAs(shop, 'admin', '/settings');
  const panel = page.getByRole('region', { name: 'Backtest' });
  await page.getByLabel('Cap', { exact: true }).fill('200');
  await page.getByLabel('Hold time').fill('72h');
  await page.getByRole('button', { name: 'Backtest', exact: true }).click();
  await panel.getByText('2 of 2 decisions would change').waitFor();
  expect(await panel.getByRole('table', { name: 'By rule' }).innerText()).toMatch(
    /Returns: Cap\s+2\s+\+€\s189,00\s+2\s+0/,
  );
  expect(await panel.getByRole('note').innerText()).toContain('Returns: Hold time');
  await inspect(page, 'backtest');

  await page.getByLabel('Cap', { exact: true }).fill('170');
  await panel.getByText('has changed since this backtest').waitFor();
  await panel.getByRole('button', { name: 'Run backtest' }).click();
  await panel.getByText('1 of 2 decisions would change').waitFor();
  expect((await shop.get('/v1/policy')).version).toBe(1);
});

const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

test("a policy edit replaces a colleague's change only after it was shown", async () => {
  const shop = await stack.shop();
  const page = await visitAs(shop, 'admin', '/settings');
  await page.getByLabel('Cap', { exact: true }).fill('200');
  await press(page, 'Returns policy');
  await page.getByRole('textbox', { name: 'Returns policy' }).fill('My words');
  await page.getByRole('tab', { name: 'Rules' }).click();
  await page.getByLabel('Expression').fill('{"band": "MINE", "amount_minor": 0}');
  await press(page, 'Review and save');

  const rules = { goodwill_band: '{"band": "THEIRS", "amount_minor": 0}' };
  const theirs = await shop.patchPolicy({
    returns: { cap_minor: 5000, window_days: 14 },
    returns_policy: MARKUP,
    rules,
  });
  await press(page, 'Save as a new version');
  const clash = (path) => page.getByRole('alert', { name: `Someone else has changed "${path}" since` });
  expect(await clash('Returns: Cap').innerText()).toMatch(/- €\s150,00\s+\+ €\s50,00/);
  expect(await shop.get('/v1/policy')).toEqual(theirs);

  // The draft outlives a reload, which brings in the colleague's version.
  await page.reload();
  await press(page, 'Review and save');
  expect(await page.getByRole('button', { name: 'Save as a new version' }).isDisabled()).toBe(true);
  await inspect(page, 'policy-clash');
  await press(clash('Returns: Cap'), 'Keep theirs');
  await press(clash('Rules: Goodwill band'), 'Keep theirs');
  await press(clash('Returns policy'), 'Replace it with mine');
  await press(page, 'Save as a new version');
  await page.getByText('New cases follow this version').waitFor();
  expect(await shop.get('/v1/policy')).toMatchObject({ returns: theirs.returns, rules, returns_policy: 'My words' });
});

test("a staff form keeps a colleague's change, and the last admin", async () => {
  const shop = await stack.shop();
  await shop.put('/v1/staff/noor', { role: 'supervisor' });
  const page = await visitAs(shop, 'admin', '/settings/staff');
  await press(page, 'noor');
  await page.getByLabel('Full name').fill('Noor Smit');
  await shop.put('/v1/staff/noor', { role: 'supervisor', limit_minor: 5000 });
  await press(page, 'Save');
  await page.getByText('Someone else has saved noor meanwhile').waitFor();
  await expect.poll(() => page.getByLabel('May approve up to').inputValue()).toContain('50');
  await press(page, 'Save');
  const noor = async () => (await shop.get('/v1/staff')).items.find(({ id }) => id === 'noor');
  await expect.poll(noor).toMatchObject({ name: 'Noor Smit', limit_minor: 5000 });

  await press(page, 'Close');
  await page
    .getByRole('row')
    .filter({ has: page.getByText('admin', { exact: true }) })
    .getByRole('button')
    .click();
  await page.getByRole('checkbox').first().check();
  await press(page, 'Save');
  await page.getByText('is the last admin of every location').waitFor();
});
