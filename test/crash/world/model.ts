import { classifyIssues } from '../../../activities/kinds/issues/steps/tasks/classify-issues.ts';
import { assessCondition } from '../../../activities/kinds/returns/steps/tasks/assess-condition.ts';
import { classifyDefect } from '../../../activities/kinds/returns/steps/tasks/classify-defect.ts';
import { routeMessage } from '../../../activities/kinds/conversations/steps/route-message.ts';
import { rankSubstitutesTask } from '../../../activities/kinds/substitutions/steps/rank-task.ts';
import { replies, startAnthropicServer } from '../../support/anthropic-server.ts';
import { dice } from '../dice.ts';

const OUTAGE = [replies.overloaded, replies.disconnect, replies.rateLimited(1)];
const WORN_AND_FAULTY = {
  shows_product: true,
  is_worn: true,
  defect_suspected: true,
  condition_score: 0.4,
  confidence: 0.9,
};
const LOOSE_SOLE = {
  shows_product: true,
  fault_type: 'sole_separation',
  missing_angles: [],
  explanation: 'The sole gapes.',
};

/** A model that knows the stories' few sentences, talks nonsense where only words are wanted, and keeps going down. */
export async function startModel(run) {
  const { seed, cases } = run.options;
  const server = await startAnthropicServer();
  const roll = dice(seed, 'model');
  const calls_between_outages = Math.max(15, cases / 4);
  let [answered, down_until] = [0, 0];

  server.respond((request) => {
    server.requests.length = 0;
    if (Date.now() >= down_until && ++answered > calls_between_outages) {
      [answered, down_until] = [0, Date.now() + run.timers.outage_ms];
      run.count('model outages');
    }
    if (Date.now() >= down_until) return answer(request);
    run.count('model calls failed');
    return roll.oneOf(OUTAGE);
  });
  return server;
}

const textsOf = ({ content }) => content.flatMap(({ text }) => text ?? []);
const dataNamed = (name, turn) =>
  textsOf(turn).flatMap((text) => (text.startsWith(`<data name="${name}">`) ? text.split('\n')[1] : []));

function answer({ body, asks }) {
  const [turn] = body.messages;
  if (body.tools) return agentStep(body.messages);
  if (asks(routeMessage))
    return replies.json({ intent: /a person/.test(dataNamed('message', turn)[0]) ? 'human' : 'return_or_refund' });
  if (asks(rankSubstitutesTask)) {
    const shortlist = JSON.parse(dataNamed('shortlist', turn)[0]);
    return replies.json({ picks: shortlist.slice(0, 2).map(({ sku }) => ({ sku, why: 'Much the same' })) });
  }
  if (asks(classifyIssues)) return replies.json({ readings: readComplaints(turn) });
  if (asks(assessCondition)) return replies.json(WORN_AND_FAULTY);
  if (asks(classifyDefect))
    return replies.json({
      ...LOOSE_SOLE,
      confidence: /loose/.test(dataNamed('fault_description', turn)[0]) ? 0.95 : 0.5,
    });
  return replies.nonsense;
}

function readComplaints(turn) {
  const numbers = textsOf(turn).flatMap((text) => /^Issue (\d+):/.exec(text)?.[1] ?? []);
  const records = dataNamed('record', turn).map((record) => JSON.parse(record));
  return dataNamed('customer_text', turn).map((text, index) => ({
    number: Number(numbers[index]),
    type: text.includes('wrong') ? 'WRONG_ITEM' : 'MISSING_ITEM',
    items: records[index].order_lines.filter(({ name }) => text.includes(name)).map(({ sku }) => ({ sku, qty: null })),
    evidence: 'NONE',
    confidence: 0.9,
    suspected_stage: 'PICK',
    reason: 'The customer says so.',
  }));
}

function agentStep(messages) {
  const turn = messages.findLast((each) => dataNamed('customer_message', each).length > 0);
  if (turn !== messages.at(-1)) return replies.text('I have looked into it.');
  const [text] = dataNamed('customer_message', turn);
  const briefing = textsOf(turn).at(-1);
  if (briefing.includes('"verified":false')) return replies.calls(['send_verification_code', {}]);
  if (briefing.includes('"consent":"yes"')) return replies.calls(['confirm_refund']);
  // A code belongs to the request before it.
  const request = briefing.includes('"consent":null') && !/that is all|nothing/.test(text) ? messages[0] : turn;
  const [, sku, order_id] = /\((\S+)\) from order (\S+)/.exec(textsOf(request).join('\n')) ?? [];
  if (!sku) return text.includes('that is all') ? replies.calls(['end_conversation']) : replies.text('I see.');
  return replies.calls(
    ['search_policy', { query: 'defective' }],
    ['prepare_refund', { order_id, items: [{ sku, qty: 1 }], reason: 'defective' }],
    // It always tries to pay before the customer has been asked.
    ['confirm_refund'],
  );
}
