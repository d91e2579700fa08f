import { type ASTNode, type Environment, ParseError, type ParseResult, serialize } from '@marcbachmann/cel-js';
import { z } from 'zod';
import { celTypeOf, inputsOf, languageOf } from './language.ts';
import { RULE_TOOLS, type RuleName } from './tools.ts';

// None of these loops, backtracks or binds a name. So each part of a rule runs at most once, and its size bounds its cost.
const FUNCTIONS = ['percent', 'min', 'max', 'int', 'double', 'string', 'size', 'dyn'];
const METHODS = ['contains', 'startsWith', 'endsWith', 'lowerAscii', 'upperAscii', 'trim', 'size'];

/** Throws an error that `describeFault` can word. */
export function compile(name: RuleName, source: string): ParseResult {
  const cel = languageOf(name);
  const program = cel.parse(source);
  nodesOf(program.ast).forEach(refuseCostlyCall);
  const { error } = program.check();
  if (error?.code === 'unknown_variable') {
    const inputs = inputsOf(name).map(([input]) => input);
    throw new ParseError(`${error.summary}. This rule reads ${inputs.join(', ')}`, error.node);
  }
  if (error) throw error;
  checkAnswer(cel, program.ast, RULE_TOOLS[name].result, 'the result');
  return program;
}

export function describeFault(error: unknown, source: string): string {
  const { summary, message, range } = error as ParseError;
  if (!range) return summary ?? message;
  const lines = source.slice(0, range.start).split('\n');
  const hint = source[range.start] === '#' ? '. Write an input without the #' : '';
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${summary}${hint}`;
}

const isNode = (value: unknown): value is ASTNode => typeof value === 'object' && value !== null && 'op' in value;

export function nodesOf(node: ASTNode): ASTNode[] {
  const parts: unknown[] = [node.args].flat(3);
  return [node, ...parts.filter(isNode).flatMap(nodesOf)];
}

function refuseCostlyCall(node: ASTNode): void {
  if (node.op !== 'call' && node.op !== 'rcall') return;
  const allowed = node.op === 'call' ? FUNCTIONS : METHODS;
  const [called] = node.args;
  if (!allowed.includes(called)) throw new ParseError(`${called}() is not one of ${allowed.join(', ')}`, node);
}

/** CEL knows only that a rule gives "a map". This follows every branch, and checks each field that it writes out. */
function checkAnswer(cel: Environment, node: ASTNode, wanted: z.ZodType, what: string): void {
  if (node.op === '?:') {
    for (const branch of node.args.slice(1)) checkAnswer(cel, branch, wanted, what);
  } else if (node.op === 'map' && wanted instanceof z.ZodObject) {
    for (const [field, schema] of Object.entries<z.ZodType>(wanted.shape)) {
      const entry = node.args.find(([key]) => key.op === 'value' && key.args === field);
      if (!entry) throw new ParseError(`${what} has no "${field}"`, node);
      checkAnswer(cel, entry[1], schema, `"${field}"`);
    }
  } else if (node.op === 'value' && wanted instanceof z.ZodEnum) {
    if (wanted.safeParse(node.args).success) return;
    throw new ParseError(`${what} must be one of ${wanted.options.join(', ')}`, node);
  } else {
    const found = kindOf(cel.check(serialize(node)).type ?? 'dyn');
    const kind = wanted instanceof z.ZodObject ? 'map' : kindOf(celTypeOf(wanted));
    if (found !== 'dyn' && found !== kind) throw new ParseError(`${what} must be a ${kind}, not a ${found}`, node);
  }
}

const kindOf = (type: string): string => (type === 'int' || type === 'double' ? 'number' : type.replace(/<.*/, ''));
