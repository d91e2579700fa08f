import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { tenantIds } from '../../activities/core/tenants/policies.ts';
import { migrate, requireCurrentSchema } from '../../activities/db/migrate.ts';
import { packagePath } from '../../activities/files/package-root.ts';
import { readPolicyFiles } from '../../activities/files/policy-files.ts';
import { DEMO_TENANTS } from '../../activities/services/admin/tenants.ts';
import { createTenant } from '../../activities/services/setup/new-tenant.ts';
import { id } from '../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../policy/contracts/parse.ts';
import { policyDocument } from '../../policy/contracts/policy.ts';
import { primaryLanguage } from '../../policy/messages/render.ts';
import { refuseFields } from '../../policy/refusal.ts';
import { withdrawalPolicy } from '../../policy/returns/settings.ts';
import { isInEea } from '../../policy/returns/withdrawal.ts';
import { withAnySchema } from './context.ts';
import { consoleUrl } from './invite.ts';

interface Options {
  tenant: string;
  admin: string;
  dir?: string;
  name?: string;
  currency?: string;
  timeZone?: string;
  locale?: string;
}

const names = z.object({
  // It begins workflow ids and the tenant's own environment variables.
  '--tenant': z
    .string()
    .regex(/^[a-z][a-z0-9-]{0,39}$/, 'must be up to 40 small letters, digits and hyphens, and begin with a letter')
    .refine((tenant) => !Object.hasOwn(DEMO_TENANTS, tenant), 'is the name of a demo tenant'),
  '--admin': id,
});

const { shape } = policyDocument;
const basics = z.object({
  '--name': shape.name,
  '--currency': shape.currency,
  '--time-zone': shape.time_zone,
  '--locale': shape.locale,
});

export const initCommand = (): Command =>
  new Command('init')
    .requiredOption('--tenant <id>', 'a short name, such as acme')
    .option('--name <name>', 'as customers know the shop; the id if left out')
    .option('--currency <code>', 'such as EUR')
    .option('--time-zone <zone>', 'such as Europe/Amsterdam')
    .option('--locale <tag>', 'such as nl-NL')
    .option('--admin <id>', 'the name with which the first admin signs in', 'admin')
    .option('--dir <path>', 'where the policy files go, or already are; tenants/<id> if left out')
    .action(init);

async function init(options: Options): Promise<void> {
  const { tenant, admin, dir = join('tenants', tenant) } = options;
  parseOrRefuse(names, { '--tenant': tenant, '--admin': admin });
  const files = await filesToWrite(dir, options);

  await withAnySchema(async (db, settings) => {
    // Beside other tenants, an upgrade is the operator's own step.
    const in_use = settings.DATABASE_URL && (await db.schema.hasTable('tenants')) && (await tenantIds(db)).length > 0;
    await (in_use ? requireCurrentSchema(db) : migrate(db));
    const base_url = await consoleUrl(settings);
    const { invitation, key } = await createTenant(db, { tenant, admin, base_url }, async () => {
      await mkdir(dir, { recursive: true });
      for (const [path, text] of files) await writeFile(path, text, { flag: 'wx' });
      return readPolicyFiles(dir);
    });
    console.log(`Created ${tenant}, with the admin ${admin}.

  Policy files  ${dir}
  Sign-in link  ${invitation.url}
  API key       ${key}

The link sets a password, once, until ${invitation.expires_at}. Keep the key: only its hash is stored.
The console then shows the steps to going live.`);
  });
}

/** The starter's files, filled in. A folder that already holds a policy is used as it is. */
async function filesToWrite(dir: string, { tenant, name, currency, timeZone, locale }: Options) {
  const [policy_path, prose_path] = [join(dir, 'policy.yaml'), join(dir, 'returns_policy.md')];
  const given = { '--name': name, '--currency': currency, '--time-zone': timeZone, '--locale': locale };
  const files = new Map<string, string>();
  if (existsSync(policy_path)) {
    const unused = Object.entries(given).filter(([, value]) => value !== undefined);
    const cause = `leave it out, because ${policy_path} exists and is used as it is`;
    if (unused.length > 0) throw refuseFields(unused.map(([field]) => ({ field, cause })));
    return files;
  }

  parseOrRefuse(basics, { ...given, '--name': name ?? tenant });
  const starter = (file: string) => readFile(packagePath('policy/tenants/_starter', file), 'utf8');
  const policy = parseDocument(await starter('policy.yaml'));
  for (const [field, value] of Object.entries({ name: name ?? tenant, currency, time_zone: timeZone, locale }))
    policy.set(field, value);
  if (locale && isInEea(locale)) {
    policy.setIn(['returns', 'warranty_days'], 730);
    policy.setIn(['returns', 'withdrawal'], policy.createNode(withdrawalPolicy.parse({})));
    policy.setIn(['messages', 'default_language'], primaryLanguage(locale));
  }
  if (locale?.endsWith('-NL') && currency === 'EUR') policy.setIn(['payments', 'cash_step_minor'], 5);
  files.set(policy_path, policy.toString());
  if (!existsSync(prose_path)) {
    const law = locale && isInEea(locale) ? `\n${await starter('withdrawal.md')}` : '';
    files.set(prose_path, (await starter('returns_policy.md')) + law);
  }
  return files;
}
