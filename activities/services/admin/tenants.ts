import type { z } from 'zod';
import { locationInput } from '../../../policy/contracts/retail.ts';
import { role } from '../../../policy/contracts/staff.ts';
import { saveLocation } from '../../core/retail/locations.ts';
import { insertTenant } from '../../core/tenants/policies.ts';
import { saveStaff } from '../../core/tenants/staff.ts';
import type { Db } from '../../db/database.ts';
import { packagePath } from '../../files/package-root.ts';
import { readPolicyFiles } from '../../files/policy-files.ts';
import { applyPolicy } from './policies.ts';

type Locations = Record<string, z.input<typeof locationInput>>;

export const DEMO_TENANTS = {
  sallie: {
    amsterdam: { name: 'Amsterdam', transfer_days: 1 },
    rotterdam: { name: 'Rotterdam', transfer_days: 1 },
    'den-haag': { name: 'Den Haag', transfer_days: 1 },
    utrecht: { name: 'Utrecht', transfer_days: 1 },
    warehouse: { name: 'Warehouse', kind: 'warehouse', transfer_days: 2 },
    webshop: { name: 'Webshop', kind: 'online', transfer_days: 3 },
  },
  harborline: { online: { name: 'Online', kind: 'online' }, boston: { name: 'Boston' } },
  zipcart: { 'blr-01': { name: 'Bengaluru 01' }, 'blr-02': { name: 'Bengaluru 02' } },
} satisfies Record<string, Locations>;
export type DemoTenant = keyof typeof DEMO_TENANTS;

export const demoPolicyPath = (tenant_id: string): string => packagePath('policy/tenants', tenant_id);

/** Creates a tenant like one of the demo's, with a staff member named after each role. One that exists is left alone. */
export async function seedTenant(db: Db, like: DemoTenant, { id = like as string, demo = true } = {}): Promise<void> {
  const document = await readPolicyFiles(demoPolicyPath(like));
  await db.transaction(async (trx) => {
    if (!(await insertTenant(trx, id, demo))) return;
    await applyPolicy(trx, id, document);
    for (const [location_id, location] of Object.entries(DEMO_TENANTS[like])) {
      await saveLocation(trx, id, location_id, locationInput.parse(location));
    }
    for (const name of role.options) await saveStaff(trx, id, name, { role: name, name: `Demo ${name}` });
  });
}

/** Whether the database holds demo tenants, real ones, both or neither. */
export async function kindsOfTenant(db: Db): Promise<{ demo: boolean; real: boolean }> {
  const kinds = await db<{ demo: boolean }>('tenants').distinct().pluck('demo');
  return { demo: kinds.includes(true), real: kinds.includes(false) };
}
