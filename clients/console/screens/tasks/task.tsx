import { Anchor, Button, Card, Group, Paper, Stack, Text, Textarea } from '@mantine/core';
import { Link } from 'wouter';
import type { Page } from '../../../../policy/contracts/common.ts';
import type { TaskCompletion, TaskView } from '../../../../policy/contracts/tasks.ts';
import { permissionsOf } from '../../../../policy/staff/permissions.ts';
import { CaseLink } from '../../case/labels.tsx';
import { useAction } from '../../lib/action.ts';
import { api, fileUrl, path } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useLocations } from '../../lib/locations.ts';
import { useGet } from '../../lib/queries.ts';
import { useStaff } from '../../lib/session.ts';
import { duration, secondsSince, words } from '../../lib/words.ts';
import { Form } from '../../ui/form.tsx';
import { Problem } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';

/** On the case's own page, where its steps already cover the tasks that end with one. */
export function TasksOfCase({ id }: { id: string }) {
  const tasks = useGet<Page<TaskView>>('/v1/tasks', { case_id: id }, { live: true }).data?.items ?? [];
  return tasks.map((task) => !task.done_on_case && <Task key={task.id} task={task} on_case />);
}

export function Task({ task, on_case = false }: { task: TaskView; on_case?: boolean }) {
  const { id, case: aCase, said, text, file_ids, role, location_id, assigned_at } = task;
  const { nameOf } = useLocations();
  const may = permissionsOf(useStaff());
  const form = useForm(`task ${id}`, { text: '' });
  const { text: answer } = form.values;
  const done = useAction(
    `complete ${id}`,
    (completion: Partial<TaskCompletion>) => api.post(path`/v1/tasks/${id}/done`, completion),
    { form, inline: true },
  );
  const answers = said !== null && may.includes('answer_messages');
  const in_inbox = aCase.kind === 'conversation' && role === 'specialist' && may.includes('work_handoffs');
  const [place, what] = in_inbox
    ? ['/inbox', 'conversation']
    : task.subject === 'sweep_pulls_to_tick'
      ? ['/walk-list', 'walk-list']
      : ['/cases', 'case'];
  const about = [
    words(aCase.kind),
    aCase.order_id,
    nameOf(location_id),
    `for ${role}`,
    `${duration(secondsSince(assigned_at))} ago`,
  ];
  return (
    <Card component="article" aria-label={`${words(task.subject)}, ${aCase.reference}`} padding="md">
      <Form onSubmit={() => done.run({ text: answer })} gap="xs">
        <Group gap="xs">
          {!on_case && <CaseLink of={aCase} />}
          <Quiet>{about.filter(Boolean).join(' · ')}</Quiet>
        </Group>
        <Stack gap="xs">
          <Text className="typed">{said === null ? text : 'The customer wrote:'}</Text>
          {said !== null && (
            <Paper px="sm" py={8} bg="gray.1" className="typed" dir="auto">
              {said}
            </Paper>
          )}
          {file_ids.map((file_id) => (
            <Anchor key={file_id} href={fileUrl(file_id)} target="_blank" rel="noreferrer" size="sm" underline="always">
              Open the attachment
            </Anchor>
          ))}
        </Stack>
        {answers && <Textarea label="Answer, in English" autosize maxLength={1500} {...form.field('text')} />}
        <Problem error={done.error} />
        <Group justify="flex-end" gap="xs">
          {!on_case && (
            <Button component={Link} href={place + path`/${aCase.id}`} variant="default">
              Open the {what}
            </Button>
          )}
          {/* The next task moves up into this one's place, so the second half of a double click never counts. */}
          {!task.done_on_case && (
            <Button
              variant={answers ? 'default' : 'filled'}
              disabled={done.pending}
              onClick={({ detail }) => detail < 2 && done.run({})}
            >
              {said === null ? 'Mark as done' : 'Needs no answer'}
            </Button>
          )}
          {answers && (
            <Button type="submit" loading={done.pending} disabled={!answer.trim()}>
              Send the answer
            </Button>
          )}
        </Group>
      </Form>
    </Card>
  );
}
