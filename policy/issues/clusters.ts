import { sum } from '../money.ts';
import { chanceByVolume, chanceIfEven } from './chance.ts';
import type { Cell, Cluster, Dimension, IssuesPolicy, IssueType, SuspectedStage } from './contracts.ts';

/** One issue, with the cells that it falls in. An order without events has no picker or station. */
export interface Observation {
  order_id: string;
  /** The local date on which the order was placed. */
  day: string;
  type: IssueType;
  stage: SuspectedStage;
  keys: Record<Dimension, string[]>;
}

/** How many of a day's orders fall in a cell, with or without an issue. */
export interface Volume {
  dimension: Dimension;
  day: string;
  key: string;
  orders: number;
}

export interface Analysis {
  cells_tested: number;
  tables: Record<Dimension, Cell[]>;
  /** The most orders beyond chance first. */
  clusters: Cluster[];
}

/** When nearly every order that we know of drew a complaint, we are being sent only those. */
const MOST_AFFECTED = 0.8;
const SAME_ORDERS = 0.8;
const MOST_CLUSTERS = 5;

interface Tested {
  dimension: Dimension;
  cell: Cell;
  order_ids: Set<string>;
  /** Null for a cell that cannot be tested. */
  test: { expected: number; chance(): number } | null;
}

function groupBy<Item>(items: Item[], keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) (groups.get(key) ?? groups.set(key, []).get(key))?.push(item);
  }
  return groups;
}

const tally = (values: string[]) =>
  Object.fromEntries([...groupBy(values, (value) => [value])].map(([value, all]) => [value, all.length]));
const ordersIn = (observations: Observation[]) => new Set(observations.map(({ order_id }) => order_id));
const ordersOf = (volumes: Volume[] = []) => sum(volumes.map(({ orders }) => orders));
const round = (value: number, digits: number) => Number(value.toFixed(digits));

function tabulate(dimension: Dimension, observations: Observation[], volumes: Volume[]): Tested[] {
  const byKey = groupBy(observations, ({ keys }) => keys[dimension]);
  const [volumesByKey, volumesByDay] = [groupBy(volumes, ({ key }) => [key]), groupBy(volumes, ({ day }) => [day])];
  // An order counts once in a cell, however many issues it has there.
  const days = new Map(
    [...groupBy(observations, ({ day }) => [day])].map(([day, ofDay]) => {
      const cells = [...groupBy(ofDay, ({ keys }) => keys[dimension]).values()];
      return [day, { total: ordersOf(volumesByDay.get(day)), affected: sum(cells.map((cell) => ordersIn(cell).size)) }];
    }),
  );
  const affected = sum([...days.values()].map((day) => day.affected));
  const known = affected < MOST_AFFECTED * ordersOf(volumes);

  function testOf(key: string, observed: number): Tested['test'] {
    if (known) {
      const strata = (volumesByKey.get(key) ?? []).flatMap(({ day, orders: inside }) => {
        const ofDay = days.get(day);
        return ofDay ? [{ ...ofDay, inside }] : [];
      });
      const expected = sum(strata.map((day) => (day.affected * day.inside) / day.total));
      return { expected, chance: () => chanceByVolume(observed, strata) };
    }
    // Nobody expects hours or stages to be even, so without volumes there is nothing to hold them against.
    if (dimension === 'hour' || dimension === 'stage') return null;
    return { expected: affected / byKey.size, chance: () => chanceIfEven(observed, affected, byKey.size) };
  }

  return [...new Set([...byKey.keys(), ...(known ? volumesByKey.keys() : [])])].map((key) => {
    const issues = byKey.get(key) ?? [];
    const order_ids = ordersIn(issues);
    const orders = known ? ordersOf(volumesByKey.get(key)) : null;
    const cell = {
      key,
      issues: issues.length,
      affected_orders: order_ids.size,
      orders,
      rate: orders ? round(order_ids.size / orders, 4) : null,
      by_type: tally(issues.map(({ type }) => type)),
      by_stage: tally(issues.map(({ stage }) => stage)),
    };
    return { dimension, cell, order_ids, test: testOf(key, order_ids.size) };
  });
}

/**
 * Cross-tabs the issues, and finds the cells that chance does not explain. With hundreds of cells some always look bad,
 * so each chance is multiplied by the number of cells that were large enough to be named (Bonferroni's correction).
 */
export function analyse(observations: Observation[], volumes: Volume[], policy: IssuesPolicy): Analysis {
  const tableOf = (dimension: Dimension) =>
    tabulate(
      dimension,
      observations,
      volumes.filter((volume) => volume.dimension === dimension),
    );
  const all = (['picker', 'station', 'sku', 'lot', 'supplier', 'hour', 'stage'] as const).flatMap(tableOf);
  const cells_tested = all.filter(
    ({ test, cell }) => test && (cell.orders ?? Infinity) >= policy.cluster_min_orders,
  ).length;

  const found = all
    .flatMap(({ test, ...tested }) => {
      const { affected_orders } = tested.cell;
      if (!test || affected_orders < policy.cluster_min_orders || affected_orders <= test.expected) return [];
      const p_value = test.chance() * cells_tested;
      return p_value <= policy.cluster_significance ? [{ ...tested, p_value, expected: test.expected }] : [];
    })
    .toSorted(
      (a, b) => b.cell.affected_orders - b.expected - (a.cell.affected_orders - a.expected) || a.p_value - b.p_value,
    )
    .slice(0, MOST_CLUSTERS);

  const clusters = found.map(({ dimension, cell, order_ids, p_value, expected }, rank) => {
    const higher = found
      .slice(0, rank)
      .find((other) => [...order_ids].filter((id) => other.order_ids.has(id)).length >= SAME_ORDERS * order_ids.size);
    return {
      ...cell,
      dimension,
      expected_orders: round(expected, 1),
      p_value: Number(p_value.toPrecision(2)),
      overlaps: higher ? nameOf({ ...higher, key: higher.cell.key }) : null,
    };
  });
  // A shop has thousands of SKUs, so the tables about goods leave out those without an issue.
  const table = (dimension: Dimension) =>
    all
      .filter(
        (tested) =>
          tested.dimension === dimension && (!['sku', 'lot', 'supplier'].includes(dimension) || tested.cell.issues > 0),
      )
      .map(({ cell }) => cell)
      .toSorted((a, b) => b.issues - a.issues || a.key.localeCompare(b.key));
  return {
    cells_tested,
    tables: {
      picker: table('picker'),
      station: table('station'),
      sku: table('sku'),
      lot: table('lot'),
      supplier: table('supplier'),
      hour: table('hour'),
      stage: table('stage'),
    },
    clusters,
  };
}

export const nameOf = ({ dimension, key }: Pick<Cluster, 'dimension' | 'key'>): string =>
  dimension === 'hour' ? `the hour from ${key}:00` : `${dimension === 'sku' ? 'SKU' : dimension} ${key}`;
