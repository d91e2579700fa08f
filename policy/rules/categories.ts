import type { ASTNode } from '@marcbachmann/cel-js';
import { LRUCache } from 'lru-cache';
import { listedIn } from '../names.ts';
import { nodesOf } from './compile.ts';

const INPUT = 'category';
const COMPARING = ['==', '!=', 'in', '[]'];

function membersOf(node: ASTNode): ASTNode[] {
  if (node.op === 'list') return node.args;
  return node.op === 'map' ? node.args.map(([key]) => key) : [node];
}

/** The texts that the rule compares its category with, or looks it up among, last first. */
function categoriesIn(rule: ASTNode) {
  return nodesOf(rule)
    .flatMap((node) => {
      const sides = COMPARING.includes(node.op) ? (node.args as ASTNode[]) : [];
      return sides.some(({ op, args }) => op === 'id' && args === INPUT) ? sides.flatMap(membersOf) : [];
    })
    .flatMap(({ op, args, start, end }) =>
      op === 'value' && typeof args === 'string' ? { start, end, matches: listedIn([args]) } : [],
    )
    .toSorted((a, b) => b.start - a.start);
}

/**
 * CEL compares text exactly, and a rule's categories must match as those of any other list do. So for each category,
 * the names that match it give way to the input itself: `category == "gift-cards"` becomes `category == category`.
 */
export function sourceByCategory(rule: ASTNode): (category: string) => string {
  const named = categoriesIn(rule);
  // A sweep asks for each of its lines, and they have few categories.
  const sources = new LRUCache<string, string>({
    max: 200,
    memoMethod: (category) =>
      named
        .filter(({ matches }) => matches(category))
        .reduce((source, { start, end }) => `${source.slice(0, start)} ${INPUT} ${source.slice(end)}`, rule.input),
  });
  return (category) => sources.memo(category);
}
