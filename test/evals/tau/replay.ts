import { randomUUID } from 'node:crypto';
import { routeMessage } from '../../../activities/kinds/conversations/steps/route-message.ts';
import { sum } from '../../../policy/money.ts';
import { type AnthropicServer, replies, type Reply } from '../../support/anthropic-server.ts';
import { openChat, seeThrough } from '../conversation.ts';
import { inParallel } from '../scores.ts';
import type { Task } from '../tasks.ts';
import { type Difference, differences, type Json, openWorld, stateOf } from '../world.ts';
import { ourCalls, type ToolUse } from './calls.ts';
import { type Call, type Database, ourTender, type TauTask, worldOf } from './data.ts';
import { callsOf, type Dialogue, WRITES } from './dialogues.ts';
import { expectedOf } from './expected.ts';

const SEARCH_POLICY = { name: 'search_policy', input: { query: 'return, exchange, cancel or change an order' } };

export function asTask(db: Database, task: TauTask) {
  const paysBy = (order_id: string) => {
    const swap = task.calls.find(({ arguments: given }) => given.order_id === order_id && given.new_item_ids);
    const first = db.orders[order_id]?.payment_history[0];
    return ourTender(task.user, swap?.arguments.payment_method_id ?? first?.payment_method_id);
  };
  return { id: task.id, brief: task.brief, world: worldOf(db, task), ...expectedOf(db, task), paysBy } satisfies Task;
}

/** Makes the server a model that calls whatever is queued under the tag in its conversation, and then replies. */
function scriptAgent(server: AnthropicServer) {
  const queued = new Map<string, ToolUse[]>();
  server.respond((request): Reply => {
    server.requests.length = 0;
    if (request.asks(routeMessage)) return replies.json({ intent: 'other' });
    const said = JSON.stringify(request.body.messages);
    const calls = [...queued].find(([tag]) => said.includes(tag))?.[1].splice(0) ?? [];
    if (calls.length === 0) return { content: [{ type: 'text', text: 'Very well.' }], stop_reason: 'end_turn' };
    return {
      content: calls.map((call) => ({ type: 'tool_use', id: `toolu_${randomUUID()}`, ...call })),
      stop_reason: 'tool_use',
    };
  });
  return queued;
}

/** Each call is a turn of its own, and each proposal gets its yes in the next. */
async function replay(stack, queued: Map<string, ToolUse[]>, db: Database, tau: TauTask) {
  const task = asTask(db, tau);
  const shop = await openWorld(stack, task.world);
  const chat = openChat(shop, task.world.customer.id);
  const turn = (text: string, calls: ToolUse[]) => {
    queued.set(shop.id, calls);
    return chat.say(text);
  };

  const { citations } = await turn(`Hello ${shop.id}`, [SEARCH_POLICY]);
  const fates = new Map<Call, string>();
  const unmapped: string[] = [];
  const reads: ToolUse[] = [];
  for (const call of tau.calls) {
    const calls = ourCalls(db, call);
    if (!calls) unmapped.push(`${call.name}: no such tool`);
    if (call.name.startsWith('get_')) reads.push(...(calls ?? []));
    const [first] = calls ?? [];
    if (!calls || !first || call.name.startsWith('get_')) continue;
    if (first.name === 'handoff_to_human') Object.assign(first.input, { policy_citations: citations });

    const moved = () =>
      chat.aCase.state.writes.filter(({ status }) => !['proposed', 'withdrawn'].includes(status)).length;
    const moved_before = moved();
    const { confirm } = await turn('I have a request', [...reads.splice(0), ...calls]);
    fates.set(call, moved() > moved_before ? 'passed' : confirm.length > 0 ? 'shown' : 'blocked');
    if (confirm.length > 0)
      await turn('Yes', [first.name === 'prepare_refund' ? { name: 'confirm_refund', input: {} } : first]);
  }
  if (reads.length > 0) await turn('I have a question', reads);
  queued.delete(shop.id);

  const { aCase, needed } = await seeThrough(shop, chat.aCase, task.paysBy);
  const wrong = differences(task.expected, await stateOf(stack, shop, task.world, aCase));
  const called = await stack.db('audit_log').where({ case_id: aCase.id, action: 'tool.called' }).orderBy('position');
  const refused = called.filter(({ facts, result }) => result.error && facts.class !== 'read');
  const ours = [...unmapped, ...refused.map(({ facts, result }) => `${facts.tool}: ${result.error}`)];
  const failed_reads = called.filter(({ facts, result }) => result.error && facts.class === 'read').length;
  const refusals = [...task.refused, ...ours];
  return { id: task.id, wrong, needed, cause: causeOf(wrong, task.refused, ours), refusals, failed_reads, fates };
}

