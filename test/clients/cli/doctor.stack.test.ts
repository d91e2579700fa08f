import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, inject, test, vi } from 'vitest';
import { twilioAccount, webhookUrl } from '../../../activities/connectors/twilio/account.ts';
import { claimantOf } from '../../../activities/core/outbox/bound-addresses.ts';
import { saveLocation } from '../../../activities/core/retail/locations.ts';
import { patchPolicy } from '../../../activities/services/admin/policies.ts';
import { claimNumbers, describeFaults, setupFaults } from '../../../activities/services/doctor/setup.ts';
import { doctor } from '../../../clients/cli/doctor.ts';
import { locationInput } from '../../../policy/contracts/retail.ts';
import { readSettings } from '../../../workers/settings.ts';
import { replies, startAnthropicServer } from '../../support/anthropic-server.ts';
import { newTenant, useDatabase } from '../../support/database.ts';
import { serve } from '../../support/loopback.ts';
import { useSarvam } from '../../support/sarvam-server.ts';
import { useSlack } from '../../support/slack-server.ts';
import { useSmtp } from '../../support/smtp-server.ts';
import { useTelegram } from '../../support/telegram-server.ts';
import { useTwilio } from '../../support/twilio-server.ts';

const { db, url } = await useDatabase();
const [twilio, smtp, sarvam, telegram] = [await useTwilio(), await useSmtp(), await useSarvam(), await useTelegram()];
const slack = await useSlack();
const anthropic_calls = [];
const anthropic = await serve(({ method, url: path, headers }) => {
  anthropic_calls.push(`${method} ${path.replace(/[^/]*$/, '')}`);
  if (headers.authorization === 'Bearer wide-key')
    return [headers['anthropic-workspace-id'] === 'wrkspc_1' ? 200 : 400, {}];
  if (headers.authorization !== 'Bearer right-key') return [401, {}];
  return [path.includes('/claude-') ? 200 : 404, {}];
});
const folder = await mkdtemp(join(tmpdir(), 'doctor-'));
afterAll(() => rm(folder, { recursive: true }));

const tenant = await newTenant(db, 'zipcart', { demo: false });
const nameStaff = (staff_channels) =>
  patchPolicy(db, { tenant_id: tenant.id, id: 'admin' }, { messages: { staff_channels } });
await nameStaff({ admin: { email: 'owner@shop.example' } });
const prefix = ({ id }) => `${id.toUpperCase().replace('-', '_')}_`;
const healthy = {
  ...twilio.env,
  ...smtp.env,
  ...sarvam.env,
  ...telegram.env,
  ANTHROPIC_API_KEY: 'right-key',
  ANTHROPIC_API_URL: anthropic,
  PUBLIC_URL: 'https://shop.example/',
  DATABASE_URL: url,
  TEMPORAL_ADDRESS: inject('temporal_address'),
  MAKEGOOD_DATA_DIR: folder,
};

async function run(changes = {}, options = {}) {
  for (const [name, value] of Object.entries({ ...healthy, ...changes })) vi.stubEnv(name, value);
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  try {
    await doctor({ tenant: tenant.id, ...options });
    return { said: log.mock.calls.join('\n'), exit_code: process.exitCode ?? 0 };
  } finally {
    log.mockRestore();
    vi.unstubAllEnvs();
    process.exitCode = undefined;
  }
}

test('working connectors pass, with nobody written to and no token spent', async () => {
  const { said, exit_code } = await run();
  expect(exit_code).toBe(0);
  for (const name of ['Postgres', 'Twilio', 'Email', 'Telegram', 'Sarvam', 'Anthropic']) {
    expect(said).toMatch(new RegExp(`ok +${name}`));
  }
  expect(said).toContain(`webhook to https://shop.example/webhooks/twilio/${tenant.id}#rc=3&rp=all`);
  expect([twilio.requests, smtp.mails, [...new Set(anthropic_calls)]]).toEqual([[], [], ['GET /v1/models/']]);
});

test.for<[object, string, string]>([
  [{ TWILIO_AUTH_TOKEN: 'secret-1' }, 'Twilio', 'TWILIO_AUTH_TOKEN'],
  [{ TWILIO_AUTH_TOKEN: '' }, 'Twilio', 'Set TWILIO_AUTH_TOKEN'],
  [{ TWILIO_SMS_FROM: '+1 (500) 555-0001' }, 'Twilio', 'TWILIO_SMS_FROM'],
  [{ SMTP_URL: healthy.SMTP_URL.replace('p%40ss', 'secret-2') }, 'Email', 'password'],
  [{ SMTP_URL: healthy.SMTP_URL.replace('smtp:', 'smtps:') }, 'Email', 'port 465'],
  [{ TELEGRAM_BOT_TOKEN: 'secret-3' }, 'Telegram', 'TELEGRAM_BOT_TOKEN'],
  [{ SARVAM_API_KEY: 'secret-4' }, 'Sarvam', 'SARVAM_API_KEY'],
  [{ [`${prefix(tenant)}ANTHROPIC_API_KEY`]: 'secret-5' }, 'Anthropic', 'ANTHROPIC_API_KEY'],
  [{ MODEL_TOP: 'mistyped' }, 'Anthropic', 'MODEL_'],
  [{ SLACK_CHANNEL: 'C1' }, 'Slack', 'SLACK_BOT_TOKEN'],
  [{ ...slack.env(), SLACK_BOT_TOKEN: 'secret-6' }, 'Slack', 'SLACK_BOT_TOKEN'],
  [slack.env(), 'Slack', 'slack_user_id'],
  [{ TEMPORAL_NAMESPACE: 'mistyped' }, 'Temporal', 'TEMPORAL_NAMESPACE'],
  [{ DATABASE_URL: `${url}_mistyped` }, 'Postgres', 'first'],
])('case %#: one fault, with its fix and without the secret', async ([changes, connector, fix]) => {
  const { said, exit_code } = await run(changes);
  expect(said).toMatch(new RegExp(`FAULT +${connector}.*\\n +Fix: .*${fix}[^]*\\n1 fault\\.$`));
  expect([exit_code, said.includes('secret-')]).toEqual([1, false]);
});

