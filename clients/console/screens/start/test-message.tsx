import { Button, Group, NativeSelect, Text, TextInput } from '@mantine/core';
import { skipToken, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { TestMessageView } from '../../../../policy/contracts/setup.ts';
import { path } from '../../../sdk/transport.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useLocations } from '../../lib/locations.ts';
import { words } from '../../lib/words.ts';
import { Form } from '../../ui/form.tsx';
import { Problem } from '../../ui/states.tsx';

function fateOf({ status, attempts }: TestMessageView, channel: string): [text: string, color: string] {
  const carried = attempts.find((attempt) => ['sent', 'delivered'].includes(attempt.status));
  const code = attempts.findLast((attempt) => attempt.channel === channel)?.code;
  const why = code ? ` (${words(code).toLowerCase()})` : '';
  if (carried?.channel === channel) return ['Sent. See that it has arrived.', 'green'];
  if (carried) return [`It went by ${words(carried.channel)} instead${why}.`, 'red'];
  if (status !== 'queued') return [`It was not sent${why || ': no address is named for it'}.`, 'red'];
  return code ? [`It has not gone yet${why}. Makegood keeps trying.`, 'red'] : ['Sending…', 'dimmed'];
}

export function TestMessage({ audience, channel }: { audience: 'customer' | 'staff'; channel: string }) {
  const locations = useLocations();
  const form = useForm(null, { email: '', phone: '', location_id: '' });
  const [id, setId] = useState<string>();
  const address = channel === 'email' ? 'email' : 'phone';
  const to =
    audience === 'staff'
      ? { location_id: form.values.location_id || null }
      : { [address]: form.values[address].trim() };
  const send = useAction(
    `test ${audience} ${channel}`,
    (_: void, test_id) => api.post<TestMessageView>('/v1/test-messages', { test_id, audience, channel, ...to }),
    { inline: true, onDone: (sent) => setId(sent.id) },
  );
  const { data } = useQuery({
    queryKey: ['test message', id],
    queryFn: id ? () => api.get<TestMessageView>(path`/v1/test-messages/${id}`) : skipToken,
    refetchInterval: ({ state }) => state.data?.status === 'queued' && 1000,
  });
  const [fate, color] = data ? fateOf(data, channel) : [];

  return (
    <Form gap="xs" onSubmit={() => send.run()}>
      <Group align="flex-end" gap="xs">
        {audience === 'staff' ? (
          <NativeSelect
            label={`${words(channel)} to the supervisors of`}
            data={[{ value: '', label: 'The whole shop' }, ...locations.all]}
            {...form.field('location_id')}
          />
        ) : (
          <TextInput
            label={`${words(channel)} to`}
            type={address === 'email' ? 'email' : 'tel'}
            required
            withAsterisk={false}
            {...form.field(address)}
          />
        )}
        <Button type="submit" variant="default" loading={send.pending}>
          Send a test
        </Button>
        <Text size="sm" c={color} role="status" mb={8}>
          {fate}
        </Text>
      </Group>
      <Problem error={send.error} />
    </Form>
  );
}
