import { z } from 'zod';
import { text } from '../../../../../policy/contracts/common.ts';
import { helpPassages, type Passage, passagesOf, rankPassages } from '../../../../../policy/conversations/passages.ts';
import { returnsPolicyText } from '../../../../../policy/versions/prose.ts';
import { readTool, ToolError } from '../tool.ts';

export interface PolicyFound {
  /** False if nothing fits the query; the policy's first passage is then given. */
  matched: boolean;
  passages: Passage[];
}

const on_failure = { reason: 'policy_unavailable' } as const;

export const searchPolicy = readTool({
  name: 'search_policy',
  description:
    'The best passages of the returns policy and the help articles for an English query, each with its citation and version.',
  input: z.object({ query: text().min(1) }),
  on_failure,
  async read({ tenant, shown, citations }, { query }): Promise<PolicyFound> {
    const all = passagesOf(returnsPolicyText(tenant.policy), tenant.policy_version);
    if (all.length === 0) throw new ToolError('policy_unavailable', 'This shop has no written policy.', on_failure);
    const ranked = rankPassages(
      [...all, ...helpPassages(tenant.policy.conversations.help_articles, tenant.policy_version)],
      query,
    );
    // A write needs some of the policy itself to have been read.
    const has_policy = ranked.some(({ is_help }) => !is_help);
    const passages = has_policy ? ranked : [...ranked, ...[...rankPassages(all, query), ...all].slice(0, 1)];
    citations.push(...ranked.map(({ citation }) => citation));
    shown.passages.push(...passages);
    return { matched: ranked.length > 0, passages };
  },
});