test('staff whom no alert reaches are a fault that names them', async () => {
  await nameStaff({ admin: null, floor: { email: 'floor@shop.example' } });
  const { said, exit_code } = await run();
  await nameStaff({ admin: { email: 'owner@shop.example' } });
  expect(said).toMatch(
    /FAULT +Staff +No alert reaches admin, associate, supervisor, specialist, purchasing for: work without a location, .*\n +Fix: Set messages.staff_channels/,
  );
  expect(exit_code).toBe(1);
});

test('a template that is not approved and a chat without the bot are faults', async () => {
  const return_paid = { sid: twilio.addTemplate('Paid', 'rejected') };
  const admin = { tenant_id: tenant.id, id: 'admin' };
  await patchPolicy(db, admin, { messages: { whatsapp_templates: { en: { return_paid } } } });
  await saveLocation(db, tenant.id, 'blr-01', locationInput.parse({ staff_channels: { floor: { telegram: 'x' } } }));
  expect((await run()).said).toMatch(/FAULT +Twilio .*en.return_paid is rejected[^]*FAULT +Telegram .*chat x/);
});

test('the start names half-set connectors and shared numbers, and lets a number change hands', async () => {
  const [demo, other] = [await newTenant(db), await newTenant(db, 'sallie', { demo: false })];
  const tenants = [demo, tenant, other];
  const faults = (env) => describeFaults(setupFaults(readSettings(env), tenants));
  const { TWILIO_SMS_FROM: number, TWILIO_WHATSAPP_FROM: _, ...account } = twilio.env;

  expect(faults({ SMTP_URL: 'smtp://mail.example' })).toEqual([expect.stringMatching(/^Email: .*Set SMTP_FROM \(/)]);
  const halves = { EASYPOST_WEBHOOK_SECRET: 'x', MCP_PAYS: 'card', SHOPIFY_STORE: 'x', SHOPIFY_ACCESS_TOKEN: 'x' };
  expect(faults(halves).map((line) => /Set (\w+) \(/.exec(line)?.[1])).toEqual([
    'EASYPOST_API_KEY',
    'MCP_URL',
    'SHOPIFY_CLIENT_SECRET',
  ]);
  expect(faults(account)).toEqual([expect.stringContaining('Set TWILIO_SMS_FROM')]);
  expect(faults({ ...account, TWILIO_FROM: number })).toEqual([expect.stringContaining(`(${tenant.id}, ${other.id})`)]);
  for (const owner of [tenant, other]) {
    const env = { ...account, [`${prefix(owner)}TWILIO_FROM`]: number };
    await claimNumbers(db, readSettings(env), tenants);
    expect([faults(env), await claimantOf(db, `twilio:${number}`)]).toEqual([[], owner.id]);
  }
});

test('Twilio is not given a callback that it cannot reach', () => {
  const given = readSettings({ ...twilio.env, TWILIO_API_URL: '' }).ofTenant('shop');
  const callbacks = ['http://127.0.0.1:8080', 'https://shop.example'].map((address) =>
    webhookUrl(twilioAccount('shop', given, () => address)),
  );
  expect(callbacks).toEqual([undefined, 'https://shop.example/webhooks/twilio/shop']);
});

test('a key that spans workspaces is named, and works with its workspace', async () => {
  expect((await run({ ANTHROPIC_API_KEY: 'wide-key' })).said).toMatch(
    /spans workspaces\s+Fix: Set ANTHROPIC_WORKSPACE_ID/,
  );
  expect((await run({ ANTHROPIC_API_KEY: 'wide-key', ANTHROPIC_WORKSPACE_ID: 'wrkspc_1' })).said).toMatch(
    /The key works[^]*30-day/,
  );
});

test('--live asks every task once in a form that the API takes, and prints its result, time and cost', async () => {
  const server = await startAnthropicServer({ screens: true });
  server.respond(({ body }) =>
    body.tools ? replies.text('Thirty days.') : body.model.includes('sonnet') ? { status: 400 } : 'nonsense',
  );
  const { said } = await run(server.variables, { live: true }).finally(() => server.close());
  expect(server.requests.flatMap(({ problem }) => problem ?? [])).toEqual([]);
  expect(new Set(said.match(/(?<=Model +)\w+(?=, claude)/g)).size).toBe(13);
  expect(said).toMatch(/support_agent, claude-opus-5-6, \d+\.\d s, \$0\.\d{4}: \["Thirty days\."\]/);
  expect(said).toMatch(/FAULT +Model +assess_condition.*rejected 400.*\n +Fix: A 400 may mean/);
});
