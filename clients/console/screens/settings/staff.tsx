import { Anchor, Badge, Box, Button, Drawer, Stack } from '@mantine/core';
import { UserPlus } from 'lucide-react';
import { useState } from 'react';
import type { KeyView } from '../../../../policy/contracts/sessions.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { useAll } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Caption } from '../../ui/text.tsx';
import { Credentials } from './credentials.tsx';
import { type Person, PersonForm } from './person.tsx';

export function StaffAndKeys() {
  const { money } = useFormat();
  const { nameOf } = useLocations();
  const staff = useAll<Person>('/v1/staff');
  const keys = useAll<KeyView>('/v1/keys').data?.filter(({ revoked_at }) => revoked_at === null);
  /** An empty id stands for someone new. */
  const [open_id, setOpenId] = useState<string | null>(null);
  const open = staff.data?.find(({ id }) => id === open_id);
  const keysOf = (id: string) => keys?.filter(({ staff_id }) => staff_id === id);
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
              Keys: ({ id }) => keysOf(id)?.length,
            }}
          />
        )}
      </Loaded>
      <Drawer opened={open_id !== null} onClose={() => setOpenId(null)} title={open ? open.id : 'Add someone'}>
        <Stack key={open?.id} gap="lg">
          <PersonForm person={open} everyone={staff.data ?? []} onSaved={setOpenId} />
          {open && <Credentials person={open} keys={keysOf(open.id) ?? []} />}
        </Stack>
      </Drawer>
    </Section>
  );
}
