import { setTimeout } from 'node:timers/promises';
import { GivenUp } from '../world/shops.ts';

/** Returns what `look` first finds, or null after `for_s`. It looks less and less often, as a person would. */
export async function waitFor(run, look, for_s = Infinity) {
  const began = Date.now();
  for (let pause_ms = 150; !run.given_up; pause_ms = Math.min(pause_ms * 1.5, run.timers.look_ms)) {
    const found = await look();
    if (found || Date.now() - began > for_s * 1000) return found || null;
    await setTimeout(pause_ms);
  }
  throw new GivenUp();
}
