import { setTimeout } from 'node:timers/promises';
import { buttonsOf } from '../../support/slack-rules.ts';
import { slackUser } from '../../support/slack-user.ts';
import { dice } from '../dice.ts';
import { untilAnswered } from '../world/network.ts';
import { STAFF } from '../world/shops.ts';

const HABITS = { clicks: 45, approves: 20, quarrels: 15, lowers: 5, rejects: 10, ignores: 5 };

export const habitFor = (run, approval) => dice(run.options.seed, 'habit', approval.id).weighted(HABITS);

/** The card that Slack shows for an approval, as it stood when first seen: a stale card keeps its buttons. */
export function cardOf({ slack }, approval_id) {
  // An escalation names the approval too, on its Review button.
  const approves = ({ value, text }) => value === approval_id && text.text.startsWith('Approve');
  const card = slack.messages.slice(-500).findLast((message) => message.blocks && buttonsOf(message).some(approves));
  return card && { ...card };
}

/** Two supervisors decide, in Slack or through the API, sometimes twice and sometimes against each other. */
export async function decide(run, shop, approval) {
  const { id: approval_id, amount_minor, owed, subject } = approval;
  const roll = dice(run.options.seed, 'decision', approval_id);

  // Written down before it is sent, since it may take effect without our ever hearing so.
  function note(by, body) {
    const decision = { approval_id, by, amount_minor, ...body, acknowledged: false };
    run.diary.decisions.push(decision);
    return decision;
  }
  async function byApi(by, body) {
    const decision = note(by, body);
    decision.acknowledged = (await shop.post(by, `/v1/approvals/${approval_id}/decision`, body, [409])) !== null;
  }
  async function bySlack(by, clicks) {
    let card = cardOf(run, approval_id);
    for (let looks = 0; !card && looks < 4; looks++) card = await setTimeout(500).then(() => cardOf(run, approval_id));
    if (!card) return byApi(by, { decision: 'approve' });
    note(by, { decision: 'approve' });
    const user = slackUser(run.slack, shop, STAFF[by].slack_user_id);
    const click = async (number) => {
      await setTimeout(number === 0 ? 0 : roll.between(0, 2000));
      run.count(number === 0 ? 'clicks' : 'clicks repeated');
      const answer = await untilAnswered(run, () => user.press(card, 'Approve'));
      if (answer?.status === 200) run.diary.clicked.add(approval_id);
      run.progressed();
    };
    const [first] = Array.from({ length: clicks }, (_, number) => run.track(click(number)));
    await first;
  }

  // An outage cut the stock lookup short. Naming a store vouches for a pair on its shelf, which nobody here can see.
  if (subject === 'stock_source') return byApi('bram', { decision: 'reject' });

  const habit = habitFor(run, approval);
  if (habit === 'clicks') return bySlack('anna', roll.between(1, 3));
  if (habit === 'rejects') return byApi('bram', { decision: 'reject' });
  if (habit === 'quarrels') {
    const objection = setTimeout(roll.between(0, 40)).then(() => byApi('bram', { decision: 'reject' }));
    return Promise.all([bySlack('anna', 2), objection]);
  }
  const lowering = habit === 'lowers' && subject === 'remedy' && !owed && amount_minor > 1;
  return byApi('anna', { decision: 'approve', ...(lowering && { amount_minor: Math.floor(amount_minor / 2) }) });
}
