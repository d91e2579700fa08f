import { Button, Divider, NativeSelect, Popover, Stack, Text } from '@mantine/core';
import { ChevronDown, CircleUser, LogOut } from 'lucide-react';
import { useLocation } from 'wouter';
import type { SessionView } from '../../../policy/contracts/sessions.ts';
import { useAction } from '../lib/action.ts';
import { api } from '../lib/api.ts';
import { forgetDrafts } from '../lib/drafts.ts';
import { enterSession, STAFF_ROLES, useSession } from '../lib/session.ts';
import { choices, words } from '../lib/words.ts';

export function AccountMenu() {
  const { staff, tenant, demo_tenants } = useSession();
  const [, navigate] = useLocation();
  const become = (session: SessionView | null) => {
    navigate('/');
    enterSession(session);
  };
  const change = useAction(
    'switch',
    (to: object) => api.post<SessionView>('/v1/session/switch', { tenant_id: tenant.id, role: staff.role, ...to }),
    { onDone: become },
  );
  const signOut = useAction('sign-out', () => api.delete('/v1/session'), {
    onDone() {
      forgetDrafts();
      become(null);
    },
  });
  const name = staff.name ?? staff.id;
  return (
    <Popover position="bottom-end" width={240} shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button
          variant="subtle"
          color="gray"
          px={6}
          maw={220}
          aria-label={`Account: ${name}`}
          leftSection={<CircleUser size={20} />}
          rightSection={<ChevronDown size={14} />}
        >
          {name}
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          <Text size="sm" c="dimmed">
            {words(staff.role)} at {tenant.name}
          </Text>
          {demo_tenants.length > 0 && (
            <>
              <NativeSelect
                label="Demo shop"
                value={tenant.id}
                data={choices(demo_tenants)}
                onChange={({ target }) => change.run({ tenant_id: target.value })}
              />
              <NativeSelect
                label="Demo role"
                value={staff.role}
                data={choices(STAFF_ROLES)}
                onChange={({ target }) => change.run({ role: target.value })}
              />
              <Divider />
            </>
          )}
          <Button variant="default" leftSection={<LogOut size={16} />} {...signOut.button()}>
            Sign out
          </Button>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
