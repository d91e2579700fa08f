import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Server } from './data-dir.ts';
import { recordChild } from './orphans.ts';
import { waitUntil } from './processes.ts';

/**
 * Waits for a line, which we send once the pid is on record, then becomes the program. A watcher stays
 * behind on the same pipe: when that closes, because we died, it interrupts its own process group.
 */
const LIFELINE = `
read -r go || exit 1
exec 9<&0
( (read -r never <&9; kill -s INT 0) >/dev/null 2>&1 & )
exec "$@" </dev/null 9<&-`;

const START_TIMEOUT_MS = 120_000;

export interface ChildOptions {
  name: string;
  /** Holds the child's record and log. */
  folder: string;
  command: string;
  args: string[];
  cwd: string;
  env?: Record<string, string>;
  /** How long a clean stop may take before the child is killed. */
  stop_timeout_ms: number;
  account?: { uid: number; gid: number };
  /** A file or folder that the child gets, open, as descriptor 3. */
  share?: string;
}

export interface Child extends Server {
  pid: number;
  output(): string;
  /** Waits for `isReady`. If the child ends or hangs first, stops it and throws with the end of its log. */
  ready(isReady: () => boolean | Promise<boolean>): Promise<void>;
  /** Waits for a program that is meant to end, and throws unless it succeeded. */
  finish(): Promise<void>;
}

export async function startChild(options: ChildOptions): Promise<Child> {
  const { name, folder, command, args, cwd, account, share } = options;
  const logPath = join(folder, 'server.log');
  if (existsSync(logPath)) renameSync(logPath, join(folder, 'previous.log'));
  // A file, not a pipe, so the child can still write while it shuts down after our death.
  const logFd = openSync(logPath, 'a', 0o600);
  const shared = share ? [openSync(share, 'r')] : [];
  const child = spawn('/bin/sh', ['-c', LIFELINE, name, command, ...args], {
    cwd,
    ...account,
    // In a session of its own it misses the terminal's Ctrl-C, and outlasts the workers that still need it.
    detached: true,
    // Neither our secrets nor the user's PG* and TEMPORAL_* settings reach the servers.
    env: {
      PATH: process.env.PATH,
      HOME: process.env.HOME,
      LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH,
      LC_ALL: 'C',
      ...options.env,
    },
    stdio: ['pipe', logFd, logFd, ...shared],
  });
  for (const fd of [logFd, ...shared]) closeSync(fd);
  const ended = new Promise<void>((resolve) => child.once('exit', () => resolve()));
  await once(child, 'spawn');
  const pid = Number(child.pid);

  const output = () => (existsSync(logPath) ? readFileSync(logPath, 'utf8') : '');
  const failure = (what: string) => new Error(`${name} ${what}. The end of ${logPath}:\n${output().slice(-2000)}`);
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  const cause = () => child.signalCode ?? `exit code ${child.exitCode}`;

  let stopping = false;
  async function stop(): Promise<void> {
    stopping = true;
    child.kill('SIGINT');
    const timer = setTimeout(() => child.kill('SIGKILL'), options.stop_timeout_ms);
    await ended;
    clearTimeout(timer);
  }

  try {
    await recordChild(folder, pid);
  } catch (error) {
    await stop();
    throw error;
  }
  // A broken pipe means that the child has ended, which `ended` reports.
  child.stdin?.on('error', () => {}).write('go\n');

  return {
    pid,
    output,
    stop,
    exited: new Promise((resolve) => {
      child.once('exit', () => stopping || resolve(failure(`stopped unexpectedly (${cause()})`)));
    }),
    async ready(isReady) {
      const inTime = await waitUntil(() => hasEnded() || isReady(), START_TIMEOUT_MS);
      if (hasEnded()) throw failure(`did not start (${cause()})`);
      if (inTime) return;
      await stop();
      throw failure(`was not ready after ${START_TIMEOUT_MS / 1000} s`);
    },
    async finish() {
      await ended;
      if (child.exitCode !== 0) throw failure(`failed (${cause()})`);
    },
  };
}
