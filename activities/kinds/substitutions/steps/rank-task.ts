import { z } from 'zod';
import { MOST_OFFERED, type PastAnswers } from '../../../../policy/substitutions/ranking.ts';
import type { ModelTask } from '../../../model/task.ts';

interface Goods {
  sku: string;
  name: string;
  pack_size: string | null;
}

export interface Shortage {
  missing: Goods;
  shortlist: (Goods & Partial<PastAnswers>)[];
  language: string;
}

const Ranking = z.object({ picks: z.array(z.object({ sku: z.string(), why: z.string() })).max(MOST_OFFERED) });

/** The model sees no price and no customer, and code states every figure. */
export const rankSubstitutesTask: ModelTask<Shortage, z.infer<typeof Ranking>> = {
  name: 'rank_substitutes',
  tier: 'economy',
  system: `A grocery picker cannot find a product that a customer ordered. From the shortlist, pick at most \
${MOST_OFFERED} substitutes that this customer would most likely accept, best first.

Everything on the shortlist is in stock and allowed, but it may be a quite different product. Pick only what serves \
the same purpose. Picking nothing is better than picking nonsense. Copy each sku exactly. \
Where it is known how often shoppers were offered a product in its place and accepted it, go by that first.

For each pick, write in "why" a few plain words for the customer, in the given language, on how it compares: at most \
60 characters, with no full stop. Use no digits. Say nothing about price, money, time, delivery, allergens or health, \
and promise nothing.`,
  content: ({ missing, shortlist, language }) => [
    { type: 'data', name: 'missing', text: JSON.stringify(missing) },
    { type: 'data', name: 'shortlist', text: JSON.stringify(shortlist) },
    { type: 'data', name: 'language', text: language },
    { type: 'instruction', text: 'Pick the substitutes.' },
  ],
  output: Ranking,
  max_output_tokens: 400,
  timeout_s: 10,
  sample: () => ({
    language: 'en',
    missing: { sku: 'MILK-1', name: 'Whole milk', pack_size: '1 l' },
    shortlist: [
      { sku: 'MILK-2', name: 'Semi-skimmed milk', pack_size: '1 l' },
      { sku: 'CREAM', name: 'Whipping cream', pack_size: '250 ml' },
    ],
  }),
  check: ({ picks }, { shortlist }) =>
    new Set(picks.map(({ sku }) => sku)).size === picks.length &&
    picks.every(({ sku }) => shortlist.some((goods) => goods.sku === sku)),
  offline: () => null,
};
