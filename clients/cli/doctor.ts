import type { Client } from '@temporalio/client';
import which from 'which';
import { fault, ok } from '../../activities/connectors/findings.ts';
import { allTenants, loadTenant, tenantIds } from '../../activities/core/tenants/policies.ts';
import { type Db, serverVersion } from '../../activities/db/database.ts';
import { hashOf } from '../../activities/files/hashes.ts';
import { modelSettings } from '../../activities/model/settings.ts';
import { tryModelTasks } from '../../activities/services/doctor/live-model.ts';
import type { Finding, Findings } from '../../policy/finding.ts';
import { shorten } from '../../policy/messages/shorten.ts';
import { sum } from '../../policy/money.ts';
import { countOf } from '../../policy/words.ts';
import { checkTenant } from '../../workers/checks.ts';
import { temporalAccess } from '../../workers/deployment-settings.ts';
import { readSettings, type Settings } from '../../workers/settings.ts';
import { taskQueues } from '../../workflows/signals.ts';
import { connectTemporal, lacksSearchAttributes, missingSearchAttributes, TemporalFault } from '../temporal/client.ts';
import { withDatabase } from './context.ts';
import { readDemoFile } from './demo-file.ts';

const TIMEOUT_MS = 5000;

type Report = [heading: string, findings: Findings][];

export async function doctor({ tenant: only, live = false }: { tenant?: string; live?: boolean }): Promise<void> {
  const settings = readSettings(process.env);
  const running = await runningApi(settings);
  settings.PUBLIC_URL ??= running?.url;
  const temporal = settings.TEMPORAL_ADDRESS
    ? checkTemporal(settings, settings.TEMPORAL_ADDRESS)
    : checkEmbeddedTemporal(settings, running?.temporal);

  let postgres: Finding | undefined;
  const tenants = await withDatabase(async (db) => {
    postgres = await checkPostgres(db);
    return [...(await checkTenants(db, settings, only)), ...(live ? await tryModels(db, settings, only) : [])];
  }).catch((error: Error) => {
    if (postgres) throw error;
    postgres = { status: 'fault', says: error.message, fix: 'Put that right first: the tenants are listed there' };
    return [];
  });

  print([['Installation', { Postgres: postgres && [postgres], Temporal: await temporal }], ...tenants]);
}

function print(report: Report): void {
  let faults = 0;
  for (const [heading, connectors] of report) {
    console.log(heading);
    for (const [connector, findings = []] of Object.entries(connectors)) {
      for (const { status, says, fix } of findings) {
        console.log(`  ${(status === 'fault' ? 'FAULT' : status).padEnd(9)}${connector.padEnd(11)}${says}`);
        if (fix) console.log(`${' '.repeat(22)}Fix: ${fix}`);
        if (status === 'fault') faults++;
      }
    }
    console.log();
  }
  console.log(faults === 0 ? 'No faults.' : `${countOf(faults, 'fault')}.`);
  if (faults > 0) process.exitCode = 1;
}

async function checkPostgres(db: Db): Promise<Finding> {
  return { status: 'ok', says: `Version ${await serverVersion(db)} answers, and its schema is up to date` };
}

async function checkTenants(db: Db, settings: Settings, only?: string): Promise<Report> {
  const all = await allTenants(db);
  const tenants = only === undefined ? all : [await loadTenant(db, only)];
  if (tenants.length === 0) {
    const fix = 'Run makegood init or makegood start, then this again';
    return [
      ['Tenants', { Connectors: [{ status: 'warning', says: 'Not checked, because there is no tenant yet', fix }] }],
    ];
  }
  return Promise.all(
    tenants.map(async (tenant): Promise<Report[number]> => {
      const findings = await checkTenant(db, settings, tenant);
      return [`Tenant ${tenant.id}${tenant.demo ? ' (demo)' : ''}`, findings];
    }),
  );
}

