import { TextInput } from '@mantine/core';
import type { StaffAudience, StaffChannels } from '../../../../policy/contracts/retail.ts';
import { words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Quiet, Strong } from '../../ui/text.tsx';

const AUDIENCES: StaffAudience[] = ['supervisor', 'associate', 'floor', 'specialist', 'purchasing', 'admin'];
const CHANNELS = { email: 'Email', slack: 'Slack channel id', telegram: 'Telegram chat id' } as const;

/** Without the empty ones. */
export const namedChannels = (typed: StaffChannels): StaffChannels =>
  Object.fromEntries(
    Object.entries(typed)
      .map(
        ([role, addresses]) =>
          [
            role,
            Object.fromEntries(
              Object.entries(addresses).flatMap(([channel, address]) =>
                address.trim() ? [[channel, address.trim()]] : [],
              ),
            ),
          ] as const,
      )
      .filter(([, addresses]) => Object.keys(addresses).length > 0),
  );

export function ChannelFields({
  value,
  onChange,
  description,
}: {
  value: StaffChannels;
  onChange: (channels: StaffChannels) => void;
  description: string;
}) {
  const columns = Object.entries(CHANNELS).map(
    ([channel, label]) =>
      [
        label,
        ({ role }: { role: StaffAudience }) => (
          <TextInput
            aria-label={`${label} for ${role}`}
            size="xs"
            type={channel === 'email' ? 'email' : 'text'}
            maxLength={200}
            value={value[role]?.[channel as keyof typeof CHANNELS] ?? ''}
            onChange={({ target }) => onChange({ ...value, [role]: { ...value[role], [channel]: target.value } })}
          />
        ),
      ] as const,
  );
  return (
    <div>
      <Strong>Where staff are alerted</Strong>
      <Quiet>{description}</Quiet>
      <DataTable
        rows={AUDIENCES.map((role) => ({ role }))}
        fz="sm"
        verticalSpacing={2}
        horizontalSpacing={4}
        columns={{ Role: ({ role }) => words(role), ...Object.fromEntries(columns) }}
      />
    </div>
  );
}
