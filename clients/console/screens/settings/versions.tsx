import { Card, Grid, NativeSelect, UnstyledButton } from '@mantine/core';
import { useState } from 'react';
import type { PolicyView } from '../../../../policy/contracts/policy.ts';
import type { PolicyVersion } from '../../../../policy/contracts/settings.ts';
import { actorName } from '../../case/story.tsx';
import { useFormat } from '../../lib/format.ts';
import { useGet, usePages } from '../../lib/queries.ts';
import { Section } from '../../ui/page.tsx';
import { Loaded, More } from '../../ui/states.tsx';
import { Caption, Quiet, Strong } from '../../ui/text.tsx';
import { Diff } from './diff.tsx';

export function Versions() {
  const { dateTime } = useFormat();
  const versions = usePages<PolicyVersion>('/v1/policy/versions');
  const [chosen, choose] = useState<number>();
  return (
    <Loaded query={versions}>
      {(all) => {
        const open = chosen ?? all[0]?.version ?? 1;
        return (
          <Grid gap="lg">
            <Grid.Col span={{ base: 12, sm: 4 }}>
              <Card padding={0}>
                {all.map(({ version, source, created_by, created_at }, index) => (
                  <UnstyledButton
                    key={version}
                    className="pick-row"
                    aria-current={version === open}
                    onClick={() => choose(version)}
                  >
                    <Strong>
                      Version {version}
                      {index === 0 && ', in force'}
                    </Strong>
                    <Caption>
                      {dateTime(created_at)} · {source === 'files' ? 'from files' : actorName(created_by)}
                    </Caption>
                  </UnstyledButton>
                ))}
                <More query={versions} />
              </Card>
            </Grid.Col>
            <Grid.Col span={{ base: 12, sm: 8 }}>
              <Comparison
                key={open}
                version={open}
                others={all.map(({ version }) => version).filter((version) => version !== open)}
              />
            </Grid.Col>
          </Grid>
        );
      }}
    </Loaded>
  );
}

function Comparison({ version, others }: { version: number; others: number[] }) {
  const [base, setBase] = useState(version > 1 ? version - 1 : (others[0] ?? version));
  const from = useGet<PolicyView>('/v1/policy', { version: Math.min(base, version) });
  const to = useGet<PolicyView>('/v1/policy', { version: Math.max(base, version) });
  const choices = others.map((other) => ({ value: `${other}`, label: `Compared with version ${other}` }));
  return (
    <Section
      title={`Version ${version}`}
      actions={
        others.length > 0 && (
          <NativeSelect
            aria-label="Compare with"
            data={choices}
            value={base}
            onChange={({ target }) => setBase(Number(target.value))}
          />
        )
      }
    >
      {others.length === 0 ? (
        <Quiet>This is the only version so far.</Quiet>
      ) : (
        <Loaded query={from}>
          {(before) => <Loaded query={to}>{(after) => <Diff from={before} to={after} />}</Loaded>}
        </Loaded>
      )}
    </Section>
  );
}
