import { describe, expect, test } from 'vitest';
import { drawShoePhoto } from '../../clients/cli/demo/photos.ts';
import { stockOf, stockProduct, uploadPhotos } from '../support/shoes.ts';
import { settledMinor } from '../support/shop.ts';
import { useStack } from '../support/stack.ts';
import { line, openStore } from '../workflows/sweeps/exports.ts';
import { inspect, loseNextAnswer, MARKUP, useBrowser } from './browser.ts';

const stack = await useStack({ batches: true });
const { visitAs } = await useBrowser(stack);
const shop = await stack.shop();
await shop.hire('noor', { role: 'associate', name: 'Noor', location_ids: ['amsterdam'] });

const button = (page, name) => page.getByRole('button', { name });
const sees = (page, text) => page.getByText(text).first().waitFor();
const casesOf = async (order) => (await shop.get(`/v1/cases?kind=return&order_id=${order.id}`)).items;
const caseOf = async (order) => shop.read((await casesOf(order))[0]);

async function scan(page, code) {
  await page.keyboard.type(code);
  await page.keyboard.press('Enter');
}

const inCash = (minor) => ({
  lines: [{ unit_price_minor: minor }],
  payments: [{ method: 'cash', amount_minor: minor }],
});

async function typeWithCorrection(page, typed, instead) {
  await page.keyboard.type(typed);
  await page.keyboard.press('Backspace');
  await page.keyboard.type(instead);
}

async function atTill(order) {
  const page = await visitAs(shop, 'noor', '/', { size: 'tablet' });
  await page.getByLabel('Receipt, order or ticket').fill(order.id);
  await page.keyboard.press('Enter');
  await page.getByLabel('Scan an item').waitFor();
  return page;
}

async function takePhotos(page, name, ...shots) {
  const files = await Promise.all(
    shots.map(async (shot) => ({ name: 'shoe.jpg', mimeType: 'image/jpeg', buffer: await drawShoePhoto(shot) })),
  );
  const [camera] = await Promise.all([page.waitForEvent('filechooser'), button(page, name).click()]);
  await camera.setFiles(files);
}

