import { formatMoney } from '../../../policy/money.ts';
import { RULE_WORDS } from '../../../policy/rules/describe.ts';
import { evaluateRule, type RuleFacts, type RuleName, type RuleOutcome } from '../../../policy/rules/index.ts';
import { audit, type CaseScope } from './scope.ts';

/** Evaluates a rule of the case's policy version, and puts inputs and answer in the audit trail. */
export const runRule = <Name extends RuleName>(
  scope: CaseScope,
  name: Name,
  facts: RuleFacts<Name>,
): Promise<RuleOutcome<Name>> => withRule(scope, name, (ask) => ask(facts));

/** As `runRule`, for a pure decision that may ask the rule more than once. */
export async function withRule<Name extends RuleName, Result>(
  scope: CaseScope,
  name: Name,
  decide: (ask: (facts: RuleFacts<Name>) => RuleOutcome<Name>) => Result,
): Promise<Result> {
  const asked: { facts: RuleFacts<Name>; outcome: RuleOutcome<Name> }[] = [];
  const result = decide((facts) => {
    const outcome = evaluateRule(scope.tenant.policy, name, facts);
    asked.push({ facts, outcome });
    return outcome;
  });
  const { title, answer } = RULE_WORDS[name];
  const money = (minor: number) => formatMoney(minor, scope.tenant.policy.currency);
  for (const { facts, outcome } of asked) {
    const summary = `${title} ${outcome.ok ? answer(outcome.result, money) : `failed: ${outcome.cause}`}`;
    await audit(scope, { action: `rule.${name}`, actor: 'policy', summary, facts, result: outcome });
  }
  return result;
}

/** As `runRule`, for a page of entries. They share one audit entry, and the outcomes come in the order of the facts. */
export async function runRuleOnEach<Name extends RuleName>(
  scope: CaseScope,
  name: Name,
  each: readonly RuleFacts<Name>[],
): Promise<RuleOutcome<Name>[]> {
  if (each.length === 0) return [];
  const outcomes = each.map((facts) => evaluateRule(scope.tenant.policy, name, facts));
  const failed = outcomes.filter(({ ok }) => !ok).length;
  await audit(scope, {
    action: `rule.${name}`,
    actor: 'policy',
    summary: `${RULE_WORDS[name].title} judged ${each.length}${failed > 0 ? `, and failed on ${failed}` : ''}`,
    facts: { each },
    result: { each: outcomes },
  });
  return outcomes;
}
