import { expect, test } from 'vitest';
import { chanceByVolume, chanceIfEven } from '../../../policy/issues/chance.ts';
import { analyse, nameOf } from '../../../policy/issues/clusters.ts';
import { issuesPolicy } from '../../../policy/issues/contracts.ts';
import { fitsTables } from '../../../policy/issues/fix-list.ts';

const policy = issuesPolicy.parse({});

function seeded(seed) {
  let state = seed * 7919 + 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** A store whose pickers, hours and products are far from equally busy. `risk` is each order's chance of an issue. */
function dayOf(seed, risk, { orders = 600, day = '2026-03-10' } = {}) {
  const random = seeded(seed);
  const skewed = (prefix, count) => `${prefix}${Math.floor(random() ** 2 * count)}`;
  const [observations, volumes] = [[], new Map()];
  for (let number = 0; number < orders; number++) {
    const sku = [...new Set([1, 2, 3].map(() => skewed('SKU-', 60)))];
    const keys = { picker: [skewed('P', 12)], station: [skewed('S', 4)], hour: [skewed('', 14)], sku };
    for (const [dimension, values] of Object.entries(keys)) {
      for (const key of values) {
        const before = volumes.get(dimension + key)?.orders ?? 0;
        volumes.set(dimension + key, { dimension, key, day, orders: before + 1 });
      }
    }
    const named = [sku[Math.floor(random() * sku.length)]];
    if (random() >= risk({ ...keys, sku: named })) continue;
    const issue = { order_id: `${day} ${number}`, day, type: 'MISSING_ITEM', stage: 'PICK' };
    observations.push({ ...issue, keys: { ...keys, sku: named, stage: ['PICK'], lot: [], supplier: [] } });
  }
  return { observations, volumes: [...volumes.values()] };
}
const clustersIn = ({ observations, volumes }) => analyse(observations, volumes, policy).clusters;
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed + 1);

test('the tests give the textbook values', () => {
  expect(chanceByVolume(4, [{ total: 8, affected: 4, inside: 4 }])).toBeCloseTo(1 / 70, 12);
  expect(chanceByVolume(3, [{ total: 8, affected: 4, inside: 4 }])).toBeCloseTo(17 / 70, 12);
  const coin = { total: 2, affected: 1, inside: 1 };
  expect(chanceByVolume(2, [coin, coin])).toBeCloseTo(1 / 4, 12);
  expect(chanceIfEven(8, 10, 2)).toBeCloseTo(56 / 1024, 12);
});

test('noise yields no cluster, on all but as few days as the policy allows', () => {
  const alarms = seeds(300).filter((seed) => clustersIn(dayOf(seed, () => 0.08)).length > 0);
  expect(alarms.length).toBeLessThanOrEqual(300 * policy.cluster_significance);
});

test.each([
  ['picker', 'P3'],
  ['station', 'S3'],
  ['hour', '2'],
  ['sku', 'SKU-1'],
])('a cluster planted on %s %s comes first', (dimension, key) => {
  for (const seed of seeds(10)) {
    const day = dayOf(seed, (keys) => (keys[dimension].includes(key) ? 0.6 : 0.04));
    expect(clustersIn(day)[0]).toMatchObject({ dimension, key });
  }
});

test('a bad day is not blamed on whoever worked it', () => {
  const [calm, storm] = [dayOf(1, () => 0.02), dayOf(2, () => 0.4, { day: '2026-03-11' })];
  for (const { keys } of storm.observations) keys.picker = keys.picker.map((key) => `relief ${key}`);
  for (const volume of storm.volumes) if (volume.dimension === 'picker') volume.key = `relief ${volume.key}`;
  expect(
    clustersIn({
      observations: [...calm.observations, ...storm.observations],
      volumes: [...calm.volumes, ...storm.volumes],
    }),
  ).toEqual([]);
});

const issueOf = (order_id, picker) => ({
  order_id,
  day: '2026-03-10',
  type: 'DAMAGED',
  stage: 'PACK',
  keys: { picker: [picker], station: [], sku: [], hour: [], stage: ['PACK'], lot: [], supplier: [] },
});
const volumeOf = (key, orders) => ({ dimension: 'picker', day: '2026-03-10', key, orders });

test('one order is never a cause, however rare its picker or many its issues', () => {
  const observations = seeds(6).map(() => issueOf('only', 'P1'));
  const { tables, clusters } = analyse(observations, [volumeOf('P1', 1), volumeOf('P2', 5000)], policy);
  expect(tables.picker).toMatchObject([
    { key: 'P1', issues: 6, affected_orders: 1, rate: 1 },
    { key: 'P2', rate: 0 },
  ]);
  expect(clusters).toEqual([]);
});

test('where only orders with issues are known, there are no rates, and counts are held against an even spread', () => {
  const observations = seeds(14).map((number) => issueOf(`order ${number}`, number <= 9 ? 'P7' : `P${number}`));
  const volumes = [volumeOf('P7', 9), ...[10, 11, 12, 13, 14].map((number) => volumeOf(`P${number}`, 1))];
  const clusters = clustersIn({ observations, volumes });
  expect(clusters.map(nameOf)).toEqual(['picker P7']);
  expect(clusters[0]).toMatchObject({ issues: 9, orders: null, rate: null });

  const said = {
    dimension: 'picker',
    key: 'P7',
    issues: 9,
    hypothesis: 'P7 had 9 issues.',
    action: 'Check the scanner.',
  };
  expect(fitsTables(said, clusters)).toBe(true);
  for (const wrong of [
    { issues: 10 },
    { key: 'P10', issues: 1 },
    { hypothesis: 'P7 had 7 issues.' },
    { action: 'Check all twelve.' },
  ]) {
    expect(fitsTables({ ...said, ...wrong }, clusters)).toBe(false);
  }
});
