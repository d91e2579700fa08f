import { Anchor, Button, Group } from '@mantine/core';
import { useState } from 'react';
import { Link } from 'wouter';
import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { PaymentMethod } from '../../../policy/contracts/retail.ts';
import { onlyAwaitsPayout } from '../../../policy/ledger/tenders.ts';
import { path } from '../lib/api.ts';
import { useDraft } from '../lib/drafts.ts';
import { useFormat } from '../lib/format.ts';
import { useLocations } from '../lib/locations.ts';
import { useStaff } from '../lib/session.ts';
import { count, words } from '../lib/words.ts';
import { PhotoPicker, retakeAdvice } from '../ui/photos.tsx';
import { CustomerSteps } from './customer-steps.tsx';
import { ParcelSteps } from './parcel-steps.tsx';
import { ShopOperations } from './shop-operations.tsx';
import { mayWork, returnState, useCaseEvent } from './state.ts';
import { ConfirmEvent, EventButton, Step, WayToPay } from './step.tsx';

interface Props {
  of: CaseView;
}

const unsentToStaff = ({ timeline }: CaseView): string =>
  timeline.flatMap(({ status, summary }) => (status === 'failed' ? summary : [])).join('\n\n');

/** Whatever a person can do now to move the case on, or to mend it. `at_till` means that the customer is there. */
export function NextSteps({ of, at_till = false }: Props & { at_till?: boolean }) {
  const staff = useStaff();
  if (!mayWork(staff, of)) return null;
  const { attention, waiting_for, question } = of;
  return (
    <>
      <CustomerSteps of={of} at_till={at_till} />
      {attention.includes('shop_failed') && <ShopOperations of={of} />}
      {waiting_for === 'photos' && <MorePhotos of={of} />}
      {waiting_for === 'transfer' && <Arrival of={of} />}
      {of.kind === 'conversation' ? <ParcelSteps of={of} /> : waiting_for === 'collection' && <Collection of={of} />}
      {question && question.options.length > 0 && (
        <Step title="The customer has a choice" says="If they tell you their answer, record it here.">
          <Group gap="xs">
            {question.options.map(({ value, label }) => (
              <EventButton
                key={value}
                of={of}
                event={{ type: 'reply', text: value }}
                variant="default"
                className="wrapping"
              >
                {label}
              </EventButton>
            ))}
          </Group>
        </Step>
      )}
      {waiting_for === 'specialist' && (
        <Step title="The customer is waiting for a specialist">
          <Anchor component={Link} href={path`/inbox/${of.id}`} size="sm" underline="always">
            Open it in the inbox
          </Anchor>
        </Step>
      )}
      {attention.includes('staff_untold') && (
        <Step color="red" title="Pass this on, because it could not be sent" says={unsentToStaff(of)} />
      )}
      {attention.includes('overdue') && of.kind === 'late_order' && waiting_for === 'delivery' && (
        <Step title="Find this order" says="It is long past its promise, and nobody has reported it as delivered." />
      )}
      {attention.includes('no_workflow') && (
        <Step color="red" title="This case has stopped" says="Resuming it repeats nothing that it has already done.">
          <Group>
            <EventButton of={of} event={{ type: 'resume' }}>
              Resume
            </EventButton>
          </Group>
        </Step>
      )}
      {attention.includes('parked') && (
        <Step
          color="red"
          title="A step keeps failing"
          says="Nothing is lost, and it is tried again now and then. Once an engineer has mended the cause, try it now."
        >
          <Group>
            <EventButton of={of} event={{ type: 'resume' }}>
              Try again
            </EventButton>
            <Anchor href={of.temporal_url} target="_blank" rel="noreferrer" size="sm" underline="always">
              Open the workflow
            </Anchor>
          </Group>
        </Step>
      )}
      {attention.includes('stalled') && (
        <Step
          color="red"
          title="This case is not moving"
          says="An engineer should look at its workflow and the worker's log."
        >
          <Anchor href={of.temporal_url} target="_blank" rel="noreferrer" size="sm" underline="always">
            Open the workflow
          </Anchor>
        </Step>
      )}
    </>
  );
}

