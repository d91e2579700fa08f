import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../../activities/files/package-root.ts';

// The built `makegood` command as real processes. Nothing here needs vitest, so scripts can use it too.

const BIN = packagePath('bin/makegood.js');

/** Only what finds programs: a developer's own database or provider keys must not reach these processes. */
const bareEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /^(PATH|HOME|XDG_.*|TEMPORAL_BINARY|.*(MAMBA|CONDA).*)$/.test(name)),
);

/** Runs a command to its end. */
export const makegood = (args, env = {}, { cwd = process.cwd(), bin = BIN } = {}) =>
  new Promise((resolve) => {
    execFile(process.execPath, [bin, ...args], { cwd, env: { ...bareEnvironment, ...env } }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });

/**
 * Spawns `api`, `worker` or `start`. `ready` resolves once it says that it runs, and rejects with its log if it ends
 * first. `url` is then where it listens. `stop` sends a signal, and returns the exit code or the signal that ended it.
 * `node_args` go before the script, as `--import` or `--cpu-prof` must.
 */
export function launch(args, env = {}, { cwd = process.cwd(), bin = BIN, node_args = [] } = {}) {
  const child = spawn(process.execPath, [...node_args, bin, ...args], {
    cwd,
    env: { ...bareEnvironment, PORT: '0', WORKER_PORT: '0', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const ended = once(child, 'close').then(([code, signal]) => code ?? signal);
  const running = {
    pid: child.pid,
    url: '',
    stdout: '',
    stderr: '',
    ended,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (running[stream] += text));

  const ready = new Promise((resolve, reject) => {
    child.stdout.on('data', () => {
      if (!running.stdout.includes(' is running')) return;
      running.url ||= /http:\/\/[^\s/]+/.exec(running.stdout)?.[0] ?? '';
      resolve(running);
    });
    void ended.then((how) => reject(new Error(`makegood ${args.join(' ')} ended (${how}): ${running.stderr}`)));
  });
  // One that is killed while it starts may have nobody waiting for it.
  ready.catch(() => {});
  return Object.assign(running, { ready });
}

/**
 * Processes that share `env`, which names at least `DATABASE_URL` and `TEMPORAL_ADDRESS`. `api` and `worker` resolve
 * when theirs is ready. Give an API a `PORT` to find it at the same address after a restart.
 */
export function deployment(env, options = {}) {
  const launched = [];
  function start(args, own) {
    launched.push(launch(args, { ...env, ...own }, options));
    return launched.at(-1).ready;
  }
  return {
    env,
    run: (args, own = {}) => makegood(args, { ...env, ...own }, options),
    api: (own = {}) => start(['api'], own),
    worker: ({ queue = '', ...own } = {}) => start(['worker', ...(queue ? ['--queue', queue] : [])], own),
    stopAll: (signal = 'SIGKILL') => Promise.all(launched.splice(0).map((each) => each.stop(signal))),
  };
}
