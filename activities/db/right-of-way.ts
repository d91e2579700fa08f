import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';

// One event loop serves every tenant, so a bound on connections is not enough: whoever floods it must also step aside.

/** A flood is a lane with a queue. It gives way to another tenant's batch, and both to another tenant's live work. */
export const RANKS = { flood: 0, batch: 1, live: 2 } as const;
export type Rank = (typeof RANKS)[keyof typeof RANKS];

/** A case's next step comes back from Temporal within this. */
const STILL_ACTIVE_MS = 250;
/** So that nobody starves. */
const LONGEST_WAIT_MS = 300;
const BUSY_FROM = 0.4;

let [sampled_at, sample, utilisation] = [0, performance.eventLoopUtilization(), 0];

function loopIsBusy(): boolean {
  if (performance.now() - sampled_at > 200) {
    utilisation = performance.eventLoopUtilization(sample).utilization;
    [sampled_at, sample] = [performance.now(), performance.eventLoopUtilization()];
  }
  return utilisation > BUSY_FROM;
}

export class RightOfWay {
  /** By rank, the tenants that have been at work, and until when that counts. */
  private readonly active = Object.values(RANKS).map(() => new Map<string, number>());
  private readonly isBusy: () => boolean;

  constructor(isBusy = loopIsBusy) {
    this.isBusy = isBusy;
  }

  note(tenant_id: string, rank: Rank): void {
    this.active[rank]?.set(tenant_id, performance.now() + STILL_ACTIVE_MS);
  }

  mustGiveWay(tenant_id: string, rank: Rank): boolean {
    for (const tenants of this.active.slice(rank + 1)) {
      for (const [other, until] of tenants) {
        if (until < performance.now()) tenants.delete(other);
        else if (other !== tenant_id) return this.isBusy();
      }
    }
    return false;
  }

  async giveWay(tenant_id: string, rank: Rank): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    while (this.mustGiveWay(tenant_id, rank) && performance.now() < deadline) await setTimeout(15);
  }
}
