import { Alert, Button, Grid, Group, Stack } from '@mantine/core';
import { Printer } from 'lucide-react';
import { useEffect } from 'react';
import { Link } from 'wouter';
import type { CaseView } from '../../../../policy/contracts/cases.ts';
import { Details } from '../../case/details.tsx';
import { CaseStatus } from '../../case/labels.tsx';
import { CancelCase, NextSteps } from '../../case/next-steps.tsx';
import { exchangeOf, useCase } from '../../case/state.ts';
import { Messages, Money } from '../../case/story.tsx';
import { path } from '../../lib/api.ts';
import { useProse } from '../../lib/prose.ts';
import { useStaff } from '../../lib/session.ts';
import { Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Verdict } from '../queue/brief.tsx';
import { NoApprover } from '../queue/no-approver.tsx';
import { TasksOfCase } from '../tasks/task.tsx';
import { OpenReturns } from './open-returns.tsx';
import { Slip } from './slip.tsx';

interface Props {
  location_id: string;
  /** It has only just been confirmed at this till. */
  is_fresh: boolean;
  onShown: () => void;
}

export const Outcome = ({ id, ...props }: Props & { id: string }) => (
  <Loaded query={useCase(id)}>{(aCase) => <Progress of={aCase} {...props} />}</Loaded>
);

function Progress({ of, location_id, is_fresh, onShown }: Props & { of: CaseView }) {
  const [prose, staff] = [useProse(), useStaff()];
  const approval = of.outcome === 'cancelled' ? undefined : of.approvals.at(-1);
  // Only the answer to the associate's own Enter moves the focus. Cash that falls due later leaves it where it is.
  useEffect(() => {
    if (!is_fresh) return;
    document.querySelector<HTMLElement>('[data-hands-over-cash]')?.focus();
    onShown();
  }, [is_fresh, onShown]);
  return (
    <Grid gap="lg">
      <Grid.Col span={{ base: 12, sm: 7.5 }}>
        <Stack gap="lg">
          <Section
            title={`Return ${of.reference}`}
            actions={
              <div role="status">
                <CaseStatus of={of} />
              </div>
            }
          >
            <Money of={of} />
            {approval?.status === 'pending' ? (
              <>
                <Alert color="yellow" title="A supervisor has been asked" className="typed" role="note">
                  {prose([...approval.policy_lines, 'Their answer will appear here.'].join('\n'))}
                </Alert>
                {approval.requested_by === staff.id && <NoApprover {...approval} is_asked />}
              </>
            ) : (
              approval && <Verdict approval={approval} />
            )}
            <NextSteps of={of} at_till location_id={location_id} />
            <Group gap="xs">
              <Button variant="default" leftSection={<Printer size={16} />} onClick={() => print()}>
                {exchangeOf(of) ? 'Print the exchange ticket' : 'Print the slip'}
              </Button>
              <Button component={Link} href={path`/cases/${of.id}`} variant="subtle">
                Open the case
              </Button>
              <CancelCase of={of} />
            </Group>
          </Section>
          <TasksOfCase id={of.id} />
          <Section title="What the customer is told">
            <Messages of={{ ...of, messages: of.messages.slice(-2) }} />
          </Section>
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, sm: 4.5 }}>
        <Stack gap="lg">
          <OpenReturns location_id={location_id} but={of.id} />
          <Section title="Details">
            <Details of={of} />
          </Section>
        </Stack>
      </Grid.Col>
      <Slip of={of} />
    </Grid>
  );
}
