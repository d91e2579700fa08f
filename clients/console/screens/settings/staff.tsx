import { Anchor, Badge, Box, Button, Drawer, Stack } from '@mantine/core';
import { UserPlus } from 'lucide-react';
import { useState } from 'react';
import type { KeyView } from '../../../../policy/contracts/sessions.ts';
import { path } from '../../../sdk/transport.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { useAll } from '../../lib/queries.ts';
import { useStaff } from '../../lib/session.ts';
import { words } from '../../lib/words.ts';
import { ConfirmButton } from '../../ui/confirm.tsx';
import { DataTable } from '../../ui/data-table.tsx';
import { Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Caption } from '../../ui/text.tsx';
import { Credentials } from './credentials.tsx';
import { type Person, PersonForm } from './person.tsx';

const WAYS_IN = { password: 'Password', single_sign_on: 'Single sign-on', invitation: 'An open invitation' };

export function StaffAndKeys() {
  const me = useStaff();
  const { money } = useFormat();
  const { nameOf } = useLocations();
  const staff = useAll<Person>('/v1/staff');
  const keys = useAll<KeyView>('/v1/keys').data?.filter(({ revoked_at }) => revoked_at === null);
  /** An empty id stands for someone new. */
  const [open_id, setOpenId] = useState<string | null>(null);
  const open = staff.data?.find(({ id }) => id === open_id);
  const keysOf = (id: string) => keys?.filter(({ staff_id }) => staff_id === id);
  const remove = useAction('remove staff', (id: string) => api.delete(path`/v1/staff/${id}`), {
    done: 'Removed',
    onDone: () => setOpenId(null),
  });

  function mayApprove({ role, limit_minor }: Person): string {
    if (['associate', 'integration', 'finance'].includes(role)) return '–';
    return limit_minor == null ? 'Any amount' : `Up to ${money(limit_minor)}`;
  }
  return (
    <Section
      title="People and systems"
      description="People sign in after an invitation. Systems use keys."
      actions={
        <Button leftSection={<UserPlus size={16} />} onClick={() => setOpenId('')}>
          Add someone
        </Button>
      }
    >
      <Loaded query={staff}>
        {(people) => (
          <DataTable
            rows={people}
            min_width={600}
            fz="sm"
            highlightOnHover
            columns={{
              Name: ({ id, name }) => (
                <Box maw={240}>
                  <Anchor
                    component="button"
                    size="sm"
                    fw={600}
                    ta="left"
                    className="typed"
                    onClick={() => setOpenId(id)}
                  >
                    {name ?? id}
                  </Anchor>
                  <Caption>{id}</Caption>
                </Box>
              ),
              Role: ({ role }) => <Badge color="gray">{words(role)}</Badge>,
              Locations: ({ location_ids }) => (location_ids ? location_ids.map(nameOf).join(', ') || 'None' : 'All'),
              'May approve': mayApprove,
              'Signs in by': ({ role, sign_in = [] }) =>
                role === 'integration'
                  ? '–'
                  : sign_in.map((way) => WAYS_IN[way]).join(', ') || <Badge color="yellow">Cannot sign in</Badge>,
              Keys: ({ id }) => keysOf(id)?.length,
            }}
          />
        )}
      </Loaded>
      <Drawer opened={open_id !== null} onClose={() => setOpenId(null)} title={open ? open.id : 'Add someone'}>
        <Stack key={open?.id} gap="lg">
          <PersonForm person={open} everyone={staff.data ?? []} onSaved={setOpenId} />
          {open && <Credentials person={open} keys={keysOf(open.id) ?? []} />}
          {open && open.id !== me.id && (
            <ConfirmButton
              label={`Remove ${open.name ?? open.id}`}
              warning="Their password and keys stop working, and conversations that they had claimed go back to the Inbox. What they did stays on record."
              onConfirm={() => remove.run(open.id)}
            />
          )}
        </Stack>
      </Drawer>
    </Section>
  );
}
