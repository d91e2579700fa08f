import { setTimeout } from 'node:timers/promises';
import { sum } from '../checker/rows.ts';
import { GivenUp } from '../world/shops.ts';
import { decide, habitFor } from './supervisors.ts';

const MOST_TURNS = 25;

/**
 * Stays with a case as its staff and its customer would, and returns it once it is closed, is left to someone who never
 * answers, or is as `until` wants it. `customer` takes the customer's turn, and returns whether it did anything.
 *
 * Nobody touches a case that is not at rest, and nobody sends `resume`: either could wake one that had been forgotten.
 */
export async function attend(run, shop, aCase, { customer = async (_now) => false, until = (_now) => false } = {}) {
  let [idle, turns] = [0, 0];
  run.seen_closed.delete(aCase.id);
  for (let now = aCase; ; now = await shop.call('integration', 'GET', `/v1/cases/${aCase.id}?wait=20`)) {
    if (run.given_up) throw new GivenUp();
    if (now.status === 'running') continue;
    if (now.status === 'closed') run.seen_closed.add(now.id);
    if (now.status === 'closed' || until(now)) {
      run.progressed();
      return now;
    }
    if (turns > MOST_TURNS) throw new Error(`${now.id} still waits for ${now.waiting_for}, whatever anyone does`);
    if ((await staffTurn(run, shop, now)) || (await customer(now))) [idle, turns] = [0, turns + 1];
    else if (now.waiting_for === 'approval' && isLeftUndecided(run, now)) return now;
    else await setTimeout(Math.min(300 * 1.6 ** idle++, run.timers.look_ms));
  }
}

const pendingOf = (aCase) => aCase.approvals.filter(({ status }) => status === 'pending');

const isLeftUndecided = (run, aCase) =>
  pendingOf(aCase).some(
    (approval) =>
      habitFor(run, approval) === 'ignores' &&
      (approval.owed || Date.parse(approval.deadline_at) > Date.now() + 60_000),
  );

/** Past its deadline it takes no decision, though it stays pending while the workers are down. */
const wasTriedTooLate = ({ diary }, { id, owed, deadline_at }) =>
  !owed && Date.parse(deadline_at) < Date.now() && diary.decisions.some(({ approval_id }) => approval_id === id);

const entriesOf = async (shop, { id, kind }) =>
  (await shop.call('anna', 'GET', kind === 'recall' ? `/v1/recalls/${id}/sales` : `/v1/cases/${id}/entries`)).items;

async function untoldIn(run, shop, aCase) {
  const { id, kind, order_id, messages } = aCase;
  if (kind === 'issue_batch') return (await shop.call('anna', 'GET', `/v1/issues?untold=true&case_id=${id}`)).items;
  if (kind !== 'recall')
    return [{ order_id: run.diary.chats.find(({ case_id }) => case_id === id)?.order_id ?? order_id }];
  const unheard = messages.filter(({ status }) => status !== 'sent' && status !== 'delivered');
  return (await entriesOf(shop, aCase)).filter((sale) => unheard.some(({ text }) => text.includes(sale.order_id)));
}

/** Returns whether there was anything to do. */
export async function staffTurn(run, shop, aCase) {
  const { diary } = run;
  const event_id = `staff-${aCase.timeline.length}-${aCase.messages.length}`;

  const approvals = pendingOf(aCase).filter(
    (approval) => habitFor(run, approval) !== 'ignores' && !wasTriedTooLate(run, approval),
  );
  if (approvals.length > 0) {
    await Promise.all(approvals.map((approval) => decide(run, shop, approval)));
    return true;
  }

  const due = aCase.remedies.flatMap(({ id: remedy_id, tenders }) =>
    tenders.flatMap(({ status, amount_minor }, part) =>
      status === 'awaiting_person' || status === 'failed' ? { remedy_id, part, amount_minor } : [],
    ),
  );
  if (due.length > 0) {
    const batch = aCase.kind === 'issue_batch' || aCase.kind === 'recall';
    const entries = batch ? await entriesOf(shop, aCase) : [];
    const entry_id = entries.find(({ remedy_id }) => remedy_id === due[0].remedy_id)?.entry_id;
    const handed = due.filter(({ remedy_id }) => !batch || remedy_id === due[0].remedy_id);
    // If more has fallen due meanwhile this is refused, and the next turn hands over only the rest.
    const unconfirmed = (cash) =>
      diary.cash.find(
        ({ remedy_id, part, confirmed }) => remedy_id === cash.remedy_id && part === cash.part && !confirmed,
      );
    diary.cash.push(...handed.filter((cash) => !unconfirmed(cash)));
    if (await shop.event('anna', aCase, event_id, 'paid_out', { entry_id, amount_minor: sum(handed) }))
      for (const cash of handed) unconfirmed(cash).confirmed = true;
    return true;
  }

  if (aCase.attention.includes('customer_untold')) {
    const untold = await untoldIn(run, shop, aCase);
    for (const { entry_id, order_id } of untold)
      if (await shop.event('anna', aCase, `${event_id}-${entry_id}`, 'told_in_person', { entry_id }))
        diary.told_in_person.push({ case_id: aCase.id, order_id });
    return untold.length > 0;
  }

  // One that only goes unanswered is tried again without anyone.
  if (aCase.unconfirmed_operations.some(({ status }) => status === 'refused'))
    return Boolean(await shop.event('anna', aCase, `${event_id}-shop`, 'shop', { action: 'retry' }));

  if (aCase.waiting_for === 'specialist') {
    const path = `/v1/conversations/${aCase.id}/actions`;
    for (const type of ['claim', 'close'])
      await shop.post('specialist', path, { event_id: `${event_id}-${type}`, type }, [409]);
    return true;
  }
  return false;
}

/** A customer who answers each question once, by text message or through the shop's app, or else never. */
export function answering(run, shop, order, roll, { silent }) {
  const answered = new Set();
  return async (aCase) => {
    const { question } = aCase;
    if (silent || !question || answered.has(question.expires_at)) return false;
    answered.add(question.expires_at);
    const [label, text] = [`${aCase.id} answer ${answered.size}`, String(roll.between(1, question.options.length))];
    if (order.phone && roll.chance(0.6)) await run.phones.text(shop, order.phone, text, label);
    else await shop.event('integration', aCase, label, 'reply', { text });
    return true;
  };
}
