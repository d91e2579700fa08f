import { Anchor, Badge, Box, Group, List, NativeSelect, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { Link } from 'wouter';
import type { ErasureView, Wait } from '../../../../policy/contracts/privacy.ts';
import { describeSubject, describeWait } from '../../../../policy/privacy/words.ts';
import { useAction } from '../../lib/action.ts';
import { api, path } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useNames } from '../../lib/names.ts';
import { usePages } from '../../lib/queries.ts';
import { choices, words } from '../../lib/words.ts';
import { ConfirmButton } from '../../ui/confirm.tsx';
import { Section } from '../../ui/page.tsx';
import { Loaded, More } from '../../ui/states.tsx';
import { Caption, Quiet } from '../../ui/text.tsx';

const COLORS = { waiting: 'yellow', erased: 'green', withdrawn: 'gray' };
const FILTERS = choices(Object.keys(COLORS));

export const Status = ({ of }: { of: ErasureView }) => <Badge color={COLORS[of.status]}>{words(of.status)}</Badge>;

export function Waits({ waits }: { waits: Wait[] }) {
  const { money } = useFormat();
  return (
    <List size="sm">
      {waits.map((wait, index) => (
        <List.Item key={index}>
          {wait.case_id ? (
            <Anchor component={Link} href={path`/cases/${wait.case_id}`} size="sm">
              {describeWait(wait, money)}
            </Anchor>
          ) : (
            describeWait(wait, money)
          )}
        </List.Item>
      ))}
    </List>
  );
}

export function Withdraw({ of: { id, status } }: { of: ErasureView }) {
  const withdraw = useAction(`withdraw ${id}`, () => api.delete(path`/v1/erasures/${id}`), { done: 'Withdrawn' });
  if (status === 'withdrawn') return null;
  const [label, warning] =
    status === 'waiting'
      ? ['Withdraw the request', 'They will not be erased.']
      : [
          'Let them be a customer again',
          'The next sync or order may store their details again. What was erased stays so.',
        ];
  return <ConfirmButton label={label} warning={warning} loading={withdraw.pending} onConfirm={() => withdraw.run()} />;
}

export function Requests() {
  const { person } = useNames();
  const { dateTime } = useFormat();
  const [status, setStatus] = useInputState('waiting');
  const requests = usePages<ErasureView>('/v1/erasures', { status }, { live: true });
  const filter = <NativeSelect aria-label="Status" data={FILTERS} value={status} onChange={setStatus} />;
  const none = <Quiet>{status === 'waiting' ? 'No request waits.' : 'None.'}</Quiet>;
  return (
    <Section title="Requests for erasure" actions={filter}>
      <Loaded query={requests} empty={none}>
        {(all) =>
          all.map((request) => (
            <Group key={request.id} justify="space-between" align="flex-start">
              <Box miw={0}>
                <Text size="sm" fw={600} className="typed">
                  {request.subject ? describeSubject(request.subject) : request.id}
                </Text>
                <Caption>
                  Asked {dateTime(request.requested_at)} by {person(request.requested_by)}
                  {request.erased_at && `, erased ${dateTime(request.erased_at)}`}
                </Caption>
                {request.waits_for.length > 0 && <Waits waits={request.waits_for} />}
              </Box>
              <Withdraw of={request} />
            </Group>
          ))
        }
      </Loaded>
      <More query={requests} />
    </Section>
  );
}
