import { Group } from '@mantine/core';
import type { CaseView, RemedyView, TenderView } from '../../../policy/contracts/cases.ts';
import type { WayToPay } from '../../../policy/contracts/events.ts';
import { canBeMarkedPaid, isUnconfirmed } from '../../../policy/ledger/tenders.ts';
import { sum } from '../../../policy/money.ts';
import { permissionsOf } from '../../../policy/staff/permissions.ts';
import { useFormat } from '../lib/format.ts';
import { useStaff } from '../lib/session.ts';
import { words } from '../lib/words.ts';
import { ConfirmButton } from '../ui/confirm.tsx';
import { useCaseEvent } from './state.ts';
import { EventButton, Step } from './step.tsx';

interface Props {
  of: CaseView;
  remedies: RemedyView[];
  at_till?: boolean;
  /** Whose drawer it comes from. */
  location_id?: string;
  /** In a batch, whose customer this is. */
  entry?: { entry_id: string; order_id: string };
}

const tendersThatAre = (remedies: RemedyView[], ...statuses: string[]) =>
  remedies.flatMap(({ tenders }) => tenders).filter(({ status = '' }) => statuses.includes(status));

export const waitsForPerson = (remedy: RemedyView): boolean =>
  tendersThatAre([remedy], 'awaiting_person', 'failed', 'held').length > 0;

function whatToDo(due: TenderView[], money: (minor: number) => string): string {
  const parts = due
    .map(({ amount_minor, method, code }) => {
      const why = code ? ` (${words(code).toLowerCase()})` : '';
      return `${money(amount_minor)} ${words(method).toLowerCase()}${why}`;
    })
    .join(', ');
  if (due.some(isUnconfirmed))
    return `An unconfirmed refund may have been paid. Look at the payment provider before you pay anything. Mark this once all of it has been paid: ${parts}. If none has, a supervisor can send it again.`;
  if (due.some(({ status }) => status === 'failed'))
    return `The refund failed, so this is still owed: ${parts}. Pay it yourself and mark it, or have a supervisor choose another way.`;
  return due.every(({ method }) => method === 'cash')
    ? `Hand this over yourself: ${parts}.`
    : `No provider pays this. Refund it yourself, then mark it: ${parts}.`;
}

/** Money that no provider will pay until a person has acted. */
export function PaymentSteps({ of, remedies, entry, at_till = false, location_id }: Props) {
  const { money } = useFormat();
  const [due, held] = [
    remedies.flatMap(({ tenders }) => tenders).filter(canBeMarkedPaid),
    tendersThatAre(remedies, 'held'),
  ];
  const failed = due.some(({ status }) => status !== 'awaiting_person');
  const total = (tenders: TenderView[]) =>
    money(sum(tenders.map(({ amount_minor }) => amount_minor))) + (entry ? ` on order ${entry.order_id}` : '');

  const unconfirmed = due.some(isUnconfirmed);
  const entry_id = entry?.entry_id;
  return (
    <>
      {held.length > 0 && (
        <Step
          color="red"
          title={`Do not pay ${total(held)} yet`}
          says="This order was refunded outside Makegood. A supervisor must check whether that was for the same thing."
        >
          <Group gap="xs">
            <OtherWays of={of} entry_id={entry_id} seen="held" unconfirmed={unconfirmed} />
          </Group>
        </Step>
      )}
      {due.length > 0 && (
        <Step
          color={failed ? 'red' : 'yellow'}
          title={unconfirmed ? `Check whether ${total(due)} was paid` : `Pay out ${total(due)}`}
          says={whatToDo(due, money)}
        >
          <Group gap="xs">
            <EventButton
              of={of}
              event={{
                type: 'paid_out',
                amount_minor: sum(due.map(({ amount_minor }) => amount_minor)),
                told_in_person: at_till,
                location_id,
                entry_id,
              }}
              data-hands-over-cash={!failed || undefined}
            >
              Mark as paid
            </EventButton>
            {failed && held.length === 0 && (
              <OtherWays of={of} entry_id={entry_id} seen="failed" unconfirmed={unconfirmed} />
            )}
          </Group>
        </Step>
      )}
    </>
  );
}

interface OtherWaysProps {
  of: CaseView;
  entry_id: string | undefined;
  seen: 'failed' | 'held';
  unconfirmed: boolean;
}

function OtherWays({ of, entry_id, seen, unconfirmed }: OtherWaysProps) {
  const send = useCaseEvent(of, `pay_another_way ${entry_id}`);
  if (!permissionsOf(useStaff()).includes('mend_payments')) return null;
  const ways: [WayToPay, label: string, warning: string][] = [
    [
      'original',
      seen === 'held' ? 'Pay it as well' : 'Try the refund again',
      'The money goes out the way that was first planned.',
    ],
    ['store_credit', 'Give store credit', 'Ask the customer first. They get credit in place of their money.'],
    [
      'outside_refund',
      'Count the outside refund',
      'Nothing more is paid: the refund made at the provider settles this.',
    ],
  ];
  return ways.map(([way, label, warning]) => (
    <ConfirmButton
      key={way}
      variant="default"
      label={label}
      warning={
        unconfirmed && way !== 'outside_refund' ? `${warning} If the first refund was paid, this pays twice.` : warning
      }
      loading={send.pending}
      onConfirm={() => send.run({ type: 'pay_another_way', way, seen, entry_id })}
    />
  ));
}
