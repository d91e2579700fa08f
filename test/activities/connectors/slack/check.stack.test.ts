import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { saveLocation } from '../../../../activities/core/retail/locations.ts';
import { saveStaff } from '../../../../activities/core/tenants/staff.ts';
import { seedTenant } from '../../../../activities/services/admin/tenants.ts';
import { BOT_SCOPES, checkSlack } from '../../../../activities/services/doctor/slack.ts';
import { locationInput } from '../../../../policy/contracts/retail.ts';
import { readSettings } from '../../../../workers/settings.ts';
import { useDatabase } from '../../../support/database.ts';
import { useSlack } from '../../../support/slack-server.ts';

const slack = await useSlack();
const { db } = await useDatabase();
await seedTenant(db, 'sallie');
await seedTenant(db, 'zipcart');
await saveStaff(db, 'sallie', 'maria', { role: 'supervisor', slack_user_id: 'UMARIA' });
const staff_channels = { floor: { slack: 'CFLOOR' } };
await saveLocation(db, 'sallie', 'utrecht', locationInput.parse({ staff_channels }));

function check(env, id = 'sallie') {
  const settings = readSettings(env);
  return checkSlack(db, { id, demo: true }, settings.ofTenant(id), settings);
}
const faults = async (...given) =>
  (await check(...given)).filter(({ status }) => status !== 'ok').map(({ says, fix }) => `${says}. ${fix}`);

test('a good set-up has no faults, and checking it posts nothing', async () => {
  expect(await check({})).toEqual([]);
  expect((await check(slack.env())).map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'ok']);
  expect(await faults(slack.env({ socket: true }))).toEqual([]);
  expect(slack.messages).toEqual([]);
});

test.each([
  [{ SLACK_BOT_TOKEN: '' }, /no bot token. Set SLACK_BOT_TOKEN/],
  [{ SLACK_BOT_TOKEN: 'xoxb-old' }, /refuses the bot token \(invalid_auth\)/],
  [{ SLACK_APP_TOKEN: 'xapp-old' }, /Socket Mode cannot connect.*connections:write/],
  [{ SLACK_SIGNING_SECRET: '' }, /buttons cannot work/],
])('%j is reported with its fix', async (change, fault) => {
  expect(await faults({ ...slack.env(), ...change })).toEqual([expect.stringMatching(fault)]);
});

test('missing scopes, channels and approvers are each named', async () => {
  slack.scopes = 'chat:write,commands,channels:read,groups:read';
  slack.closed_channels = { CDEFAULT: 'channel_not_found', CFLOOR: 'not_in_channel' };
  expect(await faults(slack.env())).toEqual([
    expect.stringContaining('lacks the scopes files:write.'),
    expect.stringContaining('cannot see CDEFAULT'),
    expect.stringContaining('not in CFLOOR. Type /invite'),
  ]);
  expect((await faults(slack.env({ channel: '' }), 'zipcart')).slice(1)).toEqual([
    expect.stringContaining('No Slack channel is named'),
    expect.stringContaining('every click would be refused'),
  ]);
});

test('a Slack that does not answer is told apart from a bad token', async () => {
  await slack.down();
  expect(await faults(slack.env())).toEqual([expect.stringContaining('Slack does not answer (unreachable)')]);
  await slack.up();
});

test('the manifest asks for the scopes that are checked', () => {
  const manifest = JSON.parse(readFileSync('clients/slack/manifest.json', 'utf8'));
  expect(manifest.oauth_config.scopes.bot).toEqual(BOT_SCOPES);
});
