import { rm } from 'node:fs/promises';
import { migrate } from '../../activities/db/migrate.ts';
import { createDemoLink } from '../../activities/services/access/sign-in.ts';
import { stockDemoShop } from '../../activities/services/admin/demo-shops.ts';
import { DEMO_TENANTS, type DemoTenant, kindsOfTenant, seedTenant } from '../../activities/services/admin/tenants.ts';
import { lockDataDir } from '../../workers/embedded/data-dir.ts';
import { databaseNotePath } from './context.ts';
import { demoFilePath, demoKeys, retireDemoFile, writePrivateJson } from './demo-file.ts';
import { runApi } from './running/api.ts';
import { connect, openPostgres } from './running/connections.ts';
import { type Lifecycle, runUntilStopped } from './running/lifecycle.ts';
import { runWorkers } from './running/worker.ts';

export const start = (): Promise<void> => runUntilStopped(bringUp);

async function bringUp(lifecycle: Lifecycle): Promise<void> {
  const { settings, onStop } = lifecycle;
  const { MAKEGOOD_DATA_DIR: data_dir } = settings;
  const claim = await lockDataDir(data_dir);
  onStop(() => claim.release());
  // The file's appearance says that this start is ready, so the last start's must go.
  const earlier = await retireDemoFile(data_dir);

  const { db, server } = await openPostgres(lifecycle);
  await migrate(db);
  // A database that began with a real tenant never gets the demo's.
  const { demo, real } = await kindsOfTenant(db);
  const is_demo = demo || !real;
  if (is_demo)
    for (const tenant_id of Object.keys(DEMO_TENANTS) as DemoTenant[]) {
      await seedTenant(db, tenant_id);
      await stockDemoShop(db, tenant_id);
    }
  if (!settings.DATABASE_URL) {
    await writePrivateJson(databaseNotePath(settings), { url: server.url, pool_size: server.pool_size });
    onStop(() => rm(databaseNotePath(settings), { force: true }));
  }

  const connections = await connect(lifecycle, db, { outage: 'refuse' });
  await runWorkers(lifecycle, connections, ['live', 'batch']);
  const url = await runApi(lifecycle, connections);

  const { temporal_ui } = connections.services;
  const public_url = settings.PUBLIC_URL ?? url;
  const console_link = is_demo ? await createDemoLink(db, public_url, 'sallie') : public_url;
  const keys = is_demo ? await demoKeys(db, earlier?.keys) : {};
  await writePrivateJson(demoFilePath(data_dir), { url, temporal_ui, keys });
  const about_demo = `  Demo keys     ${demoFilePath(data_dir)}\n\nTry "npx makegood demo" in another terminal. `;
  console.log(`
Makegood is running.

  Console       ${console_link}
  API           ${url}
  API docs      ${url}/docs
  Temporal Web  ${temporal_ui}
${is_demo ? about_demo : '\n'}Ctrl-C stops everything.
`);
}
