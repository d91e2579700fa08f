import { policyDocument } from '../../policy/contracts/policy.ts';
import { RULE_NAMES, RULE_TOOLS } from '../../policy/rules/tools.ts';
import { enforcedValues } from '../../policy/versions/prose.ts';
import { choicesOf, code, codes, defaultOf, fieldsOf, meaningOf, type Schema, schemaOf, table } from './markdown.ts';

const document = new Map(fieldsOf(schemaOf(policyDocument)));
const defaults = policyDocument.parse({ name: 'Shop', currency: 'EUR', time_zone: 'UTC', locale: 'en-GB' });

function rowsOf(path: string, schema: Schema): string[][] {
  const inner = fieldsOf(schema);
  const has_own_rows = inner.length > 0 && inner.every(([, field]) => field.description || fieldsOf(field).length > 0);
  const own = [code(path), defaultOf(schema), meaningOf(path, schema)];
  return has_own_rows && !/\.(by_channel|staff_channels|resolutions)$/.test(path)
    ? [own, ...inner.flatMap(([name, field]) => rowsOf(`${path}.${name}`, field))]
    : [own];
}

const HEADINGS = ['Field', 'Default', 'Meaning'];
const section = ([name, schema]: [string, Schema]) => [
  `## ${name}`,
  table(
    HEADINGS,
    fieldsOf(schema).flatMap(([field, inner]) => rowsOf(`${name}.${field}`, inner)),
  ),
];

export function policy(): string[] {
  const fields = [...document].filter(([name]) => name !== 'rules');
  const isSection = ([, schema]: [string, Schema]) => fieldsOf(schema).length > 0;
  const overrides = fieldsOf(document.get('locations')?.additionalProperties as Schema);
  const resolutions = fieldsOf(schemaOf(policyDocument.shape.issues.unwrap().shape.resolutions));
  return [
    '# Policy fields',
    "A tenant's policy is changed [in the console or in files](../guides/changing-the-policy.md). Only the first four fields are required. A field that ends in `_minor` is in cents, paise or the like, and a duration is written as `90s`, `15m`, `48h` or `7d`. A daily time is `'02:00'` or `off`. In a list of categories, case, spacing, punctuation and plurals do not matter, and each level of `Home > Gift Cards` counts. The section `rules` has [its own page](rules.md).",
    table(
      HEADINGS,
      fields.filter((field) => !isSection(field)).flatMap(([name, schema]) => rowsOf(name, schema)),
    ),
    ...fields.filter(isSection).flatMap(section),
    '## What each type of issue may get',
    table(
      ['Under `issues.resolutions`', 'Default', 'Takes'],
      resolutions.map(([type, schema]) => {
        const [[, usual] = [type, {}]] = fieldsOf(schema);
        return [code(type), defaultOf(usual), codes(choicesOf(usual))];
      }),
    ),
    '## What a location may override',
    table(
      ['Under `locations.<id>`', 'Fields'],
      overrides.map(([name, schema]) => [code(name), codes(fieldsOf(schema).map(([field]) => field)) || 'Any']),
    ),
    '## Placeholders',
    `The policy that customers read takes its figures by placeholder, so it cannot drift from what is enforced: ${codes(Object.keys(enforcedValues(defaults)).map((name) => `{{${name}}}`))}.`,
    "Your wording of a [built-in message](../../policy/messages/templates) may use its original's placeholders, `{{shop}}` and `{{reference}}`.",
  ];
}

function answerOf(result: Schema): string {
  const fields = fieldsOf(result);
  if (fields.length === 0) return `It answers one of ${codes(choicesOf(result))}.`;
  const named = fields.map(([name, field]) => (field.enum ? `${code(name)} (${codes(field.enum)})` : code(name)));
  return `It answers with a map of ${named.join(', ')}.`;
}

export const rules = () => [
  '# Rule inputs',
  'Each rule stands under `rules` in the policy, in the [rule language](rule-language.md). A `band` is any name. Amounts are in minor units, and a fraction of one is rounded.',
  ...RULE_NAMES.flatMap((name) => [
    `## ${name}`,
    `${policyDocument.shape.rules.unwrap().shape[name].description}. ${answerOf(schemaOf(RULE_TOOLS[name].result))}`,
    table(
      ['Input', 'Meaning'],
      fieldsOf(schemaOf(RULE_TOOLS[name].facts)).map(([input, schema]) => [code(input), meaningOf(input, schema)]),
    ),
    `\`\`\`\n// Built in\n${defaults.rules[name]}\n\`\`\``,
  ]),
];
