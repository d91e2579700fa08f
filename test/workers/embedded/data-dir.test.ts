import { stat } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { lockDataDir } from '../../../workers/embedded/data-dir.ts';
import { expectToEnd, newDataDir, serverPid, startHost } from './helpers.ts';

test('creates a private folder and refuses a second claim until the first is released', async () => {
  const data_dir = await newDataDir('a/b');
  const first = await lockDataDir(data_dir);
  expect((await stat(data_dir)).mode & 0o777).toBe(0o700);
  await expect(lockDataDir(data_dir)).rejects.toThrow(`already running on ${data_dir} (process ${process.pid})`);
  await first.release();

  const second = await lockDataDir(data_dir);
  await first.release();
  await expect(lockDataDir(data_dir)).rejects.toThrow('already running');
  await second.release();
});

test('refuses while another process lives, and is free the moment that process is killed', async () => {
  const data_dir = await newDataDir();
  const host = await startHost('postgres', data_dir);
  await expect(lockDataDir(data_dir)).rejects.toThrow('already running');
  const pid = await serverPid(data_dir, 'postgres');
  await host.kill9();
  await (await lockDataDir(data_dir)).release();
  await expectToEnd(pid);
});
