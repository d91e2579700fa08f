import { Card, Grid, NavLink } from '@mantine/core';
import { useDraft } from '../../lib/drafts.ts';
import { words } from '../../lib/words.ts';
import { Section } from '../../ui/page.tsx';
import { PolicyEditor } from './editor.tsx';
import { Field, isWide, type Schema } from './field.tsx';

/** The form follows the policy's schema, so a new setting needs no work here. */
function sectionsOf({ properties = {} }: Schema): Map<string, string[]> {
  const sections = new Map<string, string[]>();
  for (const [name, schema] of Object.entries(properties)) {
    if (name === 'rules') continue;
    if (schema.properties)
      sections.set(
        name,
        Object.keys(schema.properties).map((setting) => `${name}.${setting}`),
      );
    else if (isWide(schema)) sections.set(name, [name]);
    else sections.set('basics', [...(sections.get('basics') ?? []), name]);
  }
  return sections;
}

export function PolicyForm() {
  const [open, setOpen] = useDraft('policy section', 'returns');
  return (
    <PolicyEditor>
      {({ schemas, field }) => {
        const sections = sectionsOf(schemas.policy);
        return (
          <Grid gap="lg">
            <Grid.Col span={{ base: 12, sm: 3, lg: 2.5 }}>
              <Card padding={6} component="nav" aria-label="Parts of the policy">
                {[...sections.keys()].map((name) => (
                  <NavLink
                    key={name}
                    component="button"
                    label={words(name)}
                    active={name === open}
                    bdrs="sm"
                    onClick={() => setOpen(name)}
                  />
                ))}
              </Card>
            </Grid.Col>
            <Grid.Col span={{ base: 12, sm: 9, lg: 9.5 }}>
              <Section title={words(open)} description="Durations are written as 90s, 15m, 48h or 7d.">
                <Grid gap="md">
                  {sections.get(open)?.map((path) => (
                    <Grid.Col key={path} span={isWide(field(path).schema) ? 12 : { base: 12, xs: 6, lg: 4 }}>
                      <Field {...field(path)} explains_empty />
                    </Grid.Col>
                  ))}
                </Grid>
              </Section>
            </Grid.Col>
          </Grid>
        );
      }}
    </PolicyEditor>
  );
}
