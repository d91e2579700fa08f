import { Anchor, Card, Group, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Mail } from 'lucide-react';
import type { DemoMail } from '../../../../policy/contracts/setup.ts';
import { api, fileUrl } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { words } from '../../lib/words.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Caption, Strong, Typed } from '../../ui/text.tsx';

export default function Mailbox() {
  const { dateTime } = useFormat();
  const query = useQuery({
    queryKey: ['mailbox'],
    queryFn: async () => (await api.get<{ items: DemoMail[] }>('/v1/demo/mailbox', { limit: 50 })).items,
    refetchInterval: 2000,
  });
  return (
    <Page title="Demo mailbox" description="The latest messages that a real shop would have sent.">
      <Loaded
        query={query}
        empty={
          <Empty title="Nothing yet" icon={Mail}>
            Take a return at the till, or ask the portal for a code.
          </Empty>
        }
      >
        {(mails) =>
          mails.map(({ id, at, channel, to, subject, text, file_ids, customer_url }) => (
            <Card key={id} component="article">
              <Stack gap="xs">
                <Strong>{subject}</Strong>
                <Caption>{`${words(channel ?? '')} to ${to} · ${dateTime(at)}`}</Caption>
                <Typed>{text}</Typed>
                <Group gap="md">
                  {customer_url && (
                    <Anchor href={customer_url} target="_blank" rel="noreferrer" size="sm">
                      The customer's page
                    </Anchor>
                  )}
                  {file_ids.map((file_id, index) => (
                    <Anchor key={file_id} href={fileUrl(file_id)} size="sm">
                      Attachment {index + 1}
                    </Anchor>
                  ))}
                </Group>
              </Stack>
            </Card>
          ))
        }
      </Loaded>
    </Page>
  );
}
