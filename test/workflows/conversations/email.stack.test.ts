import { describe, expect, test } from 'vitest';
import { loadTenant } from '../../../activities/core/tenants/policies.ts';
import { verifyLedger } from '../../../activities/services/books/verify.ts';
import { startBackground } from '../../../clients/background/index.ts';
import { drawShoePhoto } from '../../../clients/cli/demo/photos.ts';
import { unique } from '../../support/database.ts';
import { replyTo, useDovecot } from '../../support/dovecot.ts';
import { eventually } from '../../support/eventually.ts';
import { settledMinor } from '../../support/shop.ts';
import { useSmtp } from '../../support/smtp-server.ts';
import { useStack } from '../../support/stack.ts';
import { openDesk } from './desk.ts';

const [smtp, dovecot] = [await useSmtp(), await useDovecot()];
const SHOPS = ['desk', 'quiet', 'renumbered'];
const stack = await useStack({
  env: {
    ...smtp.env,
    IMAP_POLL_EVERY: '100ms',
    ...Object.fromEntries(SHOPS.map((id) => [`${id.toUpperCase()}_IMAP_URL`, dovecot.urlOf(id)])),
    LOCKED_IMAP_URL: dovecot.urlOf('locked', 'wrong'),
  },
});
await dovecot.deliver(
  'desk',
  { from: 'old@example.com', subject: 'Where is my order?' },
  new Date(Date.now() - 3_600_000),
);
const policy = { messages: { channels: ['email'], unprompted: 'conversation' } };
const desk = await openDesk(stack, { id: 'desk', policy });
const opened = (key) =>
  eventually(() => stack.db('mailboxes').where({ tenant_id: key }).whereNotNull('read_at').first(), Boolean);
await opened('desk');

const write = (mail) => dovecot.deliver('desk', mail);
const mailTo = (email, words, count = 1) =>
  eventually(
    () => smtp.to(email).filter(({ text }) => words.test(text)),
    ({ length }) => length >= count,
  ).then((mails) => mails.at(-1));
const inboxOf = (sender, tenant_id = 'desk') => stack.db('inbox').where({ tenant_id, sender }).orderBy('position');
const routed = (sender, count, tenant_id) =>
  eventually(
    () => inboxOf(sender, tenant_id),
    (rows) => rows.length >= count && rows.every(({ status }) => status !== 'new'),
  );
async function buyer(fields = {}) {
  const email = `${unique('anna')}@example.com`;
  return {
    email,
    from: `Anna Visser <${email}>`,
    order: await desk.order({ customer: { name: 'Anna Visser', email, phone: null }, ...fields }),
  };
}

/** Takes a first mail as far as the question. */
async function askedToConfirm({ email, from }, first) {
  await write({ from, ...first });
  const code_mail = await mailTo(email, /your code is/);
  await write(replyTo(code_mail, from, /\d{6}/.exec(code_mail.text)[0]));
  const question = await mailTo(email, /Shall I go ahead/);
  return { question, chat: { id: (await routed(email, 2))[0].case_id } };
}

test('a mail with a photo becomes a verified return and one refund, through a restart and an out-of-office answer', async () => {
  const anna = await buyer();
  const attachments = [{ filename: 'kettle.jpg', content: await drawShoePhoto({ angle: 1 }) }];
  const first = {
    messageId: '<first@example.com>',
    subject: 'Broken kettle',
    text: 'I would like a refund.\n\nRegards,\nAnna',
    attachments,
  };
  const { question, chat } = await askedToConfirm(anna, first);
  expect(await mailTo(anna.email, /automated assistant/)).toMatchObject({
    subject: 'Re: Broken kettle',
    inReplyTo: first.messageId,
  });
  expect(question.text).toContain('Reply yes or no');

  await write(
    replyTo(question, anna.from, 'Yes', { headers: { 'Auto-Submitted': 'auto-replied' }, subject: 'Out of office' }),
  );
  await Promise.all([stack.stopApi(), stack.stopWorker()]);
  const yes = await write(replyTo(question, anna.from, 'Yes please\nAnna'));
  await write(yes);
  await write({ from: anna.from, ...first });
  await Promise.all([stack.startApi(), stack.startWorker()]);
  const second_process = startBackground(stack.services, { schedules: false });

  const receipt = await mailTo(anna.email, /You have received/);
  await second_process.stop();
  expect(receipt.text).toContain('$89.50');
  const { state } = await desk.read(chat);
  const own = await desk.read({ id: state.return_case_ids[0] });
  expect([state.verified, settledMinor(own), own.state.photo_file_ids.length]).toEqual([true, 8950, 1]);
  expect((await inboxOf(anna.email)).map(({ text }) => text.replace(/\d{6}/, 'code'))).toEqual([
    'Broken kettle\nI would like a refund.',
    'code',
    'Yes please',
  ]);
  expect(await stack.db('sandbox_refunds').where({ tenant_id: 'desk' })).toHaveLength(1);
  expect((await verifyLedger(stack.db, 'desk')).findings).toEqual([]);
  expect(await inboxOf('old@example.com')).toEqual([]);
});

