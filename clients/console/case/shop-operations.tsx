import { Button, Group, List } from '@mantine/core';
import type { CaseView } from '../../../policy/contracts/cases.ts';
import { ConfirmButton } from '../ui/confirm.tsx';
import { Typed } from '../ui/text.tsx';
import { useCaseEvent } from './state.ts';
import { Step } from './step.tsx';

const STATUS = { queued: 'Waiting its turn', failing: 'No answer yet', refused: 'Refused' };

/** What a connected system has refused or not answered, and what a person can do about it. */
export function ShopOperations({ of }: { of: CaseView }) {
  const send = useCaseEvent(of, 'shop');
  const operations = of.unconfirmed_operations;
  return (
    <Step color="red" title="A connected system has not confirmed">
      <List size="sm">
        {operations.map(({ id, system, summary, status, cause }) => (
          <List.Item key={id}>
            {summary}
            <Typed>
              {system}: {STATUS[status]}
              {status === 'refused' && ` (${cause})`}
            </Typed>
          </List.Item>
        ))}
      </List>
      <Group gap="xs">
        <Button {...send.button({ type: 'shop', action: 'retry' })}>Try again</Button>
        <ConfirmButton
          label="Mark as done by hand"
          warning="None of this is sent again, and the case goes on as if the system had confirmed all of it."
          loading={send.pending}
          onConfirm={() => send.run({ type: 'shop', action: 'done' })}
        />
        {operations.some(({ may_give_up }) => may_give_up) && (
          <ConfirmButton
            label="Give up"
            warning="Check first that the system has not done it. The case goes on as if it had refused."
            loading={send.pending}
            onConfirm={() => send.run({ type: 'shop', action: 'give_up' })}
          />
        )}
      </Group>
    </Step>
  );
}
