import { open } from 'node:fs/promises';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { installKinds } from '../../activities/core/cases/kind.ts';
import * as kinds from '../../activities/kinds/index.ts';
import { monthEnd, numbering } from './figures/books.ts';
import { catalogue } from './figures/catalogue.ts';
import { issueBatch, punctualOrders, realRefunds } from './figures/everyday.ts';
import { features } from './figures/features.ts';
import { importGrowth, sweepGrowth } from './figures/growth.ts';
import { isolation } from './figures/isolation.ts';
import { lookups } from './figures/lookups.ts';
import { besideMedusa } from './figures/medusa.ts';
import { memory } from './figures/memory.ts';
import { pickFails } from './figures/pick-fails.ts';
import { recall } from './figures/recall.ts';
import { refunds } from './figures/refunds.ts';
import { startUp } from './figures/start-up.ts';
import { sweep } from './figures/sweep.ts';
import { uploads } from './figures/uploads.ts';
import { tableOf } from './report.ts';
import { startRig } from './rig.ts';
import { summarise } from './rounds.ts';

installKinds(kinds);

const PARTS = {
  refunds,
  'real-refunds': realRefunds,
  'punctual-orders': punctualOrders,
  issues: issueBatch,
  recall,
  sweep,
  features,
  catalogue,
  numbering,
  'month-end': monthEnd,
  isolation,
  uploads,
  lookups,
  'pick-fails': pickFails,
  'import-growth': importGrowth,
  'sweep-growth': sweepGrowth,
  'start-up': startUp,
  medusa: besideMedusa,
  // Last, because it leaves its cases waiting in Temporal.
  memory,
};

const FULL = {
  rounds: 3,
  long_rounds: 2,
  growth_rounds: 1,
  refunds: 96,
  issues: 200,
  products: 5000,
  probes: 15,
  sweep_lines: 2000,
  orders: 1_000_000,
  requests: 30,
  pick_fails: 20,
  waiting_cases: 750,
  import_rows: 5000,
  month_refunds: 100_000,
};
const QUICK = {
  rounds: 2,
  long_rounds: 1,
  growth_rounds: 1,
  refunds: 32,
  issues: 50,
  products: 500,
  probes: 5,
  sweep_lines: 200,
  orders: 100_000,
  requests: 10,
  pick_fails: 8,
  waiting_cases: 100,
  import_rows: 500,
  month_refunds: 5000,
};

function atLeast(least: number) {
  return (text: string) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number of at least ${least}.`);
  };
}

const command = new Command('npm run bench --')
  .description('Measures Makegood against baselines, on a Postgres and a Temporal of its own')
  .addArgument(
    new Argument('[parts...]', 'which to run; otherwise all but medusa, which downloads it').choices(
      Object.keys(PARTS),
    ),
  )
  .option('--quick', 'small sizes, to try the benchmark itself')
  .option('--rounds <count>', 'how often each side runs', atLeast(1))
  .option('--waiting-cases <count>', 'for the memory part, whose target is judged from 10000', atLeast(20))
  .option('--scale <times>', 'multiply the refunds, orders, issues, lines and troubles', atLeast(1), 1)
  .option('--only <trouble>', 'for the isolation part')
  .option('--json <file>', 'also write the figures to this file')
  .option('--profile <folder>', 'write a CPU profile of each API and worker there, which slows them')
  .parse();
const { quick, scale, only, rounds, waitingCases, json, profile } = command.opts();
const sizes = {
  ...(quick ? QUICK : FULL),
  scale,
  only,
  ...(rounds && { rounds, long_rounds: rounds, growth_rounds: rounds }),
  ...(waitingCases && { waiting_cases: waitingCases }),
};
if (process.platform !== 'linux')
  command.error('The benchmark reads CPU time and memory from /proc, so it needs Linux.');
// Opened first, so that a wrong path costs no run.
const file = json && (await open(json, 'w').catch((error) => command.error(`--json: ${error.message}`)));

const stops = [];
async function stopDownTo(depth: number) {
  while (stops.length > depth) await stops.pop()();
}
for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => void stopDownTo(0).finally(() => process.exit(1)));

const machine = {
  cpu: cpus()[0].model,
  cores: availableParallelism(),
  memory_gb: Math.round(totalmem() / 2 ** 30),
  node: process.version,
};

const figures = {};
try {
  const rig = await startRig(stops, profile ? ['--cpu-prof', `--cpu-prof-dir=${resolve(profile)}`] : []);
  const servers = stops.length;
  for (const [part, measure] of Object.entries(PARTS)) {
    if (command.args.length > 0 ? !command.args.includes(part) : part === 'medusa') continue;
    const started = Date.now();
    try {
      const measured = await measure(rig, sizes);
      for (const each of measured) figures[each.name] = summarise(each);
      const [{ name, unit }] = measured;
      const seconds = Math.round((Date.now() - started) / 1000);
      console.error(`${part} took ${seconds} s: ${name} is ${figures[name].median.toFixed(2)} ${unit}`);
    } catch (error) {
      console.error(`${part} failed:`, error);
      process.exitCode = 1;
    }
    await stopDownTo(servers);
  }
} finally {
  await stopDownTo(0);
}

console.log(
  `\nMeasured on ${machine.cores} cores of ${machine.cpu} with ${machine.memory_gb} GB, Node ${machine.node}.`,
);
if (quick) console.log('These sizes are too small to judge the targets by.');
console.log(`\n${tableOf(figures, { judged: !quick })}`);

if (file) {
  const [refund_throughput_ratio, refund_latency_ratio] = [
    figures.refund_throughput_ratio?.median,
    figures.refund_latency_ratio?.median,
  ];
  await file.writeFile(
    `${JSON.stringify({ refund_throughput_ratio, refund_latency_ratio, machine, sizes, figures }, null, 2)}\n`,
  );
  await file.close();
}
