import { Anchor, Button, Grid, Group, Stack, Text } from '@mantine/core';
import { ExternalLink } from 'lucide-react';
import { Link } from 'wouter';
import { countOf } from '../../../../policy/words.ts';
import { isBatch } from '../../../../policy/case-kinds.ts';
import type { CaseSummary, CaseView } from '../../../../policy/contracts/cases.ts';
import type { CustomerInput, OrderView } from '../../../../policy/contracts/retail.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import { Details } from '../../case/details.tsx';
import { CaseLink, CaseStatus } from '../../case/labels.tsx';
import { CancelCase, NextSteps } from '../../case/next-steps.tsx';
import { useCase } from '../../case/state.ts';
import { History, Messages, Money } from '../../case/story.tsx';
import { path } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useAll, useGet } from '../../lib/queries.ts';
import { useStaff } from '../../lib/session.ts';
import { words } from '../../lib/words.ts';
import { Facts, Page, Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';
import { ClaimSteps } from '../purchasing/claim-steps.tsx';
import { ApprovalBrief, questionOf, Verdict } from '../queue/brief.tsx';
import { Decision } from '../queue/decision.tsx';
import { Recall } from '../safety/recall.tsx';
import { SafetyReport } from '../safety/report.tsx';
import { TasksOfCase } from '../tasks/task.tsx';

/** A batch may have thousands, which its entries show better. */
const [MOST_DECISIONS, MOST_TO_DECIDE] = [20, 3];

export const CasePage = ({ id }: { id: string }) => (
  <Loaded query={useCase(id)}>{(aCase) => <Story of={aCase} />}</Loaded>
);

/** What can be done about a case, with any decision that it waits for. */
export function Work({ of }: { of: CaseView }) {
  const format = useFormat();
  const pending = of.approvals.filter(({ status }) => status === 'pending');
  return (
    <>
      {of.kind === 'safety_report' && <SafetyReport of={of} />}
      <NextSteps of={of} />
      {of.kind === 'supplier_claim' && <ClaimSteps of={of} />}
      {pending.length > MOST_TO_DECIDE && (
        <Anchor component={Link} href="/queue" size="sm">
          {countOf(pending.length, 'decision')} wait under Approvals
        </Anchor>
      )}
      {pending.slice(0, MOST_TO_DECIDE).map((approval) => (
        <Section key={approval.id} title={questionOf(approval, format)}>
          <ApprovalBrief approval={approval} />
          <Decision approval={approval} kind={of.kind} />
        </Section>
      ))}
    </>
  );
}

function Story({ of }: { of: CaseView }) {
  const { dateTime } = useFormat();
  const { role } = useStaff();
  const decided = of.approvals.filter(({ status }) => status !== 'pending');
  const is_batch = isBatch(of.kind);
  const models = [...new Set(of.model_calls.map(({ model, offline }) => (offline ? 'the offline model' : model)))];
  return (
    <Page
      title={`${words(of.kind)} ${of.reference}`}
      description={
        <Group gap="xs" mt={4}>
          <CaseStatus of={of} />
          Opened {dateTime(of.opened_at)}, under policy version {of.policy_version}
        </Group>
      }
      actions={
        <>
          <CancelCase of={of} />
          <Button
            component="a"
            href={of.temporal_url}
            target="_blank"
            rel="noreferrer"
            variant="default"
            rightSection={<ExternalLink size={14} />}
          >
            Temporal Web
          </Button>
        </>
      }
    >
      <Grid gap="lg">
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Stack gap="lg">
            <Work of={of} />
            {of.kind === 'recall' && <Recall of={of} />}
            <TasksOfCase id={of.id} />
            <Section title="What happened">
              {of.abridged && <Quiet>This batch is large, so only its latest steps are shown.</Quiet>}
              <History of={of} />
              {models.length > 0 && (
                <Quiet>{`${countOf(of.model_calls.length, 'call')} to ${models.join(', ')}.`}</Quiet>
              )}
            </Section>
            {!is_batch && of.kind !== 'supplier_claim' && (
              <Section title="Messages">
                <Messages of={of} />
              </Section>
            )}
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 5 }}>
          <Stack gap="lg">
            <Section title="Money">
              <Money of={of} />
            </Section>
            <Section title="Details">
              <Details of={of} />
              {is_batch && of.kind !== 'recall' && (role === 'supervisor' || role === 'admin') && (
                <Anchor component={Link} href="/store" size="sm">
                  See its entries under Store
                </Anchor>
              )}
            </Section>
            {decided.length > 0 && (
              <Section title="Decisions">
                {decided.slice(-MOST_DECISIONS).map((approval) => (
                  <Verdict key={approval.id} approval={approval} />
                ))}
              </Section>
            )}
            {of.order_id !== null && <Order id={of.order_id} case_id={of.id} />}
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}

function Order({ id, case_id }: { id: string; case_id: string }) {
  const { money, date } = useFormat();
  const order = useGet<OrderView>(path`/v1/orders/${id}`, {}, { live: true });
  const customer_id = order.data?.customer_id;
  const customer = useGet<CustomerInput>(customer_id ? path`/v1/customers/${customer_id}` : null).data;
  const cases = useAll<CaseSummary>('/v1/cases', { order_id: id });
  return (
    <Section title="The order">
      <Loaded query={order} quiet>
        {(found) => {
          const [{ placed_at, balance, status }, lines] = [found, paidLines(found)];
          return (
            <Facts
              facts={{
                Placed: `${date(placed_at)}, ${status}`,
                Customer: [customer?.name, customer?.email, customer?.phone].filter(Boolean).join('\n'),
                Lines:
                  lines.length > 5
                    ? countOf(lines.length, 'line')
                    : lines.map(({ qty, name, sku }) => `${qty} × ${name || sku}`).join('\n'),
                Paid: money(balance.paid_minor),
                Refunded: money(balance.refunded_minor),
                Reserved: money(balance.reserved_minor),
              }}
            />
          );
        }}
      </Loaded>
      <Loaded
        query={{ ...cases, data: cases.data?.filter((other) => other.id !== case_id) }}
        empty={<Quiet>Nothing else has been done for this order.</Quiet>}
      >
        {(others) =>
          others.map((other) => (
            <Group key={other.id} gap="xs">
              <CaseLink of={other} />
              <Text size="sm" mr="auto">
                {words(other.kind)}
              </Text>
              <CaseStatus of={other} />
            </Group>
          ))
        }
      </Loaded>
    </Section>
  );
}
