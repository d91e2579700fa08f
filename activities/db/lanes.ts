import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate } from 'node:timers/promises';
import { Semaphore, withTimeout } from 'async-mutex';
import type { Knex } from 'knex';
import { LRUCache } from 'lru-cache';
import type { WorkLane } from '../../policy/lanes.ts';
import { PreparingConnection, type Timeouts } from './connection.ts';
import { RANKS, RightOfWay } from './right-of-way.ts';

// A tenant has a few of a process's connections for each sort of work. Its flood, or its locked row, then fills only
// its own lane, and leaves both the pool and the event loop to the others.

export type Lane = WorkLane | 'request' | 'visitor' | 'webhook' | 'inbound';

const LANES: Record<Lane, Timeouts & { connections: number; waits_ms?: number }> = {
  request: { connections: 5, lock: '2s', statement: '30s', waits_ms: 10_000 },
  visitor: { connections: 3, lock: '2s', statement: '30s', waits_ms: 10_000 },
  webhook: { connections: 3, lock: '20s', statement: '30s', waits_ms: 120_000 },
  // Twilio does not send a refused message again, so it must not queue behind receipts for a locked case.
  inbound: { connections: 3, lock: '20s', statement: '30s', waits_ms: 120_000 },
  counter: { connections: 6, lock: '5s', statement: '20s' },
  live: { connections: 3, lock: '10s', statement: '20s' },
  batch: { connections: 2, lock: '20s', statement: '10min' },
};
/** Commands and background jobs. */
const OUTSIDE_A_LANE: Timeouts = { lock: '20s', statement: '10min' };

class LaneFull extends Error {}

/** Nothing was changed, and the same may well work in a moment. */
export const isBusy = (error: Error & { code?: string }): boolean =>
  error instanceof LaneFull || ['55P03', '57014', '40P01'].includes(error.code ?? '');

const current = new AsyncLocalStorage<{ tenant_id: string | null; lane: Lane }>();

/** Work that is for no tenant yet, or for all, has only the lane's timeouts. */
export const inLane = <Result>(tenant_id: string | null, lane: Lane, work: () => Result): Result =>
  current.run({ tenant_id, lane }, work);

interface Pool {
  acquireConnection(): Promise<PreparingConnection>;
  releaseConnection(connection: PreparingConnection): Promise<void>;
}

const right_of_way = new RightOfWay();
/** A lane counts as flooded for so long after it last had a queue. */
const FLOODED_FOR_MS = 500;

/** One tenant's share of one pool. Returns a function that waits for a turn, and gives the one that ends it. */
function openLane(tenant_id: string, lane: Lane): () => Promise<() => void> {
  const { connections, waits_ms } = LANES[lane];
  const semaphore = new Semaphore(connections);
  const turns = waits_ms ? withTimeout(semaphore, waits_ms, new LaneFull()) : semaphore;
  let flooded_until = 0;
  const rank = () => (Date.now() < flooded_until ? RANKS.flood : lane === 'batch' ? RANKS.batch : RANKS.live);

  return async () => {
    const queued = semaphore.isLocked();
    const [, release] = await turns.acquire();
    if (queued) flooded_until = Date.now() + FLOODED_FOR_MS;
    await right_of_way.giveWay(tenant_id, rank());
    right_of_way.note(tenant_id, rank());
    return () => {
      right_of_way.note(tenant_id, rank());
      release();
    };
  };
}

/** Returns the function that waits for a turn in a tenant's lane. */
export function createLanes(): (tenant_id: string, lane: Lane) => Promise<() => void> {
  // Anyone can name a tenant that does not exist.
  const lanes = new LRUCache<string, ReturnType<typeof openLane>>({ max: 10_000 });
  return (tenant_id, lane) => {
    const takeTurn = lanes.get(`${tenant_id} ${lane}`) ?? openLane(tenant_id, lane);
    lanes.set(`${tenant_id} ${lane}`, takeTurn);
    return takeTurn();
  };
}

/** For a long computation outside any transaction, to await now and then. */
export async function giveWay(): Promise<void> {
  const { tenant_id } = current.getStore() ?? {};
  await setImmediate();
  if (tenant_id) await right_of_way.giveWay(tenant_id, RANKS.batch);
}

export function divideIntoLanes(db: Knex): void {
  const pool = db.client as Pool;
  const [acquire, release] = [pool.acquireConnection.bind(pool), pool.releaseConnection.bind(pool)];
  const enter = createLanes();
  const leaving = new WeakMap<PreparingConnection, () => void>();

  pool.acquireConnection = async () => {
    const work = current.getStore();
    const leave = work?.tenant_id ? await enter(work.tenant_id, work.lane) : () => {};
    const connection = await acquire().catch((error: unknown) => {
      leave();
      throw error;
    });
    leaving.set(connection, leave);

    connection.useTimeouts(work ? LANES[work.lane] : OUTSIDE_A_LANE);
    return connection;
  };

  pool.releaseConnection = (connection) => {
    leaving.get(connection)?.();
    return release(connection);
  };
}
