import { basename, dirname, resolve } from 'node:path';
import { SingleBar } from 'cli-progress';
import { Command, InvalidArgumentError } from 'commander';
import { stringify } from 'yaml';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { readPolicyFiles } from '../../activities/files/policy-files.ts';
import { applyPolicy } from '../../activities/services/admin/policies.ts';
import { backtest } from '../../activities/services/backtest/run.ts';
import { backtestPeriod } from '../../policy/contracts/backtest.ts';
import { parseOrRefuse } from '../../policy/contracts/parse.ts';
import { checkPolicy } from '../../policy/versions/check.ts';
import { returnsPolicyText } from '../../policy/versions/prose.ts';
import { describeBacktest } from './backtest-report.ts';
import { withDatabase } from './context.ts';

const PATH = "a tenant's folder, or the policy.yaml in it";

const folderName = (path: string) => basename(/\.ya?ml$/i.test(path) ? dirname(resolve(path)) : resolve(path));

function version(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

interface BacktestOptions {
  tenant?: string;
  since: string;
  until?: string;
  json?: boolean;
}

/** The bar goes to standard error, and draws only if that is a terminal. */
async function printBacktest(path: string, { tenant, json, ...when }: BacktestOptions): Promise<void> {
  const period = parseOrRefuse(backtestPeriod, when);
  const draft = checkPolicy(await readPolicyFiles(path));
  const bar = new SingleBar({ format: '[{bar}] {value}/{total} decisions', clearOnComplete: true, linewrap: true });
  await withDatabase(async (db) => {
    for await (const event of backtest(db, await loadTenant(db, tenant ?? folderName(path)), draft, period)) {
      if ('report' in event) {
        bar.stop();
        console.log(json ? JSON.stringify(event.report, null, 2) : describeBacktest(event.report));
      } else if (event.progress.done === 0) bar.start(event.progress.total, 0);
      else bar.update(event.progress.done);
    }
  }).finally(() => bar.stop());
}

export function policyCommand(): Command {
  const policy = new Command('policy');

  policy
    .command('check')
    .description('say whether the files are a valid policy; needs no database')
    .argument('<path>', PATH)
    .action(async (path: string) =>
      console.log(`The policy of ${checkPolicy(await readPolicyFiles(path)).name} is valid.`),
    );

  policy
    .command('backtest')
    .description('say what the files would have changed in past decisions; nothing is stored')
    .argument('<path>', PATH)
    .option('--tenant <id>', "the folder's name if left out")
    .option('--since <when>', "a duration, or a date in the tenant's zone", '90d')
    .option('--until <date>', 'the last day to include')
    .option('--json', 'print the report as the API gives it')
    .action(printBacktest);

  policy
    .command('apply')
    .description('make the files the policy in force; open cases keep the version they started with')
    .argument('<path>', PATH)
    .option('--tenant <id>', "the folder's name if left out")
    .option('--force', 'overwrite an edit that was made through the API')
    .action(async (path: string, options: { tenant?: string; force?: boolean }) => {
      const document = await readPolicyFiles(path);
      await withDatabase(async (db) => {
        const tenant = await loadTenant(db, options.tenant ?? folderName(path));
        const applied = await applyPolicy(db, tenant.id, document, options);
        console.log(
          applied.changed
            ? `Version ${applied.version} is now in force.`
            : `No change: version ${applied.version} stays in force.`,
        );
      });
    });

  policy
    .command('show')
    .description('print the policy as YAML, with every default')
    .requiredOption('--tenant <id>', 'the tenant')
    .option('--at <version>', 'an earlier version', version)
    .option('--prose', 'print the returns policy as customers read it')
    .action((options: { tenant: string; at?: number; prose?: boolean }) =>
      withDatabase(async (db) => {
        const tenant = await loadTenant(db, options.tenant, options.at);
        console.log(
          options.prose
            ? returnsPolicyText(tenant.policy)
            : `# Version ${tenant.policy_version}\n${stringify(tenant.policy)}`,
        );
      }),
    );

  return policy;
}
