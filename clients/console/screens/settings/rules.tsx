import { Alert, Code, Grid, Group, SegmentedControl, Textarea } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api } from '../../lib/api.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useFormat } from '../../lib/format.ts';
import { choices, labelOf, words } from '../../lib/words.ts';
import { Facts, Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';
import { PolicyEditor } from './editor.tsx';
import { CODE, Field, type Schema } from './field.tsx';

export function Rules() {
  const [rule, setRule] = useDraft('rule', 'goodwill_band');
  return (
    <PolicyEditor>
      {({ schemas, field }) => {
        const { value, error, onChange } = field(`rules.${rule}`);
        const facts = schemas.rule_facts[rule]?.properties ?? {};
        return (
          <>
            <Group>
              <SegmentedControl
                aria-label="Rule"
                value={rule}
                onChange={setRule}
                data={choices(Object.keys(schemas.rule_facts))}
              />
            </Group>
            <Grid gap="lg">
              <Grid.Col span={{ base: 12, md: 8 }}>
                <Section
                  title={words(rule)}
                  description="A CEL expression, with percent(amount, pct), min and max. Money is in minor units."
                >
                  <Textarea
                    aria-label="Expression"
                    autosize
                    minRows={8}
                    spellCheck={false}
                    styles={CODE}
                    value={value as string}
                    error={error}
                    onChange={({ target }) => onChange(target.value)}
                  />
                  <Group gap={6}>
                    <Quiet>It reads</Quiet>
                    {Object.keys(facts).map((name) => (
                      <Code key={name}>{name}</Code>
                    ))}
                  </Group>
                </Section>
              </Grid.Col>
              <Grid.Col span={{ base: 12, md: 4 }}>
                <Trial key={rule} rule={rule} expression={value as string} inputs={facts} />
              </Grid.Col>
            </Grid>
          </>
        );
      }}
    </PolicyEditor>
  );
}

const firstValue = (schema: Schema) => schema.enum?.[0] ?? (schema.type === 'string' ? '' : 0);

function Trial({ rule, expression, inputs }: { rule: string; expression: string; inputs: Record<string, Schema> }) {
  const { money } = useFormat();
  const [typed, setTyped] = useDraft<Record<string, unknown>>(`trial ${rule}`, {});
  const facts = Object.fromEntries(
    Object.entries(inputs).map(([name, schema]) => [name, name in typed ? typed[name] : firstValue(schema)]),
  );
  const [trial] = useDebouncedValue(JSON.stringify({ rule, expression, facts }), 250);
  const answer = useQuery({
    queryKey: ['rule trial', trial],
    queryFn: () =>
      api.post<{ result: string | Record<string, string | number | boolean> }>(
        '/v1/rules/try',
        JSON.parse(trial) as object,
      ),
    placeholderData: keepPreviousData,
  });
  return (
    <Section title="Try it" description="On the rule as typed. Nothing is stored.">
      {Object.entries(inputs).map(([name, schema]) => (
        <Field
          key={name}
          name={name}
          schema={{ ...schema, description: undefined }}
          value={facts[name]}
          onChange={(value) => setTyped((now) => ({ ...now, [name]: value }))}
        />
      ))}
      <Loaded query={answer}>
        {({ result }) => (
          <Alert color="green" title="Result" role="status">
            {typeof result === 'string' ? (
              result
            ) : (
              <Facts
                facts={Object.fromEntries(
                  Object.entries(result).map(([name, value]) => [
                    labelOf(name),
                    name.endsWith('_minor') ? money(Number(value)) : String(value),
                  ]),
                )}
              />
            )}
          </Alert>
        )}
      </Loaded>
    </Section>
  );
}