test('a code in a new mail finds the conversation that waits for it', async () => {
  const { email, from } = await buyer();
  await write({ from, subject: 'Return', text: 'I want to return my kettle' });
  const [code] = /\d{6}/.exec((await mailTo(email, /your code is/)).text);
  await write({ from, subject: 'My code', text: code });
  await mailTo(email, /Shall I go ahead/);
  expect(new Set((await routed(email, 2)).map(({ case_id }) => case_id)).size).toBe(1);
});

describe.concurrent('a yes', () => {
  const RETURN = { subject: 'Return', text: 'I want to return my kettle' };
  const statuses = async (chat) => (await desk.read(chat)).state.writes.map(({ status }) => status);

  test.each([
    ['without the secret', (question, from) => ({ from, subject: question.subject, text: 'Yes' })],
    [
      'with a guessed secret',
      (question, from) =>
        replyTo({ ...question, references: [], messageId: question.messageId.replace(/<.{4}/, '<0000') }, from, 'Yes'),
    ],
    [
      'from whoever the mail was forwarded to',
      (question, from) => replyTo(question, from.replace('<', '<other-'), 'Yes'),
    ],
  ])('%s reaches no proposal', async (_how, answer) => {
    const anna = await buyer();
    const { question, chat } = await askedToConfirm(anna, RETURN);
    const { messageId: mail_id } = await write(answer(question, anna.from));
    const row = await eventually(
      () => stack.db('inbox').where({ mail_id }).first(),
      (found) => found?.case_id,
    );
    expect(row.case_id).not.toBe(chat.id);
    expect((await desk.read({ id: row.case_id })).state.verified).toBe(false);
    expect(await statuses(chat)).toEqual(['proposed', 'proposed']);
  });

  test('that stays unclear goes to a specialist, who sees the address', async () => {
    const anna = await buyer();
    const { chat } = await askedToConfirm(anna, RETURN);
    const text = 'Yes\n\nRegards\nAnna\n\nThis mail is meant for its addressee alone.';
    for (const count of [1, 2, 3])
      await write(replyTo(await mailTo(anna.email, /Shall I go ahead/, count), anna.from, text));
    const { messages } = await desk.until(chat, ({ state }) => state.handoff);
    expect(messages.findLast(({ direction }) => direction === 'in')).toMatchObject({ from: anna.email, file_ids: [] });
  });

  test('that is only quoted, or that answers an earlier mail, is asked for again', async () => {
    const anna = await buyer();
    const { question, chat } = await askedToConfirm(anna, RETURN);
    await write(replyTo({ ...question, text: 'Yes' }, anna.from, 'Let me think'));
    await mailTo(anna.email, /Shall I go ahead/, 2);
    await write(replyTo(await mailTo(anna.email, /automated assistant/), anna.from, 'Yes'));
    await mailTo(anna.email, /Shall I go ahead/, 3);
    expect(await statuses(chat)).toEqual(['proposed', 'proposed']);

    const html = `<div>Yes</div><div>On Mon, 5 Jan 2026, The Shop &lt;care@shop.example&gt; wrote:</div><blockquote>${question.text}</blockquote>`;
    await write(replyTo(question, anna.from, '', { text: undefined, html }));
    await eventually(
      () => statuses(chat),
      (all) => !all.includes('proposed'),
    );
  });
});