/** Tenants that share their model settings are tried once. */
async function tryModels(db: Db, settings: Settings, only?: string): Promise<Report> {
  const tried = new Set<string>();
  const report: Report = [];
  for (const id of only === undefined ? await tenantIds(db) : [only]) {
    const own = modelSettings(settings.ofTenant(id));
    if (!own.api_key || tried.has(hashOf(own))) continue;
    tried.add(hashOf(own));
    const Model: Finding[] = [];
    let total = 0;
    for await (const { task, result, answered, calls } of tryModelTasks(own, await loadTenant(db, id))) {
      const [ms, cost] = [sum(calls.map((call) => call.latency_ms)), sum(calls.map((call) => call.cost_micro_usd))];
      const says = `${task}, ${calls.at(-1)?.model}, ${(ms / 1000).toFixed(1)} s, ${dollars(cost)}: ${shorten(result, 300)}`;
      const fix =
        'A 400 may mean that ANTHROPIC_WORKSPACE_ID is missing, or that the model needs 30-day data retention';
      Model.push(
        answered
          ? ok(says)
          : fault(says, result.includes(' 400') ? fix : "Check the MODEL_ variables and the account's credit"),
      );
      total += cost;
    }
    report.push([`Model tasks, with the key of ${id}`, { Model: [...Model, ok(`${dollars(total)} in all`)] }]);
  }
  return report.length > 0 ? report : [['Model tasks', { Model: [fault('No key is set', 'Set ANTHROPIC_API_KEY')] }]];
}

const dollars = (micro_usd: number) => `$${(micro_usd / 1e6).toFixed(4)}`;

/** The Makegood that runs from this data folder, if one does. */
async function runningApi(settings: Settings): Promise<{ url: string; temporal: boolean } | undefined> {
  const url = (await readDemoFile(settings.MAKEGOOD_DATA_DIR))?.url;
  if (!url) return undefined;
  return fetch(`${url}/readyz`, { signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then(async (response) => ({
      url,
      temporal: ((await response.json()) as { temporal?: boolean }).temporal === true,
    }))
    .catch(() => undefined);
}

async function checkEmbeddedTemporal({ TEMPORAL_BINARY }: Settings, answers: boolean | undefined): Promise<Finding[]> {
  if (answers) return [{ status: 'ok', says: 'The embedded server answers' }];
  if (answers === false) {
    return [
      { status: 'fault', says: 'The embedded server does not answer', fix: "Read Makegood's log, and restart it" },
    ];
  }
  if (TEMPORAL_BINARY && !(await which(TEMPORAL_BINARY, { nothrow: true }))) {
    return [{ status: 'fault', says: 'TEMPORAL_BINARY is not a program', fix: 'Correct it, or leave it unset' }];
  }
  return [
    { status: 'warning', says: 'Not checked, because the embedded server is not running', fix: 'Run makegood start' },
  ];
}

async function checkTemporal(settings: Settings, address: string): Promise<Finding[]> {
  const { TEMPORAL_NAMESPACE: namespace } = settings;
  let client: Client | undefined;
  try {
    client = await connectTemporal(address, namespace, temporalAccess(settings));
    const findings: Finding[] = [{ status: 'ok', says: `${address} answers for the namespace ${namespace}` }];
    const missing = await missingSearchAttributes(client);
    if (missing.length > 0) {
      const { says, fix } = lacksSearchAttributes(namespace, missing);
      findings.push({ status: 'warning', says, fix: `A worker adds them if it may. If not: ${fix}` });
    }
    const { live, batch } = taskQueues(settings.TEMPORAL_TASK_QUEUE);
    return [...findings, await checkTaskQueue(client, live), await checkTaskQueue(client, batch)];
  } catch (error) {
    if (error instanceof TemporalFault) return [{ status: 'fault', says: error.says, fix: error.fix }];
    return [{ status: 'fault', says: (error as Error).message, fix: 'Check the TEMPORAL_ variables' }];
  } finally {
    await client?.connection.close();
  }
}

async function checkTaskQueue(client: Client, name: string): Promise<Finding> {
  const { namespace } = client.options;
  const { pollers } = await client.withDeadline(Date.now() + TIMEOUT_MS, () =>
    client.workflowService.describeTaskQueue({ namespace, taskQueue: { name }, taskQueueType: 1 }),
  );
  return pollers.length > 0
    ? { status: 'ok', says: `A worker serves ${name}` }
    : { status: 'warning', says: `No worker serves ${name}`, fix: 'Run makegood worker, or makegood start' };
}
