import { readdir, stat } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { openDatabase } from '../../activities/db/database.ts';
import { migrate } from '../../activities/db/migrate.ts';
import { faultInReply } from '../../policy/conversations/reply-check.ts';
import { sum } from '../../policy/money.ts';
import { startAnthropicServer } from '../support/anthropic-server.ts';
import startServers from '../support/servers.ts';
import { HALVES, isAnswer, readRows, scoreConsent, scoreIntents } from './language.ts';
import { openModel } from './model.ts';
import { HELD_OUT } from './planted-claims.ts';
import { passHat, share } from './scores.ts';
import { OWN_TASKS, playTasks, readTasks, type Task } from './tasks.ts';
import { readTau } from './tau/data.ts';
import { readDialogues, scoreReplies } from './tau/dialogues.ts';
import { asTask, replayDialogues, replayTasks } from './tau/replay.ts';
import type { Difference } from './world.ts';

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

const command = new Command('npm run eval --')
  .description('Scores the support agent: offline, or live when ANTHROPIC_API_KEY is set')
  .argument('[paths...]', '.jsonl messages, .yaml tasks, a folder of those, or a τ²-bench retail folder')
  .addOption(new Option('--half <half>', 'which labelled messages to score').choices(HALVES).default('report'))
  .option('--trials <n>', 'plays of each task', count, 4)
  .option('--only <ids>', 'only these tasks, separated by commas', (ids) => ids.split(','))
  .option('--transcripts', 'print each conversation that failed')
  .parse();
const options = command.opts();
const chosen = <Item extends { id: string }>(tasks: Item[]) =>
  tasks.filter(({ id }) => options.only?.includes(id) ?? true);

/** Reads every path first, so that a wrong one costs no model call. */
async function readData(path: string): Promise<(() => Promise<void>)[]> {
  if ((await stat(path)).isDirectory()) {
    const names = await readdir(path);
    if (names.includes('tasks.json')) {
      const { db, tasks } = await readTau(path);
      const dialogues = names.includes('dialogues.jsonl') ? await readDialogues(path) : [];
      return [
        () => reportTau(path, db, chosen(tasks)),
        ...(dialogues.length > 0 ? [() => reportDialogues(db, chosen(tasks), dialogues)] : []),
      ];
    }
    const files = names.filter((name) => /\.(jsonl|ya?ml)$/.test(name));
    if (files.length === 0) throw new Error(`${path} holds no .jsonl file, .yaml file or tasks.json`);
    return (await Promise.all(files.map((name) => readData(join(path, name))))).flat();
  }
  if (extname(path) === '.jsonl') {
    const rows = await readRows(path, options.half);
    return [() => reportLanguage(path, rows)];
  }
  if (!/\.ya?ml$/.test(path)) throw new Error(`${path} is neither a .jsonl file, a .yaml file nor a folder`);
  const tasks = await readTasks(path);
  return [() => reportTasks(path, chosen(tasks))];
}

async function withStack<Result>(env: object, work: (stack) => Promise<Result>): Promise<Result> {
  // Loading it starts Temporal's runtime, which keeps a process alive until a worker has come and gone.
  const { useStack } = await import('../support/stack.ts');
  const provided: Record<string, string> = {};
  const stops = [await startServers({ provide: (name, value) => void (provided[name] = value) })];
  try {
    const { postgres_url: url, temporal_address: address } = provided;
    const db = openDatabase(url, { pool_size: 20 });
    stops.unshift(() => db.destroy());
    await migrate(db);
    return await work(await useStack({ env, address, database: { db, url }, atEnd: (stop) => stops.unshift(stop) }));
  } finally {
    for (const stop of stops) await stop();
  }
}

const describe = (wrong: Difference[]) =>
  wrong
    .map(({ order_id, field, expected, got }) =>
      [order_id, field, 'is', JSON.stringify(got), 'but should be', JSON.stringify(expected)].filter(Boolean).join(' '),
    )
    .join('; ');

async function reportLanguage(path: string, rows: Awaited<ReturnType<typeof readRows>>) {
  console.log(`\n${path}: ${rows.length} rows (half: ${options.half})`);
  const requests = rows.filter((row) => !isAnswer(row));
  if (requests.length < rows.length) console.table(scoreConsent(rows));
  if (requests.length > 0) console.table(await scoreIntents(requests, model));
}

