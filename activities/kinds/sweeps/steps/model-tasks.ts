import { z } from 'zod';
import { text } from '../../../../policy/contracts/common.ts';
import type { CategoryCounts, SweepCounts, SweepEntry } from '../../../../policy/sweeps/contracts.ts';
import { statesFigures } from '../../../../policy/sweeps/figures.ts';
import type { ModelTask } from '../../../model/task.ts';

export interface LineToExplain extends Pick<
  SweepEntry,
  'line' | 'name' | 'category' | 'days_to_expiry' | 'qty_on_hand' | 'cover_days' | 'proposed_action'
> {
  price: string;
}

const lineNotes = z.object({
  notes: z.array(z.object({ line: z.int(), reason: text(300).nullable(), oddity: text(300).nullable() })),
});

const YEAR = 365;

export const explainLines: ModelTask<LineToExplain[], z.infer<typeof lineNotes>> = {
  name: 'explain_lines',
  tier: 'economy',
  system: `You annotate a page of a store's expiry sweep for its manager. Each line is one batch, and its action is \
already decided. cover_days is how long the stock would last at its present sales.

For each line whose action is not MONITOR, give a reason: at most twelve words on why this suits these goods. \
Note an oddity, in at most fifteen words, only where a line looks wrong: a date, price or quantity that is implausible \
for such goods, or goods in the wrong category. Leave out a MONITOR line unless it has an oddity.
Write no figure, in digits or in words: the exact ones are shown beside your note, and a note with one is discarded. \
Never suggest another action.`,
  content: (lines) => [
    { type: 'data', name: 'lines', text: lines.map((line) => JSON.stringify(line)).join('\n') },
    { type: 'instruction', text: 'Annotate these lines.' },
  ],
  output: lineNotes,
  max_output_tokens: 2500,
  timeout_s: 60,
  sample: () => [
    {
      line: 2,
      name: 'Paneer 200 g',
      category: 'dairy',
      days_to_expiry: 1,
      qty_on_hand: 20,
      cover_days: 5,
      proposed_action: 'MARKDOWN',
      price: '90.00',
    },
  ],
  check: ({ notes }, lines) => notes.every((note) => lines.some(({ line }) => line === note.line)),
  offline: (lines) => ({
    notes: lines.map(({ line, days_to_expiry, cover_days, proposed_action }) => {
      const [left, cover] = [days_to_expiry ?? 0, cover_days ?? 0];
      const unsold = proposed_action === 'MARKDOWN' && cover > left + 1;
      const oddity =
        left < -YEAR || left > 10 * YEAR
          ? 'The date is so far off that its year may be mistyped.'
          : cover > YEAR
            ? 'The stock would last over a year, so the quantity or the sales may be wrong.'
            : null;
      return { line, reason: unsold ? 'At its present pace it will not sell out in time.' : null, oddity };
    }),
  }),
};

export interface PlanFacts {
  counts: SweepCounts;
  currency: string;
  /** Those that code found to point to over-ordering. */
  categories: CategoryCounts[];
}

const planWords = z.object({
  summary: text(500).min(1),
  over_ordering: z.array(z.object({ category: z.string(), advice: text(300).min(1) })),
});
export type PlanWords = z.infer<typeof planWords>;

export function plainPlan({ counts, categories }: PlanFacts): PlanWords {
  const steps = [
    counts.pulls > 0 && 'Pull first, so that nothing past its date is sold.',
    counts.markdowns > 0 && 'Label the markdowns on the same walk.',
    counts.flagged > 0 && 'Check the flagged lines by hand.',
  ];
  return {
    summary: steps.filter(Boolean).join(' ') || 'Nothing needs doing.',
    over_ordering: categories.map(({ category }) => ({ category, advice: 'Order less of it, or more often.' })),
  };
}

export const writePlan: ModelTask<PlanFacts, PlanWords> = {
  name: 'write_sweep_plan',
  tier: 'standard',
  system: `You write the covering words of a store's nightly expiry plan, for the manager who must approve it. \
The counts are exact, and amounts are in minor units of the currency.

In the summary, say in at most three short sentences what matters most tonight and what to do first. \
The categories given are those whose stock keeps turning urgent. For each of them, and no other, give a sentence of \
advice on ordering, with the category spelled exactly as given. Draw only on the counts, and invent no cause.
Write no figure, in digits or in words: the exact ones are printed beside your text, and text with one is refused.`,
  content: (facts) => [
    { type: 'data', name: 'counts', text: JSON.stringify(facts) },
    { type: 'instruction', text: 'Write the plan.' },
  ],
  output: planWords,
  max_output_tokens: 900,
  timeout_s: 45,
  sample: () => ({
    currency: 'EUR',
    categories: [],
    counts: {
      lines: 40,
      markdowns: 6,
      pulls: 2,
      monitored: 32,
      flagged: 0,
      already_applied: 0,
      value_at_stake_minor: 21_000,
      markdown_cost_minor: 6400,
      pull_value_minor: 3000,
    },
  }),
  check({ summary, over_ordering }, { categories }) {
    const names = categories.map(({ category }) => category);
    return (
      over_ordering.length === names.length &&
      names.every((name) => over_ordering.some(({ category }) => category === name)) &&
      ![summary, ...over_ordering.map(({ advice }) => advice)].some((words) => statesFigures(words, names))
    );
  },
  offline: plainPlan,
};
