import type { Tenant } from '../../../policy/tenant.ts';
import { after } from '../../../policy/time.ts';
import { bindStore } from '../../connectors/stored/stores.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { loadTenant } from '../../core/tenants/policies.ts';
import { importStore, readChanges } from '../mirror/import.ts';
import type { Platform } from '../mirror/platform.ts';
import { platformOf } from './platforms.ts';

/** Renewed after every page. */
const LEASE = '2m';

/** A store that has not been admitted has no row to say when it is due. */
const admit_due_ms = new Map<string, number>();

/** A store is bound for good, so only once it has answered as the right one. */
async function admit(platform: Platform, tenant: Tenant): Promise<void> {
  const { db, domain } = platform.mirror;
  const key = `${tenant.id} ${domain}`;
  if (!platform.admit || Date.now() < (admit_due_ms.get(key) ?? 0)) return;
  admit_due_ms.set(key, Date.now() + platform.poll_every_ms);
  await platform.admit(tenant);
  await bindStore(db, tenant.id, domain);
}

/** If it is due, and no other process has its turn: imports the tenant's store, or reads what has changed in it. */
export async function catchUpWithPlatform(
  context: CommandContext,
  tenant_id: string,
  stopping?: AbortSignal,
): Promise<void> {
  const { db, log, connectors } = context;
  const platform = platformOf(db, tenant_id, connectors.settingsOf(tenant_id));
  if (!platform) return;
  const { name, domain } = platform.mirror;
  const tenant = await loadTenant(db, tenant_id);
  const store = () => db('platform_stores').where({ tenant_id, domain });
  const failed = (err: unknown) =>
    stopping?.aborted || log.warn({ err, tenant_id, platform: name }, 'Could not catch up');
  // Unprefixed settings reach the demo's tenants too, and one of them must not take the store.
  if (!tenant.demo && !(await store().first('domain'))) await admit(platform, tenant).catch(failed);

  const lease = () => ({ catch_up_at: after(new Date(), LEASE) });
  const [row] = await store().where('catch_up_at', '<=', new Date()).update(lease()).returning('*');
  if (!row) return;
  async function afterPage(): Promise<void> {
    stopping?.throwIfAborted();
    await store().update(lease());
  }
  async function read(synced_to: Date | null): Promise<void> {
    if (platform && synced_to) return readChanges(platform, tenant, synced_to, afterPage);
    if (platform?.admit) await importStore(platform, tenant, { progress: afterPage, problem() {} });
  }
  await read(row.synced_to).catch(failed);
  await platform.keepUp(context, row.synced_to !== null, stopping).catch(failed);
  await store().update({ catch_up_at: new Date(Date.now() + platform.poll_every_ms) });
}
