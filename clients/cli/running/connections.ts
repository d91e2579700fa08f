import { allTenants } from '../../../activities/core/tenants/policies.ts';
import type { Db } from '../../../activities/db/database.ts';
import { requireCurrentSchema } from '../../../activities/db/migrate.ts';
import { kindsOfTenant } from '../../../activities/services/admin/tenants.ts';
import { claimNumbers, describeFaults, setupFaults } from '../../../activities/services/doctor/setup.ts';
import { refuseFields } from '../../../policy/refusal.ts';
import { checkTenant } from '../../../workers/checks.ts';
import { type DatabaseServer, databaseServer, type TemporalServer, temporalServer } from '../../../workers/servers.ts';
import { wire } from '../../../workers/wiring.ts';
import { taskQueues } from '../../../workflows/signals.ts';
import type { Services } from '../../services.ts';
import { checkNamespace, openTemporal, registerSearchAttributes, TemporalFault } from '../../temporal/client.ts';
import { SIGNALLING } from '../../temporal/signalling.ts';
import { connectDatabase } from '../context.ts';
import type { Lifecycle } from './lifecycle.ts';

/** What the API and the workers run on. */
export interface Connections {
  temporal_server: TemporalServer;
  dependencies: ReturnType<typeof wire>;
  services: Services;
}

export async function openPostgres({ settings, log, onStop }: Lifecycle): Promise<{ db: Db; server: DatabaseServer }> {
  const server = await databaseServer(settings, log);
  onStop(() => server.stop());
  const db = await connectDatabase(server);
  onStop(() => db.destroy());
  return { db, server };
}

/** An API alone may start during an `outage` of Temporal, since it records requests for later. */
export async function connect(
  { settings, log, onStop }: Lifecycle,
  db: Db,
  { outage }: { outage: 'refuse' | 'allow' },
): Promise<Connections> {
  const tenants = await allTenants(db);
  for (const fault of describeFaults(setupFaults(settings, tenants))) console.error(fault);
  await claimNumbers(db, settings, tenants);

  const temporal_server = await temporalServer(settings, log);
  onStop(() => temporal_server.stop());
  settings.TEMPORAL_UI_URL = temporal_server.ui_url;
  const temporal = openTemporal(temporal_server.address, settings.TEMPORAL_NAMESPACE, temporal_server.access);
  onStop(() => temporal.connection.close());
  try {
    await checkNamespace(temporal);
    await registerSearchAttributes(temporal);
  } catch (error) {
    if (!(outage === 'allow' && error instanceof TemporalFault && error.outage)) throw error;
    log.warn(`${error.message} Until it answers, requests are recorded for later.`);
  }

  const dependencies = wire(settings, db, log);
  const services = {
    ...SIGNALLING,
    db,
    log,
    temporal,
    task_queues: taskQueues(settings.TEMPORAL_TASK_QUEUE),
    temporal_ui: temporal_server.ui_url,
    connectors: dependencies.connectors,
    checkTenant: checkTenant.bind(null, db, settings),
  };
  return { temporal_server, dependencies, services };
}

/** For one process of several, which embeds no server, migrates nothing and adds no tenant. */
export async function openSharedDatabase(lifecycle: Lifecycle): Promise<Db> {
  const { settings, log } = lifecycle;
  const unset = (['DATABASE_URL', 'TEMPORAL_ADDRESS'] as const).filter((name) => !settings[name]);
  const cause = 'must be set. Only "makegood start" runs a server of its own';
  if (unset.length > 0) throw refuseFields(unset.map((field) => ({ field, cause })));

  const { db } = await openPostgres(lifecycle);
  await requireCurrentSchema(db);
  if (!settings.PUBLIC_URL) log.warn('PUBLIC_URL is not set, so links in messages are missing or wrong');
  if ((await kindsOfTenant(db)).demo) log.warn('This database holds demo tenants, whose keys may be known to others');
  return db;
}
