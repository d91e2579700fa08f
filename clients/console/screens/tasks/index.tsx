import { Card, Stack } from '@mantine/core';
import { CircleCheck } from 'lucide-react';
import type { TaskView } from '../../../../policy/contracts/tasks.ts';
import { usePages } from '../../lib/queries.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Task } from './task.tsx';

export default function Tasks() {
  const tasks = usePages<TaskView>('/v1/tasks', {}, { live: true });
  const empty = (
    <Card>
      <Empty icon={CircleCheck} title="Nothing to do">
        Messages to answer, parcels to look at and goods to send would be here.
      </Empty>
    </Card>
  );
  return (
    <Page title="To do" description="Work for your role and locations, oldest first.">
      <Stack maw={820}>
        <Loaded query={tasks} empty={empty}>
          {(items) => items.map((task) => <Task key={task.id} task={task} />)}
        </Loaded>
        <More query={tasks} />
      </Stack>
    </Page>
  );
}
