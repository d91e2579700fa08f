import { Button, Card, Grid, Group, Modal, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { CustomerSteps } from '../../case/customer-steps.tsx';
import { CaseLink, CaseStatus } from '../../case/labels.tsx';
import { ParcelSteps } from '../../case/parcel-steps.tsx';
import { type Chat, useSpecialistAction } from '../../case/specialist-action.ts';
import { path } from '../../lib/api.ts';
import { useNames } from '../../lib/names.ts';
import { useGet } from '../../lib/queries.ts';
import { useStaff } from '../../lib/session.ts';
import { Section } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { TasksOfCase } from '../tasks/task.tsx';
import { Customer } from './customer.tsx';
import { Packet } from './packet.tsx';
import { Reply } from './reply.tsx';
import { Transcript } from './transcript.tsx';

export const Conversation = ({ id }: { id: string }) => (
  <Loaded query={useGet<Chat>(path`/v1/cases/${id}`, {}, { live: true })}>
    {(chat) => (chat.kind === 'conversation' ? <Desk chat={chat} /> : <Empty title="This case is no conversation" />)}
  </Loaded>
);

function Desk({ chat }: { chat: Chat }) {
  const { person } = useNames();
  const me = useStaff();
  const { claimed_by, handoff } = chat.state;
  const may_act = chat.outcome === null && (claimed_by === null || claimed_by === me.id);
  return (
    <Stack gap="md">
      <Card padding="sm" px="lg">
        <Group gap="sm" mih={36}>
          <CaseLink of={chat} />
          <CaseStatus of={chat} />
          <Text size="sm" c="dimmed" mr="auto">
            {claimed_by && `Claimed by ${claimed_by === me.id ? 'you' : person(claimed_by)}`}
          </Text>
          {chat.outcome === null ? <Ownership chat={chat} may_act={may_act} /> : <Reopen chat={chat} />}
        </Group>
      </Card>
      <CustomerSteps of={chat} />
      <TasksOfCase id={chat.id} />
      <Grid>
        <Grid.Col span={{ base: 12, sm: 7 }}>
          <Section title="Transcript">
            <Transcript messages={chat.messages} />
            {may_act && <Reply chat={chat} />}
          </Section>
        </Grid.Col>
        <Grid.Col span={{ base: 12, sm: 5 }}>
          <Stack gap="md">
            <Customer chat={chat} may_act={may_act} />
            <ParcelSteps of={chat} />
            {handoff && <Packet packet={handoff} />}
          </Stack>
        </Grid.Col>
      </Grid>
    </Stack>
  );
}

function Reopen({ chat }: { chat: Chat }) {
  const reopen = useSpecialistAction(chat, 'reopen');
  return (
    <Button variant="default" {...reopen.button({})}>
      Reopen
    </Button>
  );
}

function Ownership({ chat, may_act }: { chat: Chat; may_act: boolean }) {
  const [closing, setClosing] = useState(false);
  const claim = useSpecialistAction(chat, 'claim');
  const handBack = useSpecialistAction(chat, 'hand_back', { done: 'The agent carries on' });
  const close = useSpecialistAction(chat, 'close', { done: 'Conversation closed', onDone: () => setClosing(false) });
  if (!may_act)
    return (
      <Button variant="default" {...claim.button({ take_over: true })}>
        Take over
      </Button>
    );
  return (
    <Group gap="xs">
      {chat.state.claimed_by === null && <Button {...claim.button({ take_over: false })}>Claim</Button>}
      {chat.state.handoff?.ended_at === null && (
        <Button variant="default" {...handBack.button({})}>
          Hand back
        </Button>
      )}
      <Button variant="default" onClick={() => setClosing(true)}>
        Close conversation
      </Button>
      <Modal opened={closing} onClose={() => setClosing(false)} title="Close this conversation?">
        <Text size="sm" mb="md">
          The customer is asked for a rating. Confirmed refunds are still seen through, and anything unconfirmed is
          withdrawn.
        </Text>
        <Button {...close.button({})}>Yes, close it</Button>
      </Modal>
    </Group>
  );
}