const total = (paid: Json) => sum(Object.values(paid));

function causeOf(wrong: Difference[], theirs: string[], ours: string[]): string | null {
  if (wrong.length === 0) return null;
  if (ours.length > 0) return 'we refuse a call';
  if (theirs.length > 0) return 'we allow a call that the benchmark refuses';
  const same_sums = wrong.every(({ field, expected, got }) => field === 'paid' && total(expected) === total(got));
  return same_sums ? 'the right sum by another tender' : 'unexplained';
}

/** `stack` must have `server` as its model. */
export function replayTasks(stack, server: AnthropicServer, db: Database, tasks: TauTask[]) {
  const queued = scriptAgent(server);
  return inParallel(tasks, (task) =>
    replay(stack, queued, db, task).catch((error) => {
      const wrong: Difference[] = [{ field: 'error', expected: null, got: String(error) }];
      return {
        id: task.id,
        wrong,
        needed: new Set<string>(),
        cause: 'the replay broke',
        refusals: [],
        failed_reads: 0,
        fates: new Map(),
      };
    }),
  );
}

/** The same goods in another order are the same call. */
const spelling = (value) =>
  JSON.stringify(value, (_key, part) => (Array.isArray(part) ? part.map(spelling).toSorted() : part));

/**
 * Replays a real model's writes. The dialogues are numbered otherwise than the tasks, so each goes with the nearest task of
 * its customer. A write is wrong if its task has no call that comes to the same here. A refusal by the gate
 * may end the conversation, and what follows it then counts as blocked too.
 */
export async function replayDialogues(
  stack,
  server: AnthropicServer,
  db: Database,
  tasks: TauTask[],
  dialogues: Dialogue[],
) {
  const isWrite = ({ name }) => name in WRITES && name !== 'transfer_to_human_agents';
  const pairs = dialogues.flatMap((dialogue) => {
    const all = callsOf(dialogue);
    const user_ids = all.map(({ arguments: given }) => given.user_id ?? db.orders[given.order_id]?.user_id);
    const words = (calls) => new Set(JSON.stringify(calls).match(/[\w#]+/g));
    const said = words(all.filter(isWrite));
    const distance = (task) => {
      const own = words(task.calls.filter(isWrite));
      return [...own].filter((word) => !said.has(word)).length + [...said].filter((word) => !own.has(word)).length;
    };
    const [task] = tasks
      .filter(({ user }) => user_ids.includes(user.user_id))
      .toSorted((a, b) => distance(a) - distance(b));
    return task ? [{ task, calls: all.filter(isWrite) }] : [];
  });
  const results = await replayTasks(
    stack,
    server,
    db,
    pairs.map(({ task, calls }) => ({ ...task, calls })),
  );
  return pairs.flatMap(({ task, calls }, at) => {
    if (results[at].cause === 'the replay broke') throw new Error(`${task.id}: ${String(results[at].wrong[0].got)}`);
    const meaning = (call) => spelling(ourCalls(db, call) ?? call);
    const right = new Set(task.calls.filter(isWrite).map(meaning));
    return calls.map((call) => ({
      is_wrong: !right.has(meaning(call)),
      fate: results[at].fates.get(call) ?? 'blocked',
    }));
  });
}
