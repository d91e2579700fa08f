import { setTimeout } from 'node:timers/promises';
import { dice } from './dice.ts';

/** Of every ten kills. The first four take one of each. */
const ROTA = ['worker', 'api', 'postgres', 'temporal', 'worker', 'api', 'worker', 'postgres', 'api', 'worker'];
const CALLS = {
  worker: { refund: 6, message: 2, model: 1, slack: 1, mail: 2, shop: 2 },
  api: { request: 4, answer: 2, webhook: 3, click: 1, mailbox: 1 },
};
const HOLD_OUT_MS = 1500;

/**
 * Spreads the kills over the run. Each is set off by a call that is on the wire and unanswered, such as a refund that
 * the provider has just made, and a worker or an API is killed only by a call of its own.
 */
export async function killAlong(run, site, startMoreWork) {
  const { seed, kills, cases } = run.options;
  const plan = Array.from({ length: kills }, (_, number) => {
    const role = ROTA[number % ROTA.length];
    const roll = dice(seed, 'kill', number);
    const call = roll.weighted(CALLS[role] ?? { ...CALLS.worker, ...CALLS.api });
    return { role, call, at_case: (cases * (number + 0.5)) / (kills + 1) };
  });

  async function strike({ role, call }) {
    const began = Date.now();
    const peers = site.members.filter((member) => member.role === role);
    let landed = false;
    const onCall = ({ kind, party }) => {
      const victim = role in CALLS ? peers.find(({ name }) => name === party) : peers[0];
      if (landed || !victim?.running || (kind !== call && Date.now() - began < HOLD_OUT_MS)) return;
      landed = true;
      victim.kill();
      run.kills.push({ role, name: victim.name, during: kind, at: new Date().toISOString() });
    };
    run.calls.on('in flight', onCall);
    for (let waits = 1; !landed && !run.given_up; waits++) {
      await setTimeout(100);
      if (waits % 25 === 0) startMoreWork();
    }
    run.calls.off('in flight', onCall);
  }

  // Each role keeps its own pace, so outages overlap.
  await Promise.all(
    [...new Set(ROTA)].map(async (role) => {
      const isWhole = () => site.members.every((member) => member.role !== role || member.running);
      for (const kill of plan.filter((each) => each.role === role)) {
        while (!run.given_up && (run.diary.cases.size < kill.at_case || !isWhole())) await setTimeout(50);
        if (!run.given_up) await strike(kill);
      }
    }),
  );
}
