import type { RuleName, RuleResult } from './tools.ts';

type Describe<Name extends RuleName> = (result: RuleResult<Name>, money: (minor: number) => string) => string;

const VERDICTS = { ALLOW: 'allows the swap', ABSORB: 'has the store pay the difference', REJECT: 'rejects the swap' };

/** Each rule's name and answer as a case's timeline tells them. */
export const RULE_WORDS: { [Name in RuleName]: { title: string; answer: Describe<Name> } } = {
  goodwill_band: {
    title: 'The goodwill rule',
    answer: ({ band, amount_minor }, money) => `gives ${money(amount_minor)}, in the band ${band}`,
  },
  swap_price_gate: { title: 'The price rule', answer: (verdict) => VERDICTS[verdict] },
  markdown_ladder: {
    title: 'The markdown ladder',
    answer: ({ band, markdown_pct }) => `gives ${markdown_pct}% off, in the band ${band}`,
  },
  return_terms: {
    title: 'The return terms',
    answer: ({ fee_minor, bonus_minor, keep_item, review }, money) =>
      `give a fee of ${money(fee_minor)} and a bonus of ${money(bonus_minor)}${keep_item ? ', and let the customer keep the goods' : ''}${review ? ', after a closer look' : ''}`,
  },
  refund_cap: {
    title: 'The refund cap',
    answer: ({ amount_minor, review }, money) =>
      `allows ${money(amount_minor)}${review ? ', after a closer look' : ''}`,
  },
};
