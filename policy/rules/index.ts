import { LRUCache } from 'lru-cache';
import { problemsOf } from '../contracts/parse.ts';
import type { Policy } from '../contracts/policy.ts';
import type { FieldProblem } from '../refusal.ts';
import { sourceByCategory } from './categories.ts';
import { compile, describeFault } from './compile.ts';
import { inputsOf } from './language.ts';
import { RULE_NAMES, RULE_TOOLS, type RuleFacts, type RuleName, type RuleResult } from './tools.ts';

export type { RuleFacts, RuleName, RuleResult };

/** A failure is never guessed at: the caller hands the matter to a person, with the cause. */
export type RuleOutcome<Name extends RuleName> = { ok: true; result: RuleResult<Name> } | { ok: false; cause: string };

interface Program {
  run(facts: Record<string, unknown>): unknown;
  sourceFor(category: string): string;
}

const programs = new LRUCache<string, Program>({ max: 500 });

function programOf(name: RuleName, source: string): Program {
  const key = `${name} ${source}`;
  let program = programs.get(key);
  if (!program) {
    const [run, inputs] = [compile(name, source), inputsOf(name)];
    program = {
      // Only the declared inputs are handed over, and CEL's whole numbers are BigInts.
      run: (facts) =>
        run(
          new Map(
            inputs.map(([input, type]) => [input, type === 'int' ? BigInt(facts[input] as number) : facts[input]]),
          ),
        ) as unknown,
      sourceFor: sourceByCategory(run.ast),
    };
    programs.set(key, program);
  }
  return program;
}

const plainNumber = (value: unknown): unknown => (typeof value === 'bigint' ? Number(value) : value);

const plainNumbers = (answer: unknown): unknown =>
  typeof answer === 'object' && answer !== null
    ? Object.fromEntries(Object.entries(answer).map(([field, value]) => [field, plainNumber(value)]))
    : answer;

export function evaluateRule<Name extends RuleName>(
  { rules }: Pick<Policy, 'rules'>,
  name: Name,
  facts: RuleFacts<Name>,
): RuleOutcome<Name> {
  let source = rules[name];
  try {
    if ('category' in facts) source = programOf(name, source).sourceFor(facts.category);
    const answer = RULE_TOOLS[name].result.safeParse(plainNumbers(programOf(name, source).run(facts)));
    if (answer.success) return { ok: true, result: answer.data as RuleResult<Name> };
    const faults = problemsOf(answer.error.issues).map(
      ({ field, cause }) => `${field === 'body' ? 'result' : field}: ${cause}`,
    );
    return { ok: false, cause: faults.join('; ') };
  } catch (error) {
    return { ok: false, cause: describeFault(error, source) };
  }
}

export const ruleProblems = ({ rules }: Pick<Policy, 'rules'>): FieldProblem[] =>
  RULE_NAMES.flatMap((name) => {
    try {
      programOf(name, rules[name]);
      return [];
    } catch (error) {
      return [{ field: `rules.${name}`, cause: describeFault(error, rules[name]) }];
    }
  });
