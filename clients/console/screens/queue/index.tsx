import {
  Button,
  Card,
  Divider,
  Grid,
  Group,
  NativeSelect,
  ScrollArea,
  Stack,
  Text,
  UnstyledButton,
} from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { ArrowRight, CircleCheck } from 'lucide-react';
import { Link, Redirect, useRoute } from 'wouter';
import { isBatch } from '../../../../policy/case-kinds.ts';
import type { QueuedApproval } from '../../../../policy/contracts/approvals.ts';
import { Details } from '../../case/details.tsx';
import { CaseLink } from '../../case/labels.tsx';
import { useCase } from '../../case/state.ts';
import { Messages, Money } from '../../case/story.tsx';
import { path } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { usePages } from '../../lib/queries.ts';
import { useStaff } from '../../lib/session.ts';
import { duration, words } from '../../lib/words.ts';
import { Page, Section } from '../../ui/page.tsx';
import { Photos } from '../../ui/photos.tsx';
import { Empty, Loaded, More } from '../../ui/states.tsx';
import { Strong } from '../../ui/text.tsx';
import { UnreadIssue } from '../store/unread-issue.tsx';
import { ApprovalBrief, Flags, questionOf, Verdict } from './brief.tsx';
import { Decision } from './decision.tsx';

const addressOf = ({ case_id, id }: QueuedApproval) => path`/queue/${case_id}/${id}`;

export default function Queue() {
  const staff = useStaff();
  const locations = useLocations();
  const [location_id, setLocation] = useInputState('');
  // The open approval is in the address, so no change to the list can put another under the pointer.
  const [, open] = useRoute('/queue/:case_id/:id');
  const role = staff.role === 'admin' ? null : staff.role;
  const filter = { status: 'pending', order: 'urgency', role, location_id, limit: 25 };
  const pending = usePages<QueuedApproval>('/v1/approvals', filter, { live: true });
  const queue = pending.data;
  const next = queue?.find(({ id }) => id !== open?.id);
  const empty = (
    <Empty icon={CircleCheck} title="Nothing is waiting">
      New requests appear here by themselves.
    </Empty>
  );
  return (
    <Page
      title="Approvals"
      description="Most urgent first. The first decision wins, here or in Slack."
      actions={
        <NativeSelect aria-label="Location" data={locations.filter} value={location_id} onChange={setLocation} />
      }
    >
      {!open && next && <Redirect to={addressOf(next)} replace />}
      <Grid gap="lg">
        <Grid.Col span={{ base: 12, sm: open ? 4.5 : 12, lg: open ? 4 : 12 }}>
          <Card padding={0} component="nav" aria-label="Waiting approvals">
            <ScrollArea.Autosize mah={{ base: 280, sm: 'calc(100dvh - 200px)' }} scrollbars="y">
              <Loaded query={pending} empty={empty}>
                {(items) =>
                  items.map((item) => (
                    <Row
                      key={item.id}
                      item={item}
                      place={locations.nameOf(item.location_id)}
                      current={item.id === open?.id}
                    />
                  ))
                }
              </Loaded>
              <More query={pending} />
            </ScrollArea.Autosize>
          </Card>
        </Grid.Col>
        {open && (
          <Grid.Col span={{ base: 12, sm: 7.5, lg: 8 }}>
            <Review key={open.id} id={open.id} case_id={open.case_id} next={next} />
          </Grid.Col>
        )}
      </Grid>
    </Page>
  );
}

function Row({ item, place, current }: { item: QueuedApproval; place: string; current: boolean }) {
  const { money } = useFormat();
  return (
    <UnstyledButton component={Link} href={addressOf(item)} className="pick-row" aria-current={current}>
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <Strong>
          {words(item.case.kind)} {item.case.reference}
        </Strong>
        <Strong>{item.amount_minor !== null && money(item.amount_minor, item.currency)}</Strong>
      </Group>
      <Text size="xs" c="dimmed" mb={6} lineClamp={1}>
        {[duration(item.elapsed_seconds), place, item.items[0]?.name].filter(Boolean).join(' · ')}
      </Text>
      <Flags approval={item} />
    </UnstyledButton>
  );
}

function Review({ id, case_id, next }: { id: string; case_id: string; next?: QueuedApproval }) {
  const format = useFormat();
  return (
    <Loaded query={useCase(case_id)} quiet>
      {(aCase) => {
        const approval = aCase.approvals.find((candidate) => candidate.id === id);
        if (!approval) return <Empty title="There is no such approval" />;
        const is_pending = approval.status === 'pending';
        return (
          <Stack gap="lg">
            <Section
              title={questionOf(approval, format)}
              description={
                <>
                  {words(aCase.kind)} <CaseLink of={aCase} />
                </>
              }
              actions={
                !is_pending &&
                next && (
                  <Button component={Link} href={addressOf(next)} rightSection={<ArrowRight size={16} />}>
                    Next
                  </Button>
                )
              }
            >
              <ApprovalBrief approval={approval} />
              {approval.photo_file_ids.length > 0 && <Photos ids={approval.photo_file_ids} />}
              <Divider />
              {!is_pending ? (
                <Verdict approval={approval} />
              ) : approval.subject === 'reading' ? (
                <UnreadIssue approval={approval} />
              ) : (
                <Decision approval={approval} kind={aCase.kind} />
              )}
            </Section>
            {/* A batch's money and messages are mostly other customers'. */}
            {!isBatch(aCase.kind) && (
              <Section title="The case">
                <Details of={aCase} cols={3} photos={approval.photo_file_ids.length === 0} />
                {aCase.remedies.length > 0 && <Money of={aCase} />}
                {aCase.messages.length > 0 && <Messages of={{ ...aCase, messages: aCase.messages.slice(-6) }} />}
              </Section>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}
