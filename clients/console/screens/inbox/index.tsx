import { Badge, Button, Card, Grid, Group, Text, UnstyledButton } from '@mantine/core';
import { Link, useRoute } from 'wouter';
import type { QueuedHandoff } from '../../../../policy/conversations/contracts.ts';
import { path } from '../../lib/api.ts';
import { useNames } from '../../lib/names.ts';
import { usePages } from '../../lib/queries.ts';
import { useStaff } from '../../lib/session.ts';
import { duration, words } from '../../lib/words.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Caption, Strong } from '../../ui/text.tsx';
import { Conversation } from './conversation.tsx';
import { Texts } from './texts.tsx';

export default function Inbox() {
  const open_id = useRoute('/inbox/:id')[1]?.id;
  const queue = usePages<QueuedHandoff>('/v1/handoffs', {}, { live: true });
  return (
    <Page
      title="Inbox"
      description="Conversations that need a person, oldest first."
      actions={
        open_id && (
          <Button component={Link} href="/inbox" variant="default">
            Messages without a case
          </Button>
        )
      }
    >
      <Grid>
        <Grid.Col span={{ base: 12, lg: 3 }}>
          <Card component="nav" aria-label="Hand-offs" padding={0}>
            <div style={{ maxHeight: open_id && '40vh', overflowY: 'auto' }}>
              <Loaded query={queue} empty={<Empty title="Nobody is waiting" />}>
                {(items) => items.map((item) => <Row key={item.case.id} {...item} open={item.case.id === open_id} />)}
              </Loaded>
              <More query={queue} />
            </div>
          </Card>
        </Grid.Col>
        <Grid.Col span={{ base: 12, lg: 9 }}>
          {open_id ? <Conversation key={open_id} id={open_id} /> : <Texts />}
        </Grid.Col>
      </Grid>
    </Page>
  );
}

function Row({
  case: aCase,
  packet,
  customer_name,
  request,
  claimed_by,
  waiting_seconds,
  open,
}: QueuedHandoff & { open: boolean }) {
  const { person } = useNames();
  const me = useStaff();
  return (
    <UnstyledButton component={Link} href={path`/inbox/${aCase.id}`} className="pick-row" aria-current={open}>
      <Group justify="space-between" gap="xs">
        <Strong>{customer_name ?? 'Not verified'}</Strong>
        <Caption>{duration(waiting_seconds)}</Caption>
      </Group>
      <Text size="sm" c="dimmed" truncate>
        {request}
      </Text>
      <Group justify="space-between" gap="xs" mt={4}>
        <Caption>
          {packet ? words(packet.reason) : 'Draft to send'} · {aCase.reference}
        </Caption>
        <Badge color={claimed_by === null ? 'yellow' : claimed_by === me.id ? 'brand' : 'gray'}>
          {claimed_by === me.id ? 'Yours' : person(claimed_by) || 'Unclaimed'}
        </Badge>
      </Group>
    </UnstyledButton>
  );
}
