import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openDatabase } from '../../activities/db/database.ts';
import { migrate } from '../../activities/db/migrate.ts';
import { openTemporal } from '../../clients/temporal/client.ts';
import { unique } from '../support/database.ts';
import { deployment, launch } from '../support/processes.ts';
import startServers from '../support/servers.ts';

/**
 * A new Postgres and a new Temporal, with the settings of `npm start`. Adds to `stops` how to end all that it starts.
 * `node_args` are for every API and worker.
 */
export async function startRig(stops: (() => Promise<unknown>)[], node_args: string[] = []) {
  const servers: Record<string, string> = {};
  stops.push(await startServers({ provide: (name, value) => void (servers[name] = value) }));
  const temporal = openTemporal(servers.temporal_address, 'default');
  const admin = openDatabase(servers.postgres_url);
  const folder = await mkdtemp(join(tmpdir(), 'makegood-bench-'));
  stops.push(
    () => temporal.connection.close(),
    () => admin.destroy(),
    () => rm(folder, { recursive: true }),
  );

  /** A deployment with a database and task queues of its own. It runs nothing until asked to. */
  async function openSite(settings = {}) {
    const url = new URL(servers.postgres_url);
    url.pathname = unique('bench');
    await admin.raw('create database ??', [url.pathname.slice(1)]);
    const db = openDatabase(url.href);
    stops.push(() => db.destroy());
    await migrate(db);
    const env = {
      DATABASE_URL: url.href,
      TEMPORAL_ADDRESS: servers.temporal_address,
      TEMPORAL_TASK_QUEUE: unique('bench'),
      PUBLIC_URL: 'https://shop.example',
      ...settings,
    };
    const site = deployment(env, { node_args });
    // A process writes its profile only if it ends in good order.
    stops.push(() => site.stopAll(node_args.length > 0 ? 'SIGTERM' : 'SIGKILL'));
    return { ...site, db };
  }

  /** For a process that is not part of a site. */
  function start(...how: Parameters<typeof launch>) {
    const running = launch(...how);
    stops.push(() => running.stop());
    return running;
  }

  /** `makegood start` on a site of its own: the API and both workers in one process. */
  async function startWhole(settings = {}) {
    const { db, env } = await openSite(settings);
    const running = launch(['start'], { ...env, MAKEGOOD_DATA_DIR: join(folder, unique('data')) }, { node_args });
    const stop = () => running.stop(node_args.length > 0 ? 'SIGTERM' : 'SIGKILL');
    stops.push(stop);
    await running.ready;
    return { db, url: /API +(\S+)/.exec(running.stdout)[1], stop };
  }

  /** Starts the baselines' worker on the site's database. Returns a function that runs one of its workflows. */
  async function startBaselines({ db, env }) {
    await db.raw(
      'create table baseline_rows (workflow_id text, number integer, body jsonb, primary key (workflow_id, number))',
    );
    const taskQueue = unique('baseline');
    const bin = fileURLToPath(new URL('baseline/worker.ts', import.meta.url));
    await start([], { ...env, TEMPORAL_TASK_QUEUE: taskQueue }, { bin, node_args: ['--import', 'tsx'] }).ready;
    return (workflow: string, ...args: unknown[]) =>
      temporal.workflow.execute(workflow, { workflowId: unique(workflow), taskQueue, args });
  }

  const eventsOf = async (workflow_id: string) => {
    const handle = temporal.workflow.getHandle(workflow_id);
    await handle.result();
    return [(await handle.fetchHistory()).events.length];
  };

  return {
    postgres_url: servers.postgres_url,
    temporal,
    eventsOf,
    folder,
    openSite,
    start,
    startWhole,
    startBaselines,
    atEnd: (stop) => void stops.push(async () => stop()),
  };
}