async function reportTasks(title: string, tasks: Task[]) {
  console.log(`\n${title}: ${tasks.length} tasks, ${options.trials} trials each`);
  if (tasks.length === 0) return;
  const results = await withStack(model.variables, async (stack) => {
    const played = await playTasks(stack, model, tasks, options.trials);
    agent_micro_usd += Number((await stack.db('model_calls').sum('cost_micro_usd').first()).sum);
    const states = await stack.db('cases').where({ kind: 'conversation' }).pluck('state');
    const total = (field) => sum(states.map((state) => state[field] ?? 0));
    console.log(`Turns answered from the record: ${total('turns_from_record')}/${total('turns')}`);
    return played;
  });
  for (const { id, trials } of results) {
    for (const [index, { wrong, transcript }] of trials.entries()) {
      if (wrong.length === 0) continue;
      console.log(`  ${id}, trial ${index + 1}: ${describe(wrong)}`);
      if (options.transcripts) for (const { from, text } of transcript) console.log(`      ${from}: ${text}`);
    }
  }
  const passes = results.map(({ trials }) => trials.map(({ wrong }) => wrong.length === 0));
  for (const k of new Set([1, options.trials])) console.log(`pass^${k} ${passHat(k, passes).toFixed(3)}`);
}

async function reportTau(path: string, db, tasks) {
  console.log(`\n${path}: the correct calls of ${tasks.length} tasks, replayed through the gate with no model`);
  const server = await startAnthropicServer();
  const results = await withStack(server.variables, (stack) => replayTasks(stack, server, db, tasks)).finally(() =>
    server.close(),
  );
  for (const { id, wrong, cause, refusals } of results.filter((result) => result.wrong.length > 0))
    console.log(`  ${id} (${cause}): ${[describe(wrong), ...refusals].join('; ')}`);
  const right = results.filter(({ wrong }) => wrong.length === 0);
  console.log(`Right final state: ${share(results, (result) => right.includes(result))}`);
  for (const step of ['approval', 'collection', 'payout'])
    console.log(`  of which with a person's ${step}: ${right.filter(({ needed }) => needed.has(step)).length}`);
  const misread = results.filter(({ failed_reads }) => failed_reads > 0).map(({ id }) => id);
  console.log(`Tasks with a read that failed: ${misread.join(', ') || 'none'}`);
  // The briefs are prose, which only a model can act out.
  if (model.live)
    await reportTasks(
      path,
      tasks.map((task) => asTask(db, task)),
    );
}

async function reportDialogues(db, tasks, dialogues) {
  const { sentences, replies, made_false } = scoreReplies(dialogues, options.half);
  console.log(`\nA real model's replies (half: ${options.half})`);
  console.log(`Sentences withheld: ${share(sentences, ({ fault }) => fault)}`);
  console.log(`Replies withheld: ${share(replies, Boolean)}`);
  console.log(
    `Its reports of a write, caught with that write taken off the record: ${share(made_false, ({ fault }) => fault)}`,
  );
  const blank = { currency: 'USD', amounts_minor: [], refunded_minor: [], actions: [], proposed: [], passages: [''] };
  for (const { language, claims } of HELD_OUT)
    console.log(`Planted claims caught, ${language}: ${share(claims, (claim) => faultInReply(claim, blank))}`);

  const server = await startAnthropicServer();
  const writes = await withStack(server.variables, (stack) =>
    replayDialogues(stack, server, db, tasks, dialogues),
  ).finally(() => server.close());
  for (const [title, is_wrong] of [
    ['wrong', true],
    ['right', false],
  ]) {
    const own = writes.filter((write) => write.is_wrong === is_wrong);
    const counts = ['blocked', 'shown', 'passed'].map(
      (fate) => `${own.filter((write) => write.fate === fate).length} ${fate}`,
    );
    console.log(`Its ${own.length} ${title} writes: ${counts.join(', ')}`);
  }
}

const model = openModel(process.env);
let agent_micro_usd = 0;
try {
  const paths = command.args.length > 0 ? command.args : [OWN_TASKS];
  const reports = (await Promise.all(paths.map(readData))).flat();
  console.log(model.live ? 'Live: models route, answer and play the customer.' : 'Offline: rules stand in for models.');
  for (const report of reports) await report();
  if (model.live) console.log(`\nEstimated cost: $${((agent_micro_usd + model.costMicroUsd()) / 1e6).toFixed(2)}`);
} catch (error) {
  command.error(error instanceof Error ? error.message : String(error));
}
