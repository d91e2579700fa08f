import { Environment } from '@marcbachmann/cel-js';
import { z } from 'zod';
import { shareOf, toThousandths } from '../money.ts';
import { RULE_TOOLS, type RuleName } from './tools.ts';

type Numeric = bigint | number;
type Arithmetic = (a: number, b: number) => number;

const ARITHMETIC: Record<string, Arithmetic> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** Rounded half away from zero, to a whole minor unit. */
function percent(amount: Numeric, pct: Numeric): bigint {
  const [whole, part] = [toThousandths(Number(amount)), toThousandths(Number(pct))];
  return BigInt(Math.sign(whole * part) * shareOf(Math.abs(whole), Math.abs(part), 100 * 1000 * 1000));
}

/** Standard CEL keeps whole numbers and decimals apart. People who write shop rules do not, so here they mix. */
function sharedLanguage(): Environment {
  const cel = new Environment({
    homogeneousAggregateLiterals: false,
    limits: { maxAstNodes: 1000, maxDepth: 60, maxListElements: 200, maxMapEntries: 200, maxCallArguments: 3 },
  });
  for (const a of ['int', 'double']) {
    for (const b of ['int', 'double']) {
      cel.registerFunction(`percent(${a}, ${b}): int`, percent);
      cel.registerFunction(`min(${a}, ${b}): dyn`, (x: Numeric, y: Numeric) => (y < x ? y : x));
      cel.registerFunction(`max(${a}, ${b}): dyn`, (x: Numeric, y: Numeric) => (y > x ? y : x));
      if (a === b) continue;
      for (const [sign, apply] of Object.entries(ARITHMETIC)) {
        cel.registerOperator(`${a} ${sign} ${b}: dyn`, (x: Numeric, y: Numeric) => apply(Number(x), Number(y)));
      }
    }
    // The one input that may be null is the cover of stock that never sells, which is endless.
    for (const [sign, compare] of Object.entries(COMPARISONS)) {
      cel.registerOperator(`null ${sign} ${a}`, (_: null, y: Numeric) => compare(Infinity, Number(y)));
      cel.registerOperator(`${a} ${sign} null`, (x: Numeric) => compare(Number(x), Infinity));
    }
  }
  return cel;
}

const SHARED = sharedLanguage();

export type CelType = 'int' | 'double' | 'string' | 'bool' | 'dyn';

export function celTypeOf(schema: z.core.$ZodType): CelType {
  if (schema instanceof z.ZodOptional) return celTypeOf(schema.unwrap());
  if (schema instanceof z.ZodPipe) return celTypeOf(schema.in);
  if (schema instanceof z.ZodNumber) return schema.format === 'safeint' ? 'int' : 'double';
  if (schema instanceof z.ZodBoolean) return 'bool';
  return schema instanceof z.ZodNullable ? 'dyn' : 'string';
}

export const inputsOf = (name: RuleName): [input: string, type: CelType][] =>
  Object.entries<z.ZodType>(RULE_TOOLS[name].facts.shape).map(([input, schema]) => [input, celTypeOf(schema)]);

export function languageOf(name: RuleName): Environment {
  const cel = SHARED.clone();
  for (const [input, type] of inputsOf(name)) cel.registerVariable(input, type);
  return cel;
}