function MorePhotos({ of }: Props) {
  const { photo_request: request, photo_file_ids: earlier } = returnState(of);
  const [ids, setIds, clear] = useDraft<string[]>(`photos ${of.id}`, []);
  const send = useCaseEvent(of, 'photos', { clear });
  const asks = [
    request?.note,
    ...(request?.retakes ?? []).map(retakeAdvice),
    ...(request?.angles ?? []).map((angle) => `Show this view: ${words(angle)}.`),
  ];
  return (
    <Step
      title={request?.missing ? `${count(request.missing, 'more photo')} needed` : 'More photos needed'}
      says={asks.filter(Boolean).join('\n')}
    >
      <PhotoPicker ids={ids} onChange={setIds} earlier={earlier} />
      <Group>
        <Button disabled={ids.length === 0} {...send.button({ type: 'photos', photo_file_ids: ids })}>
          Add to the case
        </Button>
      </Group>
    </Step>
  );
}

const goodsOf = (of: CaseView) =>
  returnState(of)
    .exchange?.wanted.map(({ qty, name }) => `${qty} × ${name}`)
    .join(', ');

const NotFound = ({ of }: Props) => (
  <ConfirmEvent
    of={of}
    event={{ type: 'not_found' }}
    label="Report as not found"
    warning="The goods are taken off stock there, and the next source is tried."
  />
);

function Arrival({ of }: Props) {
  const { date } = useFormat();
  const { nameOf } = useLocations();
  const { exchange, stock_source_store_id: source = null } = returnState(of);
  const due = exchange?.collection_date ? `, for collection from ${date(exchange.collection_date)}` : '';
  return (
    <Step
      color="blue"
      title={exchange ? `On its way from ${nameOf(source)}` : 'A parcel is on its way'}
      says={exchange && `${goodsOf(of)} is held, and goes to ${nameOf(exchange.collect_location_id)}${due}.`}
    >
      <Group gap="xs">
        <EventButton of={of} event={{ type: 'arrived' }}>
          Mark as arrived
        </EventButton>
        {exchange && <NotFound of={of} />}
      </Group>
    </Step>
  );
}

function Collection({ of }: Props) {
  const { dateTime } = useFormat();
  const { nameOf } = useLocations();
  const [method, setMethod] = useState<PaymentMethod>('card');
  const { exchange } = returnState(of);
  const to_pay = exchange?.price_difference_minor ?? 0;
  const until = exchange?.hold_expires_at ? ` until ${dateTime(exchange.hold_expires_at)}` : '';
  return (
    <Step
      color="blue"
      title="Ready to collect"
      says={exchange && `${goodsOf(of)} is held at ${nameOf(exchange.collect_location_id)}${until}.`}
    >
      <Group gap="xs" align="flex-end">
        {to_pay > 0 && <WayToPay amount_minor={to_pay} value={method} onChange={setMethod} />}
        <EventButton of={of} event={{ type: 'collected', ...(to_pay > 0 && { payment: { method } }) }}>
          Mark as collected
        </EventButton>
        {exchange && (
          <>
            <EventButton of={of} event={{ type: 'extend_hold' }} variant="default">
              Hold for longer
            </EventButton>
            <NotFound of={of} />
          </>
        )}
      </Group>
    </Step>
  );
}

export function CancelCase({ of }: Props) {
  const staff = useStaff();
  const unpaid = of.kind === 'return' ? of.remedies.find(({ tenders }) => onlyAwaitsPayout(tenders)) : undefined;
  const undoable = of.remedies.every(
    (remedy) => remedy.status === 'released' || (!remedy.owed && (remedy.status === 'reserved' || remedy === unpaid)),
  );
  if (of.status === 'closed' || of.outcome !== null || !undoable || !mayWork(staff, of)) return null;
  const [label, warning] =
    of.kind === 'late_order'
      ? ['Stop the order', "Do this only at the customer's wish. The order is cancelled if it can still be stopped."]
      : unpaid
        ? [
            'Cancel the refund',
            'Do this only if no money has been handed over. The customer is told, and gets their goods back.',
          ]
        : ['Cancel the case', 'Reserved money and held goods are released, and any customer is told.'];
  return <ConfirmEvent of={of} event={{ type: 'cancel' }} label={label} warning={warning} />;
}
