import { figuresIn } from '../messages/translation.ts';
import { capitalised } from '../words.ts';
import { nameOf } from './clusters.ts';
import type { Cluster, Dimension, Fix, IssueType } from './contracts.ts';

/** What a model says about one cluster. */
export interface Explanation extends Pick<Fix, 'dimension' | 'key' | 'hypothesis' | 'action'> {
  issues: number;
}

const FAULTS: Record<IssueType, string> = {
  MISSING_ITEM: 'missing items',
  DAMAGED: 'damage',
  WRONG_ITEM: 'wrong items',
  QUALITY: 'poor quality',
  SAFETY: 'harm',
  LATE: 'lateness',
  OTHER: 'other complaints',
};

const USUAL: Record<Exclude<Dimension, 'stage'>, Pick<Fix, 'hypothesis' | 'action'>> = {
  picker: {
    hypothesis: 'something in how these orders are picked, such as a faulty scanner or a gap in training',
    action: 'Walk a pick together, and check the scanner.',
  },
  station: {
    hypothesis: "the station's scale, materials or layout",
    action: "Check the station's scale and materials, and watch a few bags being packed.",
  },
  sku: {
    hypothesis: "the product's shelf place, its packaging or its latest delivery",
    action: 'Check its shelf, its neighbours and its dates, and inspect the latest delivery.',
  },
  lot: {
    hypothesis: 'how this lot was made, carried or stored',
    action: 'Inspect what is left of the lot, and consider a recall.',
  },
  supplier: {
    hypothesis: "this supplier's goods or packaging",
    action: 'Inspect their latest delivery, and take it up with them.',
  },
  hour: {
    hypothesis: 'too few people for the orders, or a change of shift',
    action: 'Compare the roster with the orders in that hour.',
  },
};

export function usualExplanation({ dimension, key, issues, by_type }: Cluster): Explanation {
  const [commonest = 'OTHER'] = Object.entries(by_type).toSorted(([, a], [, b]) => b - a)[0] ?? [];
  const { hypothesis, action } = USUAL[dimension === 'stage' ? 'station' : dimension];
  const fault = FAULTS[commonest as IssueType];
  return {
    dimension,
    key,
    issues,
    hypothesis: `The commonest complaint is ${fault}. The cause may be ${hypothesis}.`,
    action,
  };
}

const COUNT_WORDS =
  /\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozens?|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundreds?)\b/i;

/** True if it is about a cluster that the tables have, with that cluster's count and no figure of its own. */
export function fitsTables({ dimension, key, issues, hypothesis, action }: Explanation, clusters: Cluster[]): boolean {
  const cluster = clusters.find((each) => each.dimension === dimension && each.key === key);
  if (cluster?.issues !== issues) return false;
  const names = clusters.flatMap((each) => [
    nameOf(each),
    ...(each.dimension === 'hour' ? [`${each.key}:00`] : [each.key]),
  ]);
  const words = names.reduce((rest, name) => rest.replaceAll(name, ''), `${hypothesis} ${action}`);
  const counts = [
    issues,
    cluster.affected_orders,
    cluster.orders,
    ...Object.values(cluster.by_type),
    ...Object.values(cluster.by_stage),
  ];
  return !COUNT_WORDS.test(words) && figuresIn(words).every((figure) => counts.includes(Number(figure)));
}

/** Code ranks and counts. A cluster that the model passed over is listed all the same. */
export const rankFixes = (clusters: Cluster[], explanations: Explanation[], model: string): Fix[] =>
  clusters.map((cluster, index) => {
    const written = explanations.find(({ dimension, key }) => dimension === cluster.dimension && key === cluster.key);
    const { hypothesis, action } = written ?? usualExplanation(cluster);
    return { ...cluster, rank: index + 1, hypothesis, action, written_by: written ? model : 'rules' };
  });

export function describeFix(fix: Fix): string {
  const { rank, issues, affected_orders, orders, rate, expected_orders, overlaps } = fix;
  const share =
    rate === null
      ? `${affected_orders} orders, where an even spread gives ${expected_orders} (order volumes are not known)`
      : `${affected_orders} of ${orders} orders (${Math.round(rate * 100)}%), where chance gives ${expected_orders}`;
  const overlap = overlaps ? ` These are mostly the same orders as for ${overlaps}.` : '';
  const name = capitalised(nameOf(fix));
  return `${rank}. ${name}: ${issues} issues on ${share}.${overlap}\n   ${fix.hypothesis}\n   To do: ${fix.action}`;
}
