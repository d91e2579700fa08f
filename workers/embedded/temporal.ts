import { existsSync } from 'node:fs';
import { open, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Connection } from '@temporalio/client';
import { msToTs } from '@temporalio/common';
import type { Logger } from 'pino';
import { startChild } from './child.ts';
import { startInFolder, type Server } from './data-dir.ts';
import { endOrphan } from './orphans.ts';
import { LOOPBACK, reservePort, retryLostPort } from './ports.ts';
import { findTemporal } from './temporal-binary.ts';

export interface TemporalOptions {
  data_dir: string;
  log: Logger;
  binary?: string;
  /** Exactly this port, or 0 for any free one. Without it, 7233 when that is free. */
  port?: number;
}

export interface EmbeddedTemporal extends Server {
  address: string;
  ui_url: string;
}

const USUAL_PORT = 7233;
const USUAL_UI_PORT = 8233;
const DATABASE = 'temporal.db';
const RETENTION = '30 days';

const PRAGMAS = ['journal_mode=WAL', 'synchronous=FULL'];
/** Collects garbage less often, until memory nears the limit. */
const GO_RUNTIME = { GOGC: '400', GOMEMLIMIT: '600MiB' };
const DYNAMIC_CONFIG = {
  // The defaults pace a cluster. One small server is quicker with prompt polls and single partitions.
  'history.transferProcessorMaxPollRPS': 2000,
  'history.timerProcessorMaxTimeShift': '10ms',
  'system.enableActivityEagerExecution': true,
  'matching.numTaskqueueReadPartitions': 1,
  'matching.numTaskqueueWritePartitions': 1,
  // The dev server would read the search attributes from its database several times for each workflow.
  'system.forceSearchAttributesCacheRefreshOnRead': false,
  'system.namespaceCacheRefreshInterval': '1s',
  // Tenants take turns within each priority.
  'matching.enableFairness': true,
  // Otherwise the server reports its version to Temporal over the internet.
  'frontend.enableServerVersionCheck': false,
};

/** Starts Temporal's dev server, with Temporal Web and the namespace `default`, on a database that lasts. */
export function startTemporal({ data_dir, log, binary, port }: TemporalOptions): Promise<EmbeddedTemporal> {
  const folder = resolve(data_dir, 'temporal');
  return startInFolder(folder, async () => {
    const command = await findTemporal(log, binary);
    await endOrphan(folder, log);
    const server = await retryLostPort(() => guardFirstStart(folder, () => startDevServer(command, folder, port)));
    log.info({ address: server.address, ui_url: server.ui_url }, 'Temporal is ready');
    return server;
  });
}

// Temporal takes any database file for a finished one, so a first start that was cut short must begin again.
async function guardFirstStart<T>(folder: string, start: () => Promise<T>): Promise<T> {
  const unfinished = join(folder, 'first-start');
  if (existsSync(unfinished) || !existsSync(join(folder, DATABASE))) {
    await writeFile(unfinished, '');
    for (const suffix of ['', '-journal', '-wal', '-shm']) await rm(join(folder, DATABASE + suffix), { force: true });
  }
  const server = await start();
  await rm(unfinished, { force: true });
  // A marker that came back after a power cut would cost the database.
  const directory = await open(folder);
  await directory.sync().finally(() => directory.close());
  return server;
}

async function startDevServer(command: string, folder: string, port?: number): Promise<EmbeddedTemporal> {
  const grpc = await reservePort(port ?? USUAL_PORT);
  const ui = await reservePort(grpc.port === USUAL_PORT ? USUAL_UI_PORT : 0);
  try {
    if (port && grpc.port !== port) throw new Error(`Temporal cannot listen on port ${port}: address already in use`);
    const args = [
      ['server', 'start-dev', '--ip', LOOPBACK, '--port', String(grpc.port), '--ui-port', String(ui.port)],
      // Relative, because the name becomes part of a URL in which ? # and % have meanings.
      ['--db-filename', DATABASE],
      // The user's own CLI environments are not meant for this server.
      ['--env-file', '/dev/null'],
      ...PRAGMAS.map((pragma) => ['--sqlite-pragma', pragma]),
      ...Object.entries(DYNAMIC_CONFIG).map(([key, value]) => [
        '--dynamic-config-value',
        `${key}=${JSON.stringify(value)}`,
      ]),
    ].flat();
    const place = { folder, cwd: folder, env: GO_RUNTIME };
    const child = await startChild({ name: 'Temporal', command, args, ...place, stop_timeout_ms: 5000 });
    const address = `${LOOPBACK}:${grpc.port}`;
    const ui_url = `http://${LOOPBACK}:${ui.port}`;
    // Its own banner proves that the port is ours; a connection that succeeds would not.
    await child.ready(() => new RegExp(`UI: +http://.+:${ui.port}\\b`).test(child.output()));
    await raiseRetention(address).catch(async (error: unknown) => {
      await child.stop();
      throw error;
    });
    return { address, ui_url, exited: child.exited, stop: () => child.stop() };
  } finally {
    grpc.release();
    ui.release();
  }
}

async function raiseRetention(address: string): Promise<void> {
  const connection = await Connection.connect({ address });
  try {
    await connection.workflowService.updateNamespace({
      namespace: 'default',
      config: { workflowExecutionRetentionTtl: msToTs(RETENTION) },
    });
  } finally {
    await connection.close();
  }
}
