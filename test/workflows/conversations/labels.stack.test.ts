import { describe, expect, test } from 'vitest';
import { withCase } from '../../../activities/core/cases/scope.ts';
import { withdrawProposal } from '../../../activities/kinds/conversations/record/writes.ts';
import { unique } from '../../support/database.ts';
import { useEasyPost } from '../../support/easypost-server.ts';
import { historyText } from '../../support/history-text.ts';
import { pdfText } from '../../support/shoes.ts';
import { settledMinor } from '../../support/shop.ts';
import { useStack } from '../../support/stack.ts';
import { HOME, lastAnswer, openDesk, toStaff } from './desk.ts';

const easypost = await useEasyPost();
const envOf = (tenant) => Object.entries(easypost.env).map(([name, value]) => [`${tenant}_${name}`, value]);
const env = Object.fromEntries(['SHIPS', 'OTHER', 'LOCKED', 'THRIFTY'].flatMap(envOf));
const stack = await useStack({ env: { ...env, LOCKED_EASYPOST_API_KEY: 'EZAKrevoked' } });

const DEPOT = { line1: '1 Dock Street', city: 'Boston', region: 'MA', postal_code: '02110', country: 'US' };
const UNWANTED = 'I changed my mind, I want to return the kettle';

async function deskWithDepot(id, label_paid_by = 'shop') {
  const conversations = { return_location_id: 'depot', changed_mind: { label_paid_by } };
  const opened = await openDesk(stack, { id, demo: false, policy: { conversations } });
  await opened.put('/v1/locations/depot', { kind: 'warehouse', address: DEPOT });
  return opened;
}
const [desk, unconnected] = await Promise.all(['ships', 'unconnected', 'other'].map((id) => deskWithDepot(id)));
const thrifty = await deskWithDepot('thrifty', 'customer');
const webhook = (tenant) => `${stack.url}/webhooks/easypost/${tenant}`;

/** A customer at this postal code asks for a return, and agrees to it. */
async function sendBack(zip, { at = desk, text = UNWANTED } = {}) {
  const order = await at.order({ shipping_address: { ...HOME, postal_code: zip } });
  return at.say(await at.chat(order, text), 'yes');
}

const returnOf = (chat, at = desk) => at.read({ id: chat.state.return_case_ids[0] });
const tasksOf = async (chat, at = desk) => (await at.get(`/v1/tasks?case_id=${chat.id}`)).items.map(({ text }) => text);

