import { Command, Option } from 'commander';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { findStaff } from '../../activities/core/tenants/staff.ts';
import { keysOfTenant } from '../../activities/services/access/keys.ts';
import { createKey, putStaff, revokeKey } from '../../activities/services/access/staff.ts';
import { id } from '../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../policy/contracts/parse.ts';
import { type Role, role } from '../../policy/contracts/staff.ts';
import { conflict, Refusal } from '../../policy/refusal.ts';
import { withDatabase } from './context.ts';

export function keysCommand(): Command {
  const keys = new Command('keys');

  keys
    .command('create')
    .description('print a new key; it is shown only this once')
    .requiredOption('--tenant <id>', 'the tenant')
    .requiredOption('--staff <id>', 'the staff member or system that holds it')
    .addOption(new Option('--role <role>', 'for a holder that does not exist yet').choices(role.options))
    .action((options: { tenant: string; staff: string; role?: Role }) =>
      withDatabase(async (db) => {
        const tenant = await loadTenant(db, options.tenant);
        const staff_id = parseOrRefuse(id, options.staff);
        const holder = await findStaff(db, tenant.id, { id: staff_id });
        if (holder && options.role && holder.role !== options.role)
          throw conflict(`${staff_id} already has the role ${holder.role}`);
        if (!holder) {
          if (!options.role)
            throw new Refusal('not_found', `There is no staff member ${staff_id}; add --role to create one`);
          await putStaff(db, tenant.id, staff_id, { role: options.role }, 'cli');
        }
        const created = await createKey(db, tenant.id, staff_id);
        console.error(`Key ${created.id} for ${staff_id}. Keep it: only its hash is stored.`);
        console.log(created.key);
      }),
    );

  keys
    .command('list')
    .description('list the keys, without their secrets')
    .requiredOption('--tenant <id>', 'the tenant')
    .action((options: { tenant: string }) =>
      withDatabase(async (db) => {
        for (const key of await keysOfTenant(db, (await loadTenant(db, options.tenant)).id)) {
          console.log(
            [key.id, key.created_at.toISOString(), key.revoked_at ? 'revoked' : 'active ', key.staff_id].join('  '),
          );
        }
      }),
    );

  keys
    .command('revoke')
    .description('make a key stop working')
    .argument('<key>', "the key's id, or the key itself")
    .action((key: string) =>
      withDatabase(async (db) => {
        const key_id = /^mg_([^_]+)_/.exec(key)?.[1] ?? key;
        await revokeKey(db, key_id);
        console.log(`Revoked key ${key_id}.`);
      }),
    );

  return keys;
}
