import { spawn } from 'node:child_process';
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import getPort from 'get-port';
import { afterAll, describe, expect, test } from 'vitest';
import which from 'which';
import { openDatabase, rowsOf } from '../../activities/db/database.ts';
import { inLane } from '../../activities/db/lanes.ts';
import { migrate } from '../../activities/db/migrate.ts';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import { createDatabase } from '../support/database.ts';
import { eventually } from '../support/eventually.ts';
import { settledMinor } from '../support/shop.ts';
import { useStack } from '../support/stack.ts';

const binary = which.sync('pgbouncer', { nothrow: true, path: [process.env.PATH, '/usr/sbin'].join(delimiter) });

/** Real pgbouncer in transaction mode, with fewer sessions than we have connections, before an empty database. */
async function behindPgbouncer() {
  const direct = new URL(await createDatabase());
  const [folder, port] = [await mkdtemp(join(tmpdir(), 'makegood-pgbouncer-')), await getPort()];
  const password = direct.password && `password=${direct.password}`;
  await writeFile(
    join(folder, 'pgbouncer.ini'),
    `[databases]
* = host=${direct.hostname} port=${direct.port} user=${direct.username} ${password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 6
`,
  );
  await chmod(folder, 0o755);
  // It refuses to run as root.
  const child = spawn(binary, [...(process.getuid() === 0 ? ['-u', 'nobody'] : []), join(folder, 'pgbouncer.ini')], {
    stdio: 'ignore',
  });
  const url = Object.assign(new URL(direct), { port }).href;
  const db = openDatabase(url, { pool_size: 20 });
  afterAll(async () => {
    await db.destroy();
    child.kill();
    await rm(folder, { recursive: true });
  });
  await eventually(() =>
    db.raw('select').then(
      () => true,
      () => false,
    ),
  );
  await migrate(db);
  return { db, url };
}

const stack = binary && (await useStack({ database: await behindPgbouncer() }));

// `.ci/run` installs it.
describe.skipIf(!binary)('behind pgbouncer in transaction mode', () => {
  test('many refunds at once are each paid once', async () => {
    const shop = await stack.shop();
    const orders = await Promise.all(Array.from({ length: 12 }, () => shop.sell()));
    const answers = await Promise.all(
      [...orders, ...orders].map((order) =>
        shop.send('associate', 'POST', '/v1/returns?wait=45', shop.returnBody(order)),
      ),
    );
    const paid = answers.flatMap(({ status, body }) => (status === 200 && settledMinor(body)) || []);
    expect(paid).toEqual(orders.map(() => 10_000));
    expect(await verifyLedger(stack.db, shop.id)).toEqual({ payments: 12, findings: [] });
  });

  test("a statement has its own lane's timeouts, and leaves nothing in the session", async () => {
    const setting = async (db) => (await rowsOf(db, "select current_setting('lock_timeout') as value"))[0].value;
    const asked = Array.from({ length: 10 }, () => [
      inLane('a', 'request', () => setting(stack.db)),
      inLane('a', 'live', () => stack.db.transaction(setting)),
    ]);
    expect(await Promise.all(asked.flat())).toEqual(asked.flatMap(() => ['2s', '10s']));
    await expect(stack.db.raw('select 1 / ?', [0])).rejects.toThrow('division by zero');
    expect(
      await rowsOf(stack.db, 'select from pg_prepared_statements union all select from pg_listening_channels()'),
    ).toEqual([]);
  });

  test('an open console still hears of changes', async () => {
    const shop = await stack.shop();
    const response = await fetch(`${stack.url}/v1/changes`, {
      headers: { authorization: `Bearer ${shop.keys.admin}`, accept: 'text/event-stream' },
    });
    let heard = '';
    for await (const text of response.body.pipeThrough(new TextDecoderStream()))
      if ((heard += text).split('data: all').length > 2) break;
    expect(heard).toContain('data: all\n\ndata: all');
  });
});
