import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { lockFile } from './lock.ts';

/** Creates the folder and keeps every other instance out of it until `release`, or until this process dies. */
export async function lockDataDir(data_dir: string): Promise<{ release(): Promise<void> }> {
  await mkdir(data_dir, { recursive: true, mode: 0o700 });
  // The file is never removed: two starts could otherwise lock two different files of this name.
  const path = join(data_dir, 'lock');
  const lock = lockFile(path);
  if (!lock) {
    const pid = await readFile(path, 'utf8');
    throw new Error(
      `Makegood is already running on ${resolve(data_dir)}${pid && ` (process ${pid})`}. ` +
        'Stop it first, or set MAKEGOOD_DATA_DIR to another folder.',
    );
  }
  await writeFile(path, String(process.pid));
  return { release: async () => lock.release() };
}

export interface Server {
  /** Settles, with the reason, only if the server ends without `stop`. It never rejects. */
  exited: Promise<Error>;
  stop(): Promise<void>;
}

/** Starts a server in a folder of its own, which stays claimed until the server is stopped. */
export async function startInFolder<S extends Server>(folder: string, start: () => Promise<S>): Promise<S> {
  const claim = await lockDataDir(folder);
  try {
    const server = await start();
    let stopping: Promise<void> | undefined;
    return { ...server, stop: () => (stopping ??= server.stop().finally(() => claim.release())) };
  } catch (error) {
    await claim.release();
    throw error;
  }
}
