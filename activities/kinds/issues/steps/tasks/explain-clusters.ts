import { z } from 'zod';
import { analyse, type Analysis } from '../../../../../policy/issues/clusters.ts';
import { dimension, issuesPolicy } from '../../../../../policy/issues/contracts.ts';
import { fitsTables, usualExplanation } from '../../../../../policy/issues/fix-list.ts';
import type { ModelTask } from '../../../../model/task.ts';

const sentence = z
  .string()
  .min(1)
  .max(300)
  .regex(/^\P{Cc}*$/u);

const Explanations = z.object({
  clusters: z.array(
    z.object({
      dimension,
      key: z.string(),
      issues: z.int().describe("The cluster's count of issues, copied"),
      hypothesis: sentence.describe('The likeliest cause, as a possibility to check'),
      action: sentence.describe('What the manager can do about it tomorrow'),
    }),
  ),
});

const ROWS_PER_TABLE = 15;

export const explainClusters: ModelTask<Analysis, z.infer<typeof Explanations>> = {
  name: 'explain_clusters',
  tier: 'standard',
  system: `You write the daily fix list for the manager of a store that picks, packs and delivers orders.

You get cross-tabs of the day's complaints, and the clusters in them that a statistical test found to be more than \
chance. Name each of those clusters, and no other cell however bad it looks: a single occurrence is never a cause.
For each, give one hypothesis and one action, each a short sentence in English. Use the mix of types and stages, and \
the other tables. Where clusters overlap, say that one may explain the other. Look for causes in tools, layout, stock \
and staffing, and accuse nobody.
The counts are printed beside your words, so put no numbers in your sentences, in figures or in words.`,
  content: ({ tables, clusters }) => [
    {
      type: 'data',
      name: 'tables',
      text: JSON.stringify(
        Object.entries(tables).map(([by, cells]) => ({ by, cells: cells.slice(0, ROWS_PER_TABLE) })),
      ),
    },
    { type: 'data', name: 'clusters', text: JSON.stringify(clusters) },
    { type: 'instruction', text: 'Explain each cluster.' },
  ],
  output: Explanations,
  max_output_tokens: 1200,
  timeout_s: 45,
  sample: () => {
    const day = '2026-01-05';
    const keys = { picker: ['P1'], station: [], hour: [], sku: [], stage: [], lot: [], supplier: [] };
    const issues = Array.from({ length: 9 }, (_, at) => ({
      order_id: `order-${at}`,
      day,
      type: 'MISSING_ITEM' as const,
      stage: 'PICK' as const,
      keys,
    }));
    const volumes = ['P1', 'P2', 'P3'].map((key) => ({ dimension: 'picker' as const, key, day, orders: 40 }));
    return analyse(issues, volumes, issuesPolicy.parse({}));
  },
  check: (output, { clusters }) => output.clusters.every((explanation) => fitsTables(explanation, clusters)),
  offline: ({ clusters }) => ({ clusters: clusters.map(usualExplanation) }),
};
