import { pipeline } from 'node:stream/promises';
import { Command, InvalidArgumentError } from 'commander';
import { auditOfTenant } from '../../activities/core/tenants/audit.ts';
import { loadTenant, tenantIds } from '../../activities/core/tenants/policies.ts';
import type { Db } from '../../activities/db/database.ts';
import { verifyLedger } from '../../activities/services/books/verify.ts';
import { date, instant } from '../../policy/contracts/common.ts';
import { withDatabase } from './context.ts';

const tenantsOf = async (db: Db, tenant?: string) => (tenant ? [(await loadTenant(db, tenant)).id] : tenantIds(db));

function moment(text: string): Date {
  if (!date.or(instant).safeParse(text).success) throw new InvalidArgumentError('Give a date such as 2026-03-01.');
  return new Date(text);
}

export function auditCommand(): Command {
  const audit = new Command('audit');

  audit
    .command('export')
    .description('write the trail to standard output as JSON lines, oldest first')
    .option('--tenant <id>', 'every tenant if left out')
    .option('--since <date>', 'from this date (UTC) or time', moment)
    .action((options: { tenant?: string; since?: Date }) =>
      withDatabase(async (db) => {
        async function* lines() {
          for (const tenant_id of await tenantsOf(db, options.tenant)) {
            for await (const entry of auditOfTenant(db, tenant_id, options.since)) yield `${JSON.stringify(entry)}\n`;
          }
        }
        await pipeline(lines, process.stdout, { end: false });
      }),
    );

  audit
    .command('verify')
    .description('prove that every payment has its authority, no order is overpaid, and the books agree')
    .option('--tenant <id>', 'every tenant if left out')
    .action((options: { tenant?: string }) =>
      withDatabase(async (db) => {
        for (const tenant_id of await tenantsOf(db, options.tenant)) {
          const { payments, findings } = await verifyLedger(db, tenant_id);
          console.log(
            `${tenant_id}: ${payments} payments checked, ${findings.length === 0 ? 'all in order' : `${findings.length} faults`}`,
          );
          for (const { check, id } of findings) console.log(`  ${check}: ${id}`);
          if (findings.length > 0) process.exitCode = 1;
        }
      }),
    );

  return audit;
}
