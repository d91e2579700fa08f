import { Button, Card, Group, Stack, Text, Textarea } from '@mantine/core';
import type { InboxHandling, InboxView } from '../../../../policy/contracts/messages.ts';
import { useAction } from '../../lib/action.ts';
import { api, path } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { usePages } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { Form } from '../../ui/form.tsx';
import { Section } from '../../ui/page.tsx';
import { Photos } from '../../ui/photos.tsx';
import { Loaded, More, Problem } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';

/** Texts and emails that answer no question of ours, so that no case has taken them up. */
export function Texts() {
  const texts = usePages<InboxView>('/v1/messages', { status: 'for_staff' }, { live: true });
  return (
    <Section title="Messages without a case">
      <Loaded query={texts} empty={<Quiet>No text or email is waiting for an answer.</Quiet>}>
        {(items) => items.map((message) => <Incoming key={message.id} message={message} />)}
      </Loaded>
      <More query={texts} />
    </Section>
  );
}

function Incoming({ message }: { message: InboxView }) {
  const { id, from, channel, customer_ids, text, english, file_ids, media_problems, received_at } = message;
  const { dateTime } = useFormat();
  const form = useForm(`message ${id}`, { text: '' });
  const { text: answer } = form.values;
  const handle = useAction(
    `handle ${id}`,
    (handling: Partial<InboxHandling>) => api.post(path`/v1/messages/${id}/handled`, handling),
    { form, inline: true },
  );
  const sender = [from, message.subject, words(channel), ...customer_ids, dateTime(received_at)];
  return (
    <Card component="article" aria-label={`Message from ${from}`} padding="md">
      <Stack gap="xs">
        <Quiet>{sender.filter(Boolean).join(' · ')}</Quiet>
        <Text className="typed" dir="auto">
          {text}
        </Text>
        {english && <Quiet>{`Machine translation: ${english}`}</Quiet>}
        {file_ids.length > 0 && <Photos ids={file_ids} />}
        {media_problems.length > 0 && <Quiet>{media_problems.join(' ')}</Quiet>}
        <Form onSubmit={() => handle.run({ text: answer })} gap="xs">
          <Textarea label="Answer, in English" autosize maxLength={1500} {...form.field('text')} />
          <Problem error={handle.error} />
          <Group justify="flex-end" gap="xs">
            {/* The next message moves up into this one's place, so the second half of a double click never counts. */}
            <Button variant="default" disabled={handle.pending} onClick={({ detail }) => detail < 2 && handle.run({})}>
              Needs no answer
            </Button>
            <Button type="submit" loading={handle.pending} disabled={!answer.trim()}>
              Send the answer
            </Button>
          </Group>
        </Form>
      </Stack>
    </Card>
  );
}
