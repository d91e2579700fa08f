import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { installOnce, userCache } from '../../workers/embedded/cache.ts';
import { reservePort } from '../../workers/embedded/ports.ts';

const MEDUSA_VERSION = '2.21.2';
/** The card provider gives Medusa no answer to a refund of this much. */
export const UNANSWERED_AMOUNT = 13.13;

const CONFIG = `const { defineConfig } = require('@medusajs/framework/utils');
const { DATABASE_URL: databaseUrl, SECRET } = process.env;
module.exports = defineConfig({
  admin: { disable: true },
  modules: [{ resolve: '@medusajs/medusa/payment', options: { providers: [{ resolve: require.resolve('./card'), id: 'test' }] } }],
  projectConfig: {
    databaseUrl,
    databaseDriverOptions: { ssl: false },
    http: { storeCors: '', adminCors: '', authCors: '', jwtSecret: SECRET, cookieSecret: SECRET },
  },
});
`;

/** Medusa's built-in provider under another name, because we take that one for payment by hand. */
const CARD = `const { ModuleProvider, Modules } = require('@medusajs/framework/utils');
const { SystemPaymentProvider } = require('../node_modules/@medusajs/payment/dist/providers/system');
class Card extends SystemPaymentProvider {
  static identifier = 'card';
  async refundPayment(input) {
    if (Number(input.amount.value ?? input.amount) === ${UNANSWERED_AMOUNT}) throw new Error('The connection was reset');
    return super.refundPayment(input);
  }
}
exports.default = ModuleProvider(Modules.PAYMENT, { services: [Card] });
`;

const run = promisify(execFile);

/** Into the user's cache, so that it is no dependency of ours. */
async function install() {
  const cwd = join(userCache(), `medusa-${MEDUSA_VERSION}`);
  await installOnce(cwd, async () => {
    const dependencies = Object.fromEntries(
      ['medusa', 'framework', 'cli'].map((name) => [`@medusajs/${name}`, MEDUSA_VERSION]),
    );
    await mkdir(cwd, { recursive: true });
    await writeFile(
      join(cwd, 'package.json'),
      JSON.stringify({ name: 'medusa-for-tests', private: true, dependencies }),
    );
    await run('npm', ['install', '--no-audit', '--no-fund', '--ignore-scripts'], { cwd, maxBuffer: 2 ** 26 });
  });
  await writeFile(join(cwd, 'medusa-config.js'), CONFIG);
  await mkdir(join(cwd, 'card'), { recursive: true });
  await writeFile(join(cwd, 'card/index.js'), CARD);
  return cwd;
}

/** The real Medusa on loopback, with telemetry off, in a new database on this Postgres. */
export async function startMedusa(postgres_url) {
  const cwd = await install();
  const [name, password] = [`medusa_${randomBytes(4).toString('hex')}`, randomBytes(12).toString('hex')];
  const admin = new pg.Client(postgres_url);
  await admin.connect();
  await admin.query(`create database ${name}`).finally(() => admin.end());
  const database_url = Object.assign(new URL(postgres_url), { pathname: name }).href;

  const env = {
    PATH: process.env.PATH,
    HOME: cwd,
    NODE_ENV: 'production',
    LOG_LEVEL: 'error',
    MEDUSA_DISABLE_TELEMETRY: 'true',
    DATABASE_URL: database_url,
    SECRET: password,
  };
  const cli = join(cwd, 'node_modules/@medusajs/cli/cli.js');
  const email = 'admin@shop.example';
  for (const command of [['db:migrate'], ['user', '-e', email, '-p', password]])
    await run(process.execPath, [cli, ...command], { cwd, env, maxBuffer: 2 ** 26 });

  const reserved = await reservePort(0);
  reserved.release();
  const log = await open(join(cwd, 'server.log'), 'w');
  const server = spawn(process.execPath, [cli, 'start', '-H', '127.0.0.1', '-p', `${reserved.port}`], {
    cwd,
    env,
    stdio: ['ignore', log.fd, log.fd],
  });
  await log.close();
  const url = `http://127.0.0.1:${reserved.port}`;
  while (!(await fetch(`${url}/health`).catch(() => null))?.ok) {
    if (server.exitCode !== null) throw new Error(`Medusa did not start. See ${cwd}/server.log`);
    await setTimeout(500);
  }

  const post = async (path, body, token = '') => {
    const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
    return (await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  };
  const { token } = await post('/auth/user/emailpass', { email, password });
  const { api_key } = await post('/admin/api-keys', { title: 'Makegood', type: 'secret' }, token);
  return {
    url,
    key: api_key.token,
    database_url,
    pid: server.pid,
    stop: async () => {
      server.kill('SIGKILL');
      await once(server, 'exit');
    },
  };
}
