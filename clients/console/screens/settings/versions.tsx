import { Button, Card, Grid, Modal, NativeSelect, Stack, UnstyledButton } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import mergePatch from 'json-merge-patch';
import { useState } from 'react';
import type { PolicyView } from '../../../../policy/contracts/policy.ts';
import type { PolicyVersion } from '../../../../policy/contracts/settings.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useNames } from '../../lib/names.ts';
import { useGet, usePages } from '../../lib/queries.ts';
import { Section } from '../../ui/page.tsx';
import { Loaded, More, Problem } from '../../ui/states.tsx';
import { Caption, Quiet, Strong } from '../../ui/text.tsx';
import { Diff } from './diff.tsx';

export function Versions() {
  const { dateTime } = useFormat();
  const { person } = useNames();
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
                      {dateTime(created_at)} · {source === 'files' ? 'from files' : person(created_by)}
                    </Caption>
                  </UnstyledButton>
                ))}
                <More query={versions} />
              </Card>
            </Grid.Col>
            <Grid.Col span={{ base: 12, sm: 8 }}>
              <Stack>
                <Comparison
                  key={open}
                  version={open}
                  others={all.map(({ version }) => version).filter((version) => version !== open)}
                />
                {open !== all[0]?.version && <GoBack version={open} onDone={() => choose(undefined)} />}
              </Stack>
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

/** It makes a new version with the old settings, so the history stays whole. */
function GoBack({ version, onDone }: { version: number; onDone: () => void }) {
  const [opened, { open, close }] = useDisclosure();
  const [now, then] = [useGet<PolicyView>('/v1/policy').data, useGet<PolicyView>('/v1/policy', { version }).data];
  const restore = useAction(
    'restore policy',
    async () =>
      now &&
      then &&
      api.patch('/v1/policy', {
        ...(mergePatch.generate(now, { ...then, returns_policy_text: now.returns_policy_text }) as object),
        version: now.version,
      }),
    { inline: true, done: `The settings of version ${version} are in force again`, onDone },
  );

  return (
    <>
      <Button variant="default" mr="auto" onClick={open}>
        Go back to version {version}
      </Button>
      <Modal opened={opened} onClose={close} title={`Go back to version ${version}?`} size="xl">
        <Stack>
          {now && then && <Diff from={now} to={then} />}
          <Quiet>Open cases keep the version that they started with.</Quiet>
          <Problem error={restore.error} />
          <Button ml="auto" {...restore.button()}>
            Save as a new version
          </Button>
        </Stack>
      </Modal>
    </>
  );
}
