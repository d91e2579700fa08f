import { z } from 'zod';
import { RULE_NAMES } from '../rules/tools.ts';
import { text } from './common.ts';

export const policyVersion = z.object({
  version: z.int(),
  source: z.enum(['files', 'api']),
  created_by: z.string(),
  created_at: z.string(),
});
export type PolicyVersion = z.infer<typeof policyVersion>;

const problems = z.array(z.object({ field: z.string(), cause: z.string() }));

export const policyCheck = z.object({
  errors: problems,
  warnings: problems.describe('It can be saved with these'),
});
export type PolicyCheck = z.infer<typeof policyCheck>;

const jsonSchema = z.record(z.string(), z.unknown());
export const policySchemas = z.object({
  policy: jsonSchema,
  rule_facts: z.record(z.string(), jsonSchema).describe('What each rule reads'),
});

export const ruleTrial = z.object({
  rule: z.enum(RULE_NAMES),
  expression: text().min(1).optional().describe('The rule in force, if absent'),
  facts: z.record(z.string(), z.unknown()),
});
export type RuleTrial = z.infer<typeof ruleTrial>;

export const ruleAnswer = z.object({ result: z.unknown() });

export const connectorHealth = z.object({
  name: z.string(),
  findings: z
    .array(z.object({ status: z.enum(['ok', 'warning', 'fault']), says: z.string(), fix: z.string().optional() }))
    .describe('Empty if the connector is not set up'),
});
export type ConnectorHealth = z.infer<typeof connectorHealth>;