describe('the till', () => {
  test('a cash refund takes five actions, by scanner and keyboard alone', async () => {
    const sku = await stockProduct(shop, {}, { barcode: '8712345678906' });
    const order = await shop.sell({
      receipt_number: 'R-1042',
      lines: [
        { sku, name: 'Canal Runner 42', unit_price_minor: 8995 },
        { name: 'Wool socks', qty: 2, unit_price_minor: 995 },
      ],
      payments: [{ method: 'cash', amount_minor: 10_985 }],
    });
    const page = await visitAs(shop, 'noor', '/', { size: 'tablet' });
    await sees(page, 'No receipt?');

    await scan(page, 'R-1042');
    await sees(page, 'Wool socks');
    await scan(page, '8712345678906');
    await button(page, /^Refund €\s89,95/).waitFor();
    await inspect(page, 'till-quote');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    await sees(page, /Pay out €\s89,95/);
    await page.keyboard.press('Enter');

    await sees(page, 'Settled');
    expect(settledMinor(await caseOf(order))).toBe(8995);
    await inspect(page, 'till-done');
  });

  test('a request that never arrived, a reload and a double click refund once', async () => {
    const order = await shop.sell({ lines: [{ name: MARKUP, qty: 3, unit_price_minor: 2000 }] });
    const page = await atTill(order);
    await scan(page, MARKUP);
    await sees(page, `${MARKUP} is not on this receipt`);
    await page.getByRole('checkbox', { name: MARKUP }).check();
    await page.getByLabel('Email or phone for updates').fill(`${MARKUP}@`);
    await button(page, /^Refund/).click();
    await sees(page, 'must be one email address');
    await page.getByLabel('Email or phone for updates').fill('ada@example.com');
    await page.route('**/v1/returns?*', (route) => route.abort(), { times: 1 });
    await button(page, /^Refund/).click();
    await sees(page, 'did not reach Makegood, and nothing was paid');

    await page.reload();
    expect(await page.getByLabel('Email or phone for updates').inputValue()).toBe('ada@example.com');
    await button(page, /^Refund/).dblclick();
    await sees(page, 'sandbox: no real money');
    expect(await casesOf(order)).toHaveLength(1);
    expect((await shop.balance(order)).refunded_minor).toBe(2000);
  });

  test('after a lost answer it allows nothing, across a reload too, until it knows what happened', async () => {
    const order = await shop.sell({
      lines: [
        { name: 'Laces', qty: 3, unit_price_minor: 500 },
        { name: 'Polish', unit_price_minor: 700 },
      ],
    });
    const page = await atTill(order);
    await scan(page, 'SKU-1');
    await page.route('**/v1/cases?return_id=*', (route) => route.abort());
    await loseNextAnswer(page, '**/v1/returns?*');
    await button(page, /^Refund €\s5,00/).click();
    await sees(page, 'Finding out whether that return went through');
    await page.reload();
    await sees(page, 'Finding out whether that return went through');
    expect(await page.getByRole('main').locator('input, button').count()).toBe(0);
    await inspect(page, 'till-in-doubt');

    await page.unrouteAll();
    await sees(page, 'had gone through');
    await sees(page, 'Settled');
    await scan(page, order.id);
    await page.getByRole('checkbox', { name: 'Polish' }).check();
    await button(page, /^Refund €\s7,00/).click();
    await sees(page, 'Settled');
    expect((await shop.balance(order)).refunded_minor).toBe(1200);
  });

  test('a return that arrives after the till has given up on it is not paid again with the next', async () => {
    const order = await shop.sell({ lines: [{ qty: 3, unit_price_minor: 500 }, { unit_price_minor: 700 }] });
    const page = await atTill(order);
    await scan(page, 'SKU-1');
    let delayed;
    await page.route('**/v1/returns?*', (route) => ((delayed = route.request().postDataJSON()), route.abort()), {
      times: 1,
    });
    await button(page, /^Refund/).click();
    await sees(page, 'did not reach Makegood');
    await page.route('**/v1/cases?return_id=*', (route) => route.abort());
    await shop.call('noor', 'POST', '/v1/returns?wait=45', delayed);
    await scan(page, 'SKU-2');
    await button(page, /^Refund €\s12,00/).click();
    await sees(page, 'Finding out');
    await page.unrouteAll();
    await sees(page, 'had gone through');
    expect((await shop.balance(order)).refunded_minor).toBe(500);
  });

  test.each([
    ['already returned', 2, 'SKU-1', 'No more of SKU-1'],
    ['not on the receipt', 1, 'ELSE', 'ELSE is not on this receipt'],
  ])('an item that is %s leaves nothing ticked', async (_, lines, code, refusal) => {
    const order = await shop.sell({ lines: Array.from({ length: lines }, () => ({ unit_price_minor: 2000 })) });
    if (lines > 1) await shop.bringBack(order);
    const page = await atTill(order);
    await scan(page, code);
    await sees(page, refusal);
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    expect(await page.getByRole('checkbox', { checked: true }).count()).toBe(0);
    await sees(page, 'Pick an item');
    expect(await casesOf(order)).toHaveLength(lines - 1);
  });

  test('a scan takes the unit that was paid least for', async () => {
    const pair = { sku: 'PAIR', unit_price_minor: 6000 };
    const page = await atTill(await shop.sell({ lines: [pair, { ...pair, discount_minor: 4000 }] }));
    await scan(page, 'PAIR');
    expect(await button(page, /^Refund/).textContent()).toMatch(/20,00/);
  });

  test('a scan that comes before its receipt has loaded is not lost', async () => {
    const order = await shop.sell();
    const page = await visitAs(shop, 'noor', '/till');
    const held = new Promise((resolve) => void page.route('**/v1/sales?*', resolve, { times: 1 }));
    await page.getByLabel('Receipt, order or ticket').focus();
    await scan(page, order.id);
    const request = await held;
    await scan(page, 'ELSE');
    await request.continue();
    await sees(page, 'ELSE is not on this receipt');
    expect(await page.getByRole('checkbox', { checked: true }).count()).toBe(0);
  });

  test('a quantity is what was typed, and a barcode in its field returns nothing', async () => {
    const order = await shop.sell({ lines: [{ name: 'Leather', qty: 20.5, unit_price_minor: 100 }] });
    const page = await atTill(order);
    await page.getByLabel('Quantity of Leather').selectText();
    await scan(page, '871234567890');
    await page.getByLabel('Scan an item').focus();
    await sees(page, 'At most 20.5');
    await page.getByLabel('Quantity of Leather').selectText();
    await typeWithCorrection(page, '1,05', '9');
    await button(page, /^Refund €\s1,09/).waitFor();
    expect(await casesOf(order)).toEqual([]);
  });

  test('an Enter that is held down does not go on to hand over the cash', async () => {
    const order = await shop.sell(inCash(4000));
    const page = await atTill(order);
    await button(page, /^Refund/).waitFor();
    await page.keyboard.press('Enter');
    await page.keyboard.down('Enter');
    await sees(page, 'Pay out');
    await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');

    await button(page, 'Cancel the refund').click();
    await button(page.getByRole('dialog'), 'Cancel the refund').click();
    await sees(page, /refund of €\s?40.00 will not be paid/);
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 0, reserved_minor: 0 });
  });

  test('an approval that arrives leaves the focus in the scan field, and a mistaken cash refund is cancelled', async () => {
    const order = await shop.sell({ ...inCash(21_900), customer: null });
    const page = await atTill(order);
    await button(page, 'Ask a supervisor').click();
    await sees(page, 'A supervisor has been asked');
    await shop.decide(await caseOf(order));
    await sees(page, /Pay out €\s219,00/);
    expect(await page.getByLabel('Next receipt or ticket').evaluate((field) => field.matches(':focus'))).toBe(true);
    await page.keyboard.press('Enter');

    await button(page, 'Cancel the refund').click();
    await button(page.getByRole('dialog'), 'Cancel the refund').click();
    await sees(page.getByRole('group', { name: 'The customer has not been told' }), 'will not be paid');
    await inspect(page, 'till-cancelled');
    await button(page, 'I have told them').click();
    await button(page, 'Mark as done').click();
    await button(page, 'Mark as done').waitFor({ state: 'detached' });
    expect(await caseOf(order)).toMatchObject({ status: 'closed', outcome: 'cancelled' });
    expect(await shop.balance(order)).toMatchObject({ refunded_minor: 0, refundable_minor: 21_900 });
  });

  test('answers that come after it has moved on stay listed until someone has acted', async () => {
    const own = await stack.shop();
    await own.hire('noor', { role: 'associate', location_ids: ['amsterdam'] });
    const ask = async (sale) => own.bringBack(await own.sell(sale), { told_in_person: true });
    const dear = { lines: [{ unit_price_minor: 21_900 }] };
    const [rejected, approved, in_cash, next] = await Promise.all([dear, dear, inCash(21_900), {}].map(ask));
    const page = await visitAs(own, 'noor', `/till/${next.id}`);
    await own.decide(rejected, 'reject');
    await Promise.all([approved, in_cash].map((aCase) => own.decide(aCase)));
    await sees(page, '3 to do here');
    await inspect(page, 'till-tasks');

    for (const [{ reference }, task, action] of [
      [rejected, 'Give the goods back', 'Mark as done'],
      [approved, 'Approved', 'Mark as done'],
      [in_cash, 'Pay out', 'Mark as paid'],
    ]) {
      await page.getByRole('link', { name: new RegExp(`${reference}.*${task}`) }).click();
      await page
        .getByRole('heading', { name: `Return ${reference}` })
        .first()
        .waitFor();
      await button(page, action).click();
      await button(page, action).waitFor({ state: 'detached' });
    }
    await page.getByText('to do here').waitFor({ state: 'detached' });
    await sees(page, 'No return is waiting for anything');
    expect(await own.until(in_cash, ({ status }) => status === 'closed')).toMatchObject({ outcome: 'refunded' });
  });

  test('a search by card alone goes to a supervisor, whose answer reaches the till', async () => {
    const payments = [{ method: 'card', amount_minor: 10_000, card_last_four: '7311' }];
    const order = await shop.sell({ lines: [{ name: 'Dune Boot 39' }], payments });
    const page = await visitAs(shop, 'noor', '/till');
    await page.getByLabel('Product').fill(MARKUP);
    await page.getByLabel('Receipt, order or ticket').fill(MARKUP);
    await button(page, 'Find').click();
    await sees(page, `No sale or ticket has the number ${MARKUP}`);
    await page.getByLabel('Email').fill(MARKUP);
    await page.getByLabel('Phone').fill(MARKUP);
    await button(page, 'Search').click();
    await sees(page, 'must be one email address');
    await inspect(page, 'till-errors', []);
    await page.getByLabel('Email').clear();
    await page.getByLabel('Phone').clear();
    await page.getByLabel("Card's last four").fill('7311');
    await button(page, 'Search').click();
    await button(page, 'Ask a supervisor').click();
    await sees(page, 'A supervisor has been asked');
    expect((await shop.balance(order)).refunded_minor).toBe(0);

    const desk = await visitAs(shop, 'supervisor', new URL(page.url()).pathname.replace('till', 'cases'));
    await desk.getByLabel('Order or receipt number').fill(MARKUP);
    await button(desk, /^Approve/).click();
    await sees(desk, /no such sale/i);
    await desk.getByRole('radio', { name: /at Amsterdam/ }).check();
    await inspect(desk, 'case-sale');
    await button(desk, /^Approve/).click();
    await page.getByRole('link', { name: 'Proof of purchase' }).waitFor();
    await sees(page, 'Settled');
  });

  test('a receipt that cannot be scanned is photographed, and goes with the return', async () => {
    const sku = await stockProduct(shop, {});
    const page = await visitAs(shop, 'noor', '/till', { size: 'tablet' });
    await button(page, 'Use a photo of a receipt').click();
    await page.getByLabel('Scan an item').fill(sku);
    await page.keyboard.press('Enter');
    await takePhotos(page, 'Photograph the receipt', { angle: 0 });
    await button(page, 'Remove photo 1').waitFor();
    await inspect(page, 'till-receipt');
    await button(page, 'Send the receipt').click();
    await sees(page, 'A supervisor has been asked');
    const receipt = await page.getByRole('link', { name: 'Receipt 1' }).getAttribute('href');
    expect((await shop.send('supervisor', 'GET', receipt)).status).toBe(200);
  });

  test('a blurred photo is retaken on the spot', async () => {
    const order = await shop.sell({ lines: [{ name: 'Polder Derby 44' }] });
    const page = await atTill(order);
    await page.getByText('Defect', { exact: true }).click();
    await page.getByLabel('What is wrong?').fill(MARKUP);
    await takePhotos(page, 'Take a photo', { angle: 0 }, { angle: 1 }, { angle: 2, blurred: true });
    await sees(page, 'Photo 3 is blurred');
    await inspect(page, 'till-photos');
    await takePhotos(page, 'Retake photo 3', { angle: 2 });
    await sees(page, 'Enough usable photos');
    await button(page, 'Report the defect').click();
    await sees(page, 'A supervisor has been asked');
    await sees(page, MARKUP);
    const { approvals } = await caseOf(order);
    expect([approvals[0].subject, approvals[0].photo_file_ids.length]).toEqual(['defect', 3]);
  });

  test('an exchange is held in another store, arrives, and is collected by its ticket', async () => {
    const style = { style_id: 'canal', price_minor: 10_000 };
    const sku = await stockProduct(shop, { amsterdam: 2 }, { ...style, name: 'Canal Loafer 42' });
    await stockProduct(shop, { rotterdam: 1 }, { ...style, name: 'Canal Loafer 43' });
    const dearer = await stockProduct(shop, { rotterdam: 1 }, { name: 'Dike Brogue 43', price_minor: 11_000 });
    const order = await shop.sell({ lines: [{ sku, name: 'Canal Loafer 42' }] });
    const page = await atTill(order);
    await page.getByText('Exchange', { exact: true }).click();
    await page.getByLabel('Another product').fill(MARKUP);
    await sees(page, 'No such product');
    await page.getByLabel('Another product').clear();
    await page.getByRole('radio', { name: /Loafer 43.*Rotterdam 1/ }).click();
    await sees(page, 'Nothing more to pay');
    await page.getByLabel('Another product').fill('Brogue');
    await page.getByRole('radio', { name: /Brogue 43/ }).click();
    await sees(page, 'The customer pays on collection');
    await inspect(page, 'till-exchange');
    await button(page, 'Hold and exchange').click();
    await sees(page, 'On its way from Rotterdam');
    expect((await stockOf(shop, dearer)).rotterdam).toEqual([1, 1]);
    await page.emulateMedia({ media: 'print' });
    expect(await page.locator('body').innerText()).toMatch(/^Sallie.*In exchange: 1 × Dike Brogue 43/s);
    await page.emulateMedia({ media: 'screen' });

    await page.goto('/till');
    await sees(page, 'Waiting for transfer');
    await inspect(page, 'till');
    await scan(page, (await caseOf(order)).reference);
    await button(page, 'Mark as arrived').click();
    await button(page, 'Mark as collected').click();
    await sees(page, 'Settled');
    expect((await caseOf(order)).status).toBe('closed');
    await page.emulateMedia({ media: 'print' });
    await expect.poll(() => page.locator('body').innerText()).toMatch(/Collected.*You paid €\s10,00, card/s);
    await page.emulateMedia({ media: 'screen' });

    await page.getByRole('link', { name: 'Open the case' }).click();
    await sees(page, 'goes towards the new ones');
    expect(await page.getByRole('main').innerText()).toMatch(/Paid by the customer\s+€\s10,00\s+Card/);
    await inspect(page, 'case-exchange');
  });
});

