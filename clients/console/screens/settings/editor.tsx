import { Alert, Button, Card, Group, Modal, Stack, Text } from '@mantine/core';
import { useDebouncedValue, useDisclosure } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import mergePatch from 'json-merge-patch';
import type { ReactNode } from 'react';
import { countOf } from '../../../../policy/words.ts';
import type { PolicyView } from '../../../../policy/contracts/policy.ts';
import type { PolicyCheck } from '../../../../policy/contracts/settings.ts';
import type { FieldProblem } from '../../../../policy/refusal.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useDraft } from '../../lib/drafts.ts';
import { useGet } from '../../lib/queries.ts';
import { labelOf } from '../../lib/words.ts';
import { Loaded, Problem } from '../../ui/states.tsx';
import { BACKTEST_ID, BacktestPanel, useBacktest } from './backtest.tsx';
import { Diff, pathInWords } from './diff.tsx';
import { fromTyped, type Schema, toTyped } from './field.tsx';

export interface Schemas {
  policy: Schema;
  rule_facts: Record<string, Schema>;
}

export interface Editor {
  schemas: Schemas;
  /** For a setting's dotted path, such as `returns.cap_minor`. */
  field: (path: string) => {
    name: string;
    schema: Schema;
    value: unknown;
    error?: string;
    onChange: (typed: unknown) => void;
  };
}

/** The policy in force with one draft over it, which the Policy and Rules tabs share. */
export function PolicyEditor({ children }: { children: (editor: Editor) => ReactNode }) {
  const schemas = useGet<Schemas>('/v1/policy/schema');
  const policy = useGet<PolicyView>('/v1/policy');
  return (
    <Loaded query={schemas} quiet>
      {(described) => (
        <Loaded query={policy}>
          {(current) => <Editing schemas={described} policy={current} render={children} />}
        </Loaded>
      )}
    </Loaded>
  );
}

const schemaAt = (root: Schema, path: string) =>
  path.split('.').reduce((schema, name) => schema.properties?.[name] ?? {}, root);
const valueAt = (root: object, path: string) =>
  path.split('.').reduce<unknown>((value, name) => (value as Record<string, unknown> | undefined)?.[name], root);

const textAt = (policy: PolicyView, path: string) => JSON.stringify(valueAt(policy, path) ?? null);

/** Only what was edited goes in the patch, so a colleague's change to another setting is kept. */
function applyEdits(policy: PolicyView, schema: Schema, edits: Record<string, unknown>) {
  let edited = policy;
  const unreadable: FieldProblem[] = [];
  for (const [path, typed] of Object.entries(edits)) {
    try {
      edited = withValue(edited, path, fromTyped(schemaAt(schema, path), typed));
    } catch (error) {
      unreadable.push({ field: path, cause: (error as Error).message.split('\n')[0] ?? '' });
    }
  }
  return { edited, unreadable, patch: mergePatch.generate(policy, edited) as object | undefined };
}

function withValue(policy: PolicyView, path: string, value: unknown): PolicyView {
  const copy = structuredClone(policy);
  const [name = '', section] = path.split('.').toReversed();
  const parent = (section ? valueAt(copy, section) : copy) as Record<string, unknown>;
  if (value === null) delete parent[name];
  else parent[name] = value;
  return copy;
}

