import { Card, NativeSelect, Stack } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { CircleCheck } from 'lucide-react';
import type { TaskView } from '../../../../policy/contracts/tasks.ts';
import { audiencesOf } from '../../../../policy/staff/audiences.ts';
import { usePages } from '../../lib/queries.ts';
import { useStaff } from '../../lib/session.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Task } from './task.tsx';

const ROLES = [
  { value: '', label: 'For anyone' },
  ...['supervisor', 'specialist', 'associate', 'floor', 'purchasing'].map((value) => ({
    value,
    label: `For ${value}`,
  })),
];

export default function Tasks() {
  const [role, setRole] = useInputState('');
  const tasks = usePages<TaskView>('/v1/tasks', { role }, { live: true });
  const whose = !audiencesOf(useStaff()) && (
    <NativeSelect aria-label="For" data={ROLES} value={role} onChange={setRole} />
  );
  const empty = (
    <Card>
      <Empty icon={CircleCheck} title="Nothing to do">
        Messages to answer, parcels to look at and goods to send would be here.
      </Empty>
    </Card>
  );
  return (
    <Page title="To do" description="Work for your role and locations, oldest first." actions={whose}>
      <Stack maw={820}>
        <Loaded query={tasks} empty={empty}>
          {(items) => items.map((task) => <Task key={task.id} task={task} />)}
        </Loaded>
        <More query={tasks} />
      </Stack>
    </Page>
  );
}
