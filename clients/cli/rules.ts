import { Argument, Command, Option } from 'commander';
import { parse } from 'yaml';
import { z } from 'zod';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import { readPolicyFiles } from '../../activities/files/policy-files.ts';
import { parseOrRefuse } from '../../policy/contracts/parse.ts';
import type { Policy } from '../../policy/contracts/policy.ts';
import { Refusal, refuseField, refuseFields } from '../../policy/refusal.ts';
import { evaluateRule } from '../../policy/rules/index.ts';
import { inputsOf } from '../../policy/rules/language.ts';
import { rulesPolicy } from '../../policy/rules/section.ts';
import { RULE_NAMES, RULE_TOOLS, type RuleName } from '../../policy/rules/tools.ts';
import { checkPolicy } from '../../policy/versions/check.ts';
import { withDatabase } from './context.ts';

interface Source {
  tenant?: string;
  policy?: string;
  expression?: string;
}

async function rulesFrom(name: RuleName, { tenant, policy, expression }: Source): Promise<Pick<Policy, 'rules'>> {
  if (policy) return checkPolicy(await readPolicyFiles(policy));
  if (tenant) return withDatabase(async (db) => (await loadTenant(db, tenant)).policy);
  return { rules: parseOrRefuse(rulesPolicy, { [name]: expression }) };
}

/** Each word is `input=value`, or a JSON object of several. */
function factsFrom(name: RuleName, words: string[]) {
  const types = new Map(inputsOf(name));
  const given: Record<string, unknown> = {};
  for (const word of words) {
    const [, input, value = ''] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    if (input) given[input] = types.get(input) === 'string' ? value : parse(value);
    else if (word.trimStart().startsWith('{')) Object.assign(given, parse(word));
    else throw refuseField(word, 'must be input=value, or a JSON object');
  }
  const inputs = Object.entries<z.ZodType>(RULE_TOOLS[name].facts.shape);
  const missing = inputs.flatMap(([input, schema]) => (input in given || schema instanceof z.ZodOptional ? [] : input));
  if (missing.length > 0) throw refuseFields(missing.map((field) => ({ field, cause: `is needed by ${name}` })));
  return parseOrRefuse(RULE_TOOLS[name].facts, given);
}

export function rulesCommand(): Command {
  const rules = new Command('rules');
  rules
    .command('try')
    .description('evaluate one rule on the given facts; nothing is stored')
    .addArgument(new Argument('<name>', 'the rule').choices(RULE_NAMES))
    .argument('[facts...]', 'such as minutes_late=25, or one JSON object')
    .addOption(new Option('--tenant <id>', 'the rule in force; with no option, the built-in one').conflicts('policy'))
    .option('--policy <path>', "the rule in a tenant's files; needs no database")
    .addOption(new Option('--expression <cel>', 'a rule that is in no policy yet').conflicts(['tenant', 'policy']))
    .action(async (name: RuleName, words: string[], source: Source) => {
      const facts = factsFrom(name, words);
      const outcome = evaluateRule(await rulesFrom(name, source), name, facts);
      if (!outcome.ok) throw new Refusal('invalid', `${name} failed: ${outcome.cause}`);
      console.log(JSON.stringify(outcome.result));
    });
  return rules;
}
