import { casesAtRest } from '../activities/core/cases/queries.ts';
import type { Db } from '../activities/db/database.ts';
import { inLane } from '../activities/db/lanes.ts';
import { Listener } from '../activities/db/listen.ts';
import { viewCase } from '../activities/services/cases/views.ts';
import type { Staff } from '../policy/contracts/staff.ts';
import type { Services } from './services.ts';

const POLL_MS = 15;
/** Only for deadlines, and for a notification that was lost. */
const POLL_WHILE_LISTENING_MS = 250;

interface Waiter {
  case_id: string;
  deadline_ms: number;
  resolve(at_rest: boolean): void;
}

/**
 * Lets requests wait for their cases to come to rest. One query serves all of them, so a waiting request holds no
 * connection, and it works whichever process runs the workflow. A notification from Postgres only says "look again".
 */
export class CaseWaiter {
  private readonly db: Db;
  private readonly waiters = new Set<Waiter>();
  private readonly listener: Listener;
  private polling = false;
  private lookAgain = () => {};
  private closed = false;

  constructor(db: Db) {
    this.db = db;
    this.listener = new Listener(db, 'case_at_rest', (id) => {
      if ([...this.waiters].some(({ case_id }) => case_id === id)) this.lookAgain();
    });
  }

  /** False if the time ran out first. */
  atRest(case_id: string, seconds: number): Promise<boolean> {
    return new Promise((resolve) => {
      this.waiters.add({ case_id, deadline_ms: Date.now() + seconds * 1000, resolve });
      if (this.polling) this.lookAgain();
      else void inLane(null, 'request', () => this.poll());
    });
  }

  /** Ends every wait as a timeout, so that a shutdown need not sit them out. */
  close(): void {
    this.closed = true;
    this.lookAgain();
    void this.listener.stop();
  }

  private async poll(): Promise<void> {
    this.polling = true;
    while (this.waiters.size > 0) {
      if (!this.closed) this.listener.start();
      const next_look = this.pause(this.listener.listening ? POLL_WHILE_LISTENING_MS : POLL_MS);
      // Only those who waited before the query began: its answer may predate a later one's event.
      const waiters = [...this.waiters];
      const resting = new Set(
        await casesAtRest(
          this.db,
          waiters.map(({ case_id }) => case_id),
        ).catch(() => []),
      );
      for (const waiter of waiters) {
        const at_rest = resting.has(waiter.case_id);
        if (!at_rest && !this.closed && Date.now() < waiter.deadline_ms) continue;
        this.waiters.delete(waiter);
        waiter.resolve(at_rest);
      }
      if (this.waiters.size > 0) await next_look;
    }
    this.polling = false;
  }

  private pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      this.lookAgain = resolve;
      setTimeout(resolve, ms);
    });
  }
}

export interface WaitingServices extends Services {
  waiter: CaseWaiter;
}

/** The case once it is waiting or closed, or as it stands after `wait` seconds. */
export async function awaitCase(
  services: WaitingServices,
  staff: Staff,
  case_id: string,
  wait?: number,
  { likely_at_rest = false } = {},
) {
  // What was asked is recorded by now, so the answer must not be refused for want of a turn in the tenant's lane.
  const read = () =>
    viewCase(services, staff, case_id).catch(() => inLane(null, 'request', () => viewCase(services, staff, case_id)));
  if (likely_at_rest) {
    const view = await read();
    if (view.status !== 'running') return { view, at_rest: true };
  }
  const deadline_ms = Date.now() + (wait ?? 0) * 1000;
  for (;;) {
    const at_rest = wait === undefined || (await services.waiter.atRest(case_id, (deadline_ms - Date.now()) / 1000));
    const view = await read();
    // Another event can set the case running again between the wait and the read.
    if (wait !== undefined && at_rest && view.status === 'running') continue;
    return { view, at_rest };
  }
}
