import MiniSearch from 'minisearch';

export interface Passage {
  citation: string;
  heading: string;
  /** From a help article, and no part of the policy. */
  is_help?: true;
  version: number;
  text: string;
}

const MOST_PASSAGES = 3;
/** Of the best score. Every passage that is returned gets cited, so a chance word must not bring one in. */
const WEAKEST_SHARE = 0.35;
const LONGEST_PASSAGE = 1500;
const FILLER = new Set(
  'a an and are be can do does for how i if in is it me my of on or s the to was we what when with you your'.split(' '),
);

const partsOf = (body: string) => (body.length > LONGEST_PASSAGE ? body.split(/\n\s*\n/) : [body]).filter(Boolean);

export const helpPassages = (articles: { title: string; text: string }[], version: number): Passage[] =>
  articles.flatMap(({ title: heading, text: body }) =>
    partsOf(body).map((text) => ({
      citation: `help article "${heading}", version ${version}`,
      heading,
      is_help: true as const,
      version,
      text,
    })),
  );

/** A section of the prose is one passage, or one for each paragraph if it is long. */
export function passagesOf(markdown: string, version: number): Passage[] {
  return markdown.split(/^(?=#{1,6} )/m).flatMap((section) => {
    const heading = /^#+ (.*)/.exec(section)?.[1]?.trim() ?? 'Introduction';
    const body = section.replace(/^#+ .*/, '').trim();
    const citation = `returns_policy.md, "${heading}", version ${version}`;
    return partsOf(body).map((text) => ({ citation, heading, version, text }));
  });
}

const stem = (word: string) => (word.length > 4 ? word.replace(/(ing|ed|es|s|e)$/, '') : word.replace(/s$/, ''));

/** Best first; empty if no passage shares a word with the query. */
export function rankPassages(passages: Passage[], query: string): Passage[] {
  const index = new MiniSearch({
    fields: ['heading', 'text'],
    processTerm: (term) => (FILLER.has(term.toLowerCase()) ? null : stem(term.toLowerCase())),
  });
  index.addAll(passages.map((passage, id) => ({ ...passage, id })));
  const found = index.search(query, { boost: { heading: 2 }, fuzzy: (term) => term.length > 4 && 0.2 });
  return found
    .filter(({ score }) => score >= WEAKEST_SHARE * (found[0]?.score ?? 0))
    .slice(0, MOST_PASSAGES)
    .flatMap(({ id }) => passages[id as number] ?? []);
}