describe.concurrent('return labels', () => {
  test("a lost reply buys one label, which reaches the customer as the carrier's PDF and as a link", async () => {
    const zip = unique('z').slice(-8);
    easypost.fail('buy', zip, 'lose the reply');
    const chat = await sendBack(zip);
    const [{ tracking_code, postage_label, to_address }, ...more] = easypost.shipmentsFrom(zip);
    expect([to_address.street1, more, easypost.calls(zip)]).toEqual([
      DEPOT.line1,
      [],
      ['create', 'retrieve', 'buy', 'retrieve', 'download'],
    ]);

    const [label] = chat.state.labels;
    expect(label).toMatchObject({ carrier: 'USPS', tracking_number: tracking_code, sandbox: false });
    expect(lastAnswer(chat)).toContain(postage_label.label_url);
    expect(chat.state.reply.file_ids).toEqual([label.file_id, (await returnOf(chat)).state.slip_ref]);
    const headers = { authorization: `Bearer ${chat.customer_url.split('#')[1]}` };
    const download = await fetch(`${stack.url}/v1/customer/case/documents/${label.file_id}`, { headers });
    expect(await download.text()).toBe(`%PDF-1.4 ${tracking_code}`);
    expect(historyText(await stack.history(chat.id))).not.toMatch(/Old Road|EZAK/);
  });

  test('the delivery scan tells staff once and pays nothing; a forged or a foreign one does nothing', async () => {
    const chat = await sendBack('10001');
    const [{ tracking_number }] = chat.state.labels;
    const scan = (status, options, tenant = 'ships') =>
      easypost.scan(webhook(tenant), tracking_number, status, options);
    const told = async () => (await desk.get(`/v1/tasks?case_id=${chat.id}`)).items.map(({ text }) => text);

    expect(await scan('delivered', { secret: 'a guess' })).toBe(401);
    expect(await scan('delivered', {}, 'unconnected')).toBe(404);
    expect([await scan('delivered', {}, 'other'), await scan('in_transit')]).toEqual([200, 200]);
    expect(await told()).toEqual([]);

    await Promise.all([scan('delivered', { id: 'evt_1' }), scan('delivered', { id: 'evt_1' }), scan('delivered')]);
    await scan('out_for_delivery');
    const delivered = await desk.until(await returnOf(chat), (now) => toStaff(now).length > 0);
    expect(await told()).toEqual([expect.stringContaining('has delivered')]);
    expect(delivered.remedies).toMatchObject([{ status: 'reserved' }]);
    expect((await desk.event(chat, 'arrived')).remedies).toMatchObject([{ status: 'submitted' }]);
    expect(await told()).toEqual([expect.stringContaining('pay the customer')]);
  });

  test('staff hear of a return that cannot be delivered', async () => {
    const chat = await sendBack('10002');
    await easypost.scan(webhook('ships'), chat.state.labels[0].tracking_number, 'return_to_sender');
    const heard = await desk.until(await returnOf(chat), (now) => toStaff(now).length > 0);
    expect(toStaff(heard)[0]).toMatch(/^To specialist.*could not deliver/);
  });

  test.each([
    ['a refusal', '10003', ['no funds'], 'PAYMENT_REQUIRED'],
    ['an outage', '10004', [429, 500, 'lose the reply'], 'may be bought'],
  ])('after %s a specialist takes over, and the customer is told', async (_what, zip, faults, cause) => {
    easypost.fail('buy', zip, ...faults);
    const chat = await sendBack(zip);
    expect([chat.state.labels, await tasksOf(chat)]).toEqual([[], [expect.stringContaining(cause)]]);
    expect(lastAnswer(chat)).toContain('A colleague will send you the return label');
    expect(easypost.shipmentsFrom(zip)).toHaveLength(1);
  });

  test('outside the demo, with no carrier, a specialist sends the label', async () => {
    const chat = await sendBack('10005', { at: unconnected });
    expect([chat.state.labels, await tasksOf(chat, unconnected)]).toEqual([
      [],
      [expect.stringContaining('no carrier is connected')],
    ]);
    expect(settledMinor(chat)).toBe(0);
  });

  test('a customer who pays the postage gets the address, and the shop buys nothing', async () => {
    const chat = await sendBack('10006', { at: thrifty });
    expect(chat.state.labels).toMatchObject([{ paid_by: 'customer', tracking_number: null, sandbox: false }]);
    expect(lastAnswer(chat)).toContain(DEPOT.line1);
    expect(await pdfText(thrifty, chat.state.labels[0].file_id)).toContain('This is not postage');
    expect(easypost.calls('10006')).toEqual([]);
  });

  test.each([
    ['approve', '10007', 1],
    ['reject', '10008', 0],
  ])("in an agent's case nothing is bought until a person decides to %s", async (decision, zip, labels) => {
    const staged = await desk.chat(await desk.order({ shipping_address: { ...HOME, postal_code: zip } }), UNWANTED);
    await stack.db('cases').where({ id: staged.id }).update({ opened_by_agent: true });
    const waiting = await desk.say(staged, 'yes');
    expect(easypost.calls(zip)).toEqual([]);
    await desk.decide(waiting, decision);
    expect(easypost.bought(zip)).toHaveLength(labels);
  });

  test("in an agent's case a label with no remedy beside it is left to a specialist", async () => {
    const staged = await desk.chat(await desk.order({ shipping_address: { ...HOME, postal_code: '10009' } }), UNWANTED);
    await stack.db('cases').where({ id: staged.id }).update({ opened_by_agent: true });
    // The offline model never proposes a label alone, and another may.
    await withCase(stack.db, staged.id, (scope) => withdrawProposal(scope, ({ tool }) => tool === 'prepare_refund'));
    expect((await desk.say(staged, 'yes')).state.handoff.facts).toContainEqual(expect.stringContaining('no person'));
    expect(easypost.calls('10009')).toEqual([]);
  });

  test("a customer hears the carrier's status, and without a carrier the order's", async () => {
    const shipments = [{ carrier: 'FedEx', tracking_number: '7712', status: 'label printed' }];
    easypost.addTracker({ tracking_code: '7712', carrier: 'FedEx', status: 'out_for_delivery' });
    const ask = async (at) =>
      lastAnswer(await at.chat(await at.order({ status: 'shipped', shipments }), 'Where is my order?'));
    expect(await Promise.all([ask(desk), ask(unconnected)])).toEqual([
      expect.stringContaining('out for delivery'),
      expect.stringContaining('label printed'),
    ]);
  });

  test('the doctor checks the key, the webhook and the return address', async () => {
    const fixes = async (at) => {
      const { findings } = (await at.get('/v1/connectors')).items.find(({ name }) => name === 'EasyPost');
      return findings.filter(({ status }) => status !== 'ok').map(({ fix }) => fix);
    };
    const no_phone = expect.stringContaining('return_phone');
    expect(await fixes(desk)).toEqual([expect.stringContaining(webhook('ships')), no_phone]);
    easypost.webhooks.push({ url: webhook('ships'), disabled_at: null });
    expect(await fixes(desk)).toEqual([no_phone]);
    expect(await fixes(await openDesk(stack, { id: 'locked' }))).toEqual([
      'Check EASYPOST_API_KEY',
      expect.stringContaining('return_location_id'),
      no_phone,
    ]);
  });
});