describe('the approval queue', () => {
  const overCap = async (name) => shop.bringBack(await shop.sell({ lines: [{ name, unit_price_minor: 18_000 }] }));

  test('a supervisor lowers an amount, and sees a decision made elsewhere without a reload', async () => {
    const [mine, theirs] = await Promise.all([overCap('Harbour Boot 41'), overCap('Harbour Boot 43')]);
    const page = await visitAs(shop, 'supervisor', '/');
    await page.getByRole('link', { name: `Return ${mine.reference}` }).click();
    await page.getByRole('heading', { name: /Approve €\s180,00/ }).waitFor();
    await inspect(page, 'queue');
    await page.getByLabel('Lower the amount to').focus();
    await typeWithCorrection(page, '18,05', '9');
    await button(page, /^Approve €\s18,09/).waitFor();
    await page.keyboard.type('5');
    await sees(page, 'Type a number such as');
    await page.getByLabel('Lower the amount to').fill('120,05');
    await page.getByLabel('Note').fill(MARKUP);
    await page.reload();
    await button(page, /^Approve €\s120,05/).dblclick();
    await sees(page, /Approved by (Demo )?supervisor/i);
    await sees(page, MARKUP);
    expect(settledMinor(await shop.read(mine))).toBe(12_005);

    const row = page.getByRole('link', { name: `Return ${theirs.reference}` });
    await row.click();
    await button(page, 'Reject').waitFor();
    await shop.decide(theirs, 'reject', {}, 'admin');
    await sees(page, /Rejected by (Demo )?admin/i);
    await row.waitFor({ state: 'detached' });

    await page.goto(`/cases/${mine.id}`);
    await sees(page, 'Nothing else has been done for this order');
    await inspect(page, 'case');
  });

  test('a key press decides nothing when the list shifts under it', async () => {
    const [open, next] = [await overCap('Quay Boot 40'), await overCap('Quay Boot 42')];
    const page = await visitAs(shop, 'supervisor', `/queue/${open.id}/${open.approvals[0].id}`);
    await button(page, /^Approve/).focus();
    await shop.decide(open, 'reject', {}, 'admin');
    await sees(page, /Rejected by (Demo )?admin/i);
    for (const key of ['Enter', 'Enter', 'Space']) await page.keyboard.press(key);
    expect((await shop.decide(next, 'reject')).outcome).toBe('rejected');
  });

  test('a bulk approval is given for only some of its entries', async () => {
    const stores = await stack.shop('zipcart');
    const sweep = await (await openStore(stores)).sweep(['Curd', 'Paneer', MARKUP].map((name) => line({ name })));
    const page = await visitAs(stores, 'supervisor', '/queue');
    await page.getByRole('checkbox', { name: 'Paneer' }).uncheck();
    await inspect(page, 'queue-bulk');
    await button(page, /^Approve 2 entries/).click();
    await sees(page, /Approved by (Demo )?supervisor/i);
    const { items } = await stores.get(`/v1/approvals/${sweep.approvals[0].id}/entries`);
    expect(items.filter(({ approved }) => !approved).map(({ label }) => label)).toEqual([
      expect.stringContaining('Paneer'),
    ]);
  });

  test('a confirmed defect becomes a claim, which purchasing settles for less', async () => {
    await shop.put('/v1/suppliers/lisboa', { name: 'Lisboa', email: 'claims@example.com' });
    const sku = await stockProduct(shop, {}, { supplier_id: 'lisboa' });
    const order = await shop.sell({ lines: [{ sku, name: 'Tulip Sandal 38' }] });
    const photo_file_ids = await uploadPhotos(shop, 0, 1, 2);
    const fault_description = 'The sole came loose after a week.';
    const aCase = await shop.bringBack(order, { reason: 'defect', fault_description, photo_file_ids });
    const page = await visitAs(shop, 'purchasing', '/queue');
    await page.getByRole('link', { name: `Return ${aCase.reference}` }).click();
    await sees(page, fault_description);
    await expect.poll(() => page.getByAltText('Photo 3').evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
    await inspect(page, 'queue-defect');
    await button(page, /^Approve/).click();
    await sees(page, /Approved by (Demo )?purchasing/i);

    await page.getByRole('link', { name: 'Purchasing' }).click();
    const claim = await shop.read({ id: (await shop.read(aCase)).state.supplier_claim_id });
    await button(page, claim.reference).click();
    await page.getByLabel('Amount accepted or credited').fill('80');
    await page.getByLabel('Note').fill(MARKUP);
    await button(page, 'Accepted').click();
    await expect.poll(async () => (await shop.read(claim)).state.accepted_minor).toBe(8000);
    await page.getByRole('link', { name: 'Evidence package' }).waitFor();
    await inspect(page, 'claim');
    await page.keyboard.press('Escape');
    await page.getByRole('cell', { name: /€\s80,00/ }).waitFor();
    await inspect(page, 'purchasing');
  });
});

test('a case is found by its receipt, and an untold customer is mended from the list', async () => {
  const aCase = await shop.bringBack(await shop.sell({ customer: null, receipt_number: 'R-2077' }));
  const page = await visitAs(shop, 'supervisor', '/cases');
  await sees(page, 'Customer not told');
  await inspect(page, 'cases');
  await page.getByLabel('Search').fill(MARKUP);
  await sees(page, 'No cases found');
  await page.getByLabel('Search').fill('R-2077');
  await sees(page, aCase.reference);
  expect(await page.getByRole('row').count()).toBe(2);

  await page.getByRole('tab', { name: 'Needs attention' }).click();
  await page.getByLabel('Or send it to an email or phone').fill(MARKUP);
  await inspect(page, 'attention');
  await button(page, 'I have told them').click();
  await sees(page, 'Nothing needs attention');
  expect((await shop.read(aCase)).status).toBe('closed');
});

test('a click does not count for a case that has just slid under the mouse', async () => {
  const own = await stack.shop();
  const untold = async () => own.bringBack(await own.sell({ customer: null }));
  const [below, aimed_at] = [await untold(), await untold()];
  const page = await visitAs(own, 'supervisor', '/cases/attention');
  await button(page, 'I have told them').nth(1).waitFor();
  await button(page, 'I have told them').first().hover();
  await own.event(aimed_at, 'told_in_person');
  await page.getByRole('link', { name: aimed_at.reference }).waitFor({ state: 'detached' });
  await page.locator('button:hover').waitFor();
  await page.mouse.down();
  await page.mouse.up();
  await sees(page, 'that click was not counted');
  expect((await own.read(below)).attention).toEqual(['customer_untold']);
});

describe('settings', () => {
  test('a policy edit is checked, tried, compared and saved', async () => {
    const own = await stack.shop();
    const page = await visitAs(own, 'admin', '/settings');
    await page.getByLabel('Hold time').fill(MARKUP);
    await sees(page, 'must be a duration');
    expect(await button(page, 'Review and save').isDisabled()).toBe(true);
    await page.getByLabel('Hold time').fill('72h');
    await page.getByLabel('Cap', { exact: true }).fill('200');
    await sees(page, 'Unsaved changes');
    await inspect(page, 'policy');
    await button(page, 'Returns policy').click();
    await page.getByRole('textbox', { name: 'Returns policy' }).fill(MARKUP);

    await page.getByRole('tab', { name: 'Rules' }).click();
    await page.getByLabel('Expression').fill('minutes_lat > 1');
    await sees(page, /line 1, column 1/);
    await page.getByLabel('Expression').fill('{"band": "FLAT", "amount_minor": minutes_late * 10}');
    await page.getByLabel('Minutes late').fill('25');
    await sees(page, /€\s2,50/);
    await inspect(page, 'rules');

    await own.patchPolicy({ returns: { window_days: 14 } });
    await button(page, 'Review and save').click();
    await button(page, 'Save as a new version').dblclick();
    await sees(page, 'New cases follow this version');
    const returns = { hold_ttl: '72h', cap_minor: 20_000, window_days: 14 };
    expect(await own.get('/v1/policy')).toMatchObject({ version: 3, returns, returns_policy: MARKUP });
    await page.getByRole('tab', { name: 'Versions' }).click();
    await sees(page, /\+ €\s200,00/);
    await inspect(page, 'versions');
  });

  test('an admin adds someone, invites them, makes and revokes a key, and sees the connectors', async () => {
    const page = await visitAs(shop, 'admin', '/settings/staff');
    await button(page, 'Add someone').click();
    await page.getByLabel('User name').fill('sam');
    for (const label of ['Full name', 'Slack user id']) await page.getByLabel(label).fill(MARKUP);
    await button(page, 'Save').click();
    await button(page, 'Make an invitation').click();
    expect(await page.getByLabel('Invitation link').inputValue()).toContain('/invitation#');
    await button(page, 'Make a key').click();
    shop.keys.sam = await page.getByLabel('New key').inputValue();
    expect((await shop.call('sam', 'GET', '/v1/session')).staff.name).toBe(MARKUP);
    await inspect(page, 'person');
    await button(page, 'Revoke').click();
    await button(page.getByRole('dialog', { name: 'Revoke?' }), 'Revoke').click();
    await expect.poll(async () => (await shop.send('sam', 'GET', '/v1/session')).status).toBe(401);

    await page.reload();
    await sees(page, 'Noor');
    await inspect(page, 'staff');
    await page.getByRole('tab', { name: 'Connectors' }).click();
    await sees(page, /Version .* answers/);
    await inspect(page, 'connectors');
  });
});