describe.concurrent('a mailbox', () => {
  test('starts nothing for a machine, and stops answering one that does not say so', async () => {
    const [list, robot] = [`${unique('list')}@example.com`, `${unique('robot')}@example.com`];
    for (const headers of [{ 'List-Id': '<news.example.com>' }, { Precedence: 'bulk' }, { 'X-Autoreply': 'yes' }])
      await write({ from: list, subject: 'News', headers });
    for (let count = 0; count < 22; count++) await write({ from: robot, subject: 'We have your message' });
    const rows = await routed(robot, 22);
    expect(rows.slice(19).map(({ status }) => status)).toEqual(['routed', 'for_staff', 'for_staff']);
    expect((await inboxOf(list)).map(({ status }) => status)).toEqual(['for_staff']);
  });

  test('takes a bounce to mean that the customer was not told, and a delay to mean nothing', async () => {
    const { email, order } = await buyer();
    const paid = await desk.bringBack(order, { told_in_person: false });
    const { messageId } = await mailTo(email, /89\.50/);
    const report = (action) =>
      [
        'From: MAILER-DAEMON@mx.example',
        `Message-ID: <${unique('dsn')}@mx.example>`,
        'Auto-Submitted: auto-replied',
        'Content-Type: multipart/report; report-type=delivery-status; boundary=b',
        '',
        '--b',
        'Content-Type: text/plain',
        '',
        'It did not arrive.',
        '--b',
        'Content-Type: message/delivery-status',
        '',
        `Final-Recipient: rfc822; ${email}`,
        `Action: ${action}`,
        '--b',
        'Content-Type: text/rfc822-headers',
        '',
        `Message-ID: ${messageId}`,
        '--b--',
        '',
      ].join('\r\n');
    await desk.until(paid, ({ status }) => status === 'closed');
    await write(report('delayed'));
    await write({ from: email, subject: 'Hello' });
    await routed(email, 1);
    expect((await desk.read(paid)).status).toBe('closed');
    await write(report('failed'));
    expect((await desk.until(paid, ({ waiting_for }) => waiting_for === 'notification')).messages.at(-1).status).toBe(
      'failed',
    );
  });

  test("gives a supplier's answer to its claim, and other mail to staff, who can answer it", async () => {
    const shop = await stack.shop('sallie', { id: 'quiet', policy: { messages: { channels: ['email'] } } });
    await opened('quiet');
    await shop.put('/v1/suppliers/maker', { name: 'Maker', email: 'claims@maker.example' });
    await shop.put('/v1/products/BOOT', { name: 'Boot', price_minor: 10_000, supplier_id: 'maker' });
    const photo_file_ids = await Promise.all(
      [0, 1, 2].map(async (angle) => shop.upload(await drawShoePhoto({ angle }))),
    );
    const faulty = await shop.bringBack(await shop.sell({ lines: [{ sku: 'BOOT' }] }), {
      reason: 'defect',
      photo_file_ids,
    });
    const claim = { id: (await shop.decide(faulty)).state.supplier_claim_id };
    const ours = await mailTo('claims@maker.example', /claims/);
    await dovecot.deliver('quiet', replyTo(ours, 'sam@maker.example', 'We accept, and will credit you.'));
    expect(await routed('sam@maker.example', 1, 'quiet')).toMatchObject([{ case_id: claim.id }]);
    expect(JSON.stringify(await shop.get(`/v1/tasks?case_id=${claim.id}`))).toContain(
      'We accept, and will credit you.',
    );
    expect((await shop.read(claim)).outcome).toBeNull();

    const attachments = [{ filename: 'run.exe', content: Buffer.from('MZ\0\0') }];
    await dovecot.deliver('quiet', {
      from: 'Bo <BO@example.com>',
      subject: 'Opening hours',
      text: 'Sunday?',
      attachments,
    });
    const [{ id }] = await routed('bo@example.com', 1, 'quiet');
    expect(await shop.get(`/v1/messages/${id}`)).toMatchObject({
      status: 'for_staff',
      media_problems: [expect.stringContaining('run.exe')],
    });
    await shop.call('supervisor', 'POST', `/v1/messages/${id}/handled`, { text: 'From ten.' });
    expect(await mailTo('bo@example.com', /From ten/)).toMatchObject({ subject: 'Re: Opening hours' });
  });

  test('that is renumbered is read again, and each mail still counts once', async () => {
    await stack.shop('sallie', { id: 'renumbered' });
    await opened('renumbered');
    await dovecot.deliver('renumbered', { from: 'cy@example.com', subject: 'One' });
    await routed('cy@example.com', 1, 'renumbered');
    await stack.db('mailboxes').where({ tenant_id: 'renumbered' }).update({ uid_validity: '1', last_uid: 900 });
    await dovecot.deliver('renumbered', { from: 'cy@example.com', subject: 'Two' });
    expect((await routed('cy@example.com', 2, 'renumbered')).map(({ text }) => text)).toEqual(['One', 'Two']);
    expect(await dovecot.as('renumbered', (client) => client.status('INBOX', { unseen: true }))).toMatchObject({
      unseen: 2,
    });
  });

  test('is checked by doctor', async () => {
    const findings = async (id) => (await stack.services.checkTenant(await loadTenant(stack.db, id))).Mailbox;
    await stack.shop('sallie', { id: 'locked' });
    expect(await findings('desk')).toMatchObject([{ status: 'ok' }]);
    expect(await findings('locked')).toMatchObject([{ status: 'fault', says: '127.0.0.1 refuses the login' }]);
  });
});
