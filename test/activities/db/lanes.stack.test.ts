import { expect, test, vi } from 'vitest';
import { rowsOf } from '../../../activities/db/database.ts';
import { inLane } from '../../../activities/db/lanes.ts';
import { RANKS, RightOfWay } from '../../../activities/db/right-of-way.ts';
import { useDatabase } from '../../support/database.ts';
import { eventually } from '../../support/eventually.ts';

const { db } = await useDatabase();

const timeouts = async () =>
  rowsOf(
    db,
    `select current_setting('lock_timeout') as lock, current_setting('statement_timeout') as statement,
            current_setting('idle_in_transaction_session_timeout') as idle`,
  );

test('every query has its timeouts, whoever had the connection before', async () => {
  expect(await inLane('a', 'request', timeouts)).toEqual([{ lock: '2s', statement: '30s', idle: '2min' }]);
  expect(await timeouts()).toEqual([{ lock: '20s', statement: '10min', idle: '2min' }]);
  expect(await inLane('a', 'counter', timeouts)).toEqual([{ lock: '5s', statement: '20s', idle: '2min' }]);
});

test("a tenant's batches hold two connections at most, and keep none from its tills or from another tenant", async () => {
  const entered = [];
  const holds = Array.from({ length: 30 }, () =>
    inLane('a', 'batch', () => db.transaction(() => new Promise((resolve) => entered.push(resolve)))),
  );
  await eventually(() => entered.length === 2);
  expect(await inLane('b', 'batch', timeouts)).toHaveLength(1);
  expect(await inLane('a', 'counter', timeouts)).toHaveLength(1);
  expect(entered).toHaveLength(2);

  for (let done = 0; done < holds.length; done++) (await eventually(() => entered[done]))();
  await Promise.all(holds);
});

test('in a busy process a flood gives way to other tenants, and a batch to their live work', () => {
  let busy = true;
  const road = new RightOfWay(() => busy);
  const yielding = (tenant_id) => Object.keys(RANKS).filter((name) => road.mustGiveWay(tenant_id, RANKS[name]));
  vi.spyOn(performance, 'now').mockReturnValue(0);
  road.note('a', RANKS.batch);
  expect([yielding('a'), yielding('b')]).toEqual([[], ['flood']]);
  road.note('a', RANKS.live);
  expect([yielding('a'), yielding('b')]).toEqual([[], ['flood', 'batch']]);
  busy = false;
  expect(yielding('b')).toEqual([]);
  busy = true;
  vi.spyOn(performance, 'now').mockReturnValue(1000);
  expect(yielding('b')).toEqual([]);
});