function Editing({
  schemas,
  policy,
  render,
}: {
  schemas: Schemas;
  policy: PolicyView;
  render: (editor: Editor) => ReactNode;
}) {
  const [edits, setEdits, discard] = useDraft<Record<string, unknown>>('policy', {});
  /** What each edited setting was when its edit began. */
  const [began, setBegan] = useDraft<Record<string, string>>('policy before', {});
  const [reviewing, review] = useDisclosure();
  const { edited, unreadable, patch } = applyEdits(policy, schemas.policy, edits);
  const contested = Object.keys(edits).filter(
    (path) => path in began && ![began[path], textAt(edited, path)].includes(textAt(policy, path)),
  );
  const begin = (path: string) => setBegan((now) => ({ ...now, [path]: textAt(policy, path) }));
  const drop = (path: string) => setEdits(({ [path]: _dropped, ...others }) => others);

  const sent = JSON.stringify(patch ?? {});
  const [settled] = useDebouncedValue(sent, 250);
  const check = useQuery({
    queryKey: ['policy check', settled],
    queryFn: () => api.post<PolicyCheck>('/v1/policy/check', JSON.parse(settled) as object),
    placeholderData: keepPreviousData,
  });
  const problems = [...unreadable, ...(patch ? (check.data?.errors ?? []) : [])];
  const checked = settled === sent && !check.isPlaceholderData;
  const ready = problems.length === 0 && checked;
  const warnings = (check.data?.warnings ?? []).map(({ field, cause }) => (
    <Alert key={field} color="yellow" role="note">
      The rule "{labelOf(field.replace('rules.', ''))}" {cause}.
    </Alert>
  ));
  // An emptied setting goes back to its default, which the review must show.
  const resulting = Object.keys(edits).reduce(
    (draft, path) =>
      valueAt(draft, path) === undefined
        ? withValue(draft, path, schemaAt(schemas.policy, path).default ?? null)
        : draft,
    edited,
  );
  const backtest = useBacktest(patch);

  const save = useAction(
    'policy',
    async () => patch && api.patch('/v1/policy', { ...patch, version: policy.version }),
    {
      inline: true,
      done: 'Saved. New cases follow this version.',
      onDone() {
        discard();
        review.close();
      },
    },
  );

  function settle(choice: (path: string) => void, path: string): void {
    choice(path);
    save.reset();
  }

  const field: Editor['field'] = (path) => {
    const schema = schemaAt(schemas.policy, path);
    const own = problems.filter((problem) => `${problem.field}.`.startsWith(`${path}.`));
    const saved = toTyped(schema, valueAt(policy, path));
    return {
      name: path.split('.').at(-1) ?? path,
      schema,
      value: path in edits ? edits[path] : saved,
      error:
        own.map((problem) => `${problem.field.slice(path.length + 1)} ${problem.cause}`.trim()).join('; ') || undefined,
      onChange(typed) {
        if (typed === (saved ?? null)) return drop(path);
        if (!(path in edits)) begin(path);
        setEdits((others) => ({ ...others, [path]: typed }));
      },
    };
  };

  return (
    <Stack gap="lg">
      {render({ schemas, field })}
      {!reviewing && warnings}
      <BacktestPanel backtest={backtest} ready={ready} />
      {(patch ?? unreadable[0]) && (
        <Card pos="sticky" bottom={16} shadow="lg" padding="sm" style={{ zIndex: 2 }}>
          <Group gap="xs">
            <Text
              size="sm"
              flex={1}
              pl="xs"
              c={problems.length > 0 ? 'red' : undefined}
              className="typed"
              role="status"
            >
              {problems.length > 0
                ? `${countOf(problems.length, 'problem')}: ${problems.map((problem) => pathInWords(problem.field)).join(', ')}`
                : `Unsaved changes to version ${policy.version}`}
            </Text>
            <Button variant="default" onClick={discard}>
              Discard
            </Button>
            <Button
              variant="default"
              disabled={!ready || backtest.trial.isPending}
              onClick={() => {
                backtest.run();
                document.getElementById(BACKTEST_ID)?.scrollIntoView();
              }}
            >
              Backtest
            </Button>
            <Button disabled={!ready} onClick={review.open}>
              Review and save
            </Button>
          </Group>
        </Card>
      )}
      <Modal opened={reviewing} onClose={review.close} title="Review the changes" size="xl">
        <Stack>
          {contested.map((path) => (
            <Alert key={path} color="orange" title={`Someone else has changed "${pathInWords(path)}" since you began`}>
              <Stack gap="xs">
                <Text size="sm">Their change, which yours would replace:</Text>
                <Diff from={withValue(policy, path, JSON.parse(began[path] ?? 'null'))} to={policy} />
                <Group gap="xs">
                  <Button variant="default" onClick={() => settle(drop, path)}>
                    Keep theirs
                  </Button>
                  <Button variant="default" onClick={() => settle(begin, path)}>
                    Replace it with mine
                  </Button>
                </Group>
              </Stack>
            </Alert>
          ))}
          <Diff from={policy} to={resulting} />
          {warnings}
          <Alert color="blue" role="note">
            Open cases keep the version that they started with.
          </Alert>
          {contested.length === 0 && <Problem error={save.error} />}
          <Button disabled={contested.length > 0} {...save.button()} ml="auto">
            Save as a new version
          </Button>
        </Stack>
      </Modal>
    </Stack>
  );
}
