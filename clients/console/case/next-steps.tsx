import { Anchor, Button, Group } from '@mantine/core';
import { Link } from 'wouter';
import { countOf } from '../../../policy/words.ts';
import type { CaseView } from '../../../policy/contracts/cases.ts';
import { onlyAwaitsPayout } from '../../../policy/ledger/tenders.ts';
import { path } from '../lib/api.ts';
import { useDraft } from '../lib/drafts.ts';
import { useStaff } from '../lib/session.ts';
import { words } from '../lib/words.ts';
import { PhotoPicker, retakeAdvice } from '../ui/photos.tsx';
import { CustomerSteps } from './customer-steps.tsx';
import { Collection, Transfers } from './exchange-steps.tsx';
import { ParcelSteps } from './parcel-steps.tsx';
import { AnnouncedSteps } from './return-steps.tsx';
import { ShopOperations } from './shop-operations.tsx';
import { mayWork, returnState, useCaseEvent } from './state.ts';
import { ConfirmEvent, EventButton, Step } from './step.tsx';

interface Props {
  of: CaseView;
}

/** Those of the latest step that had any, without the admins' copies. The timeline has the rest. */
function unsentToStaff({ timeline }: CaseView): string {
  const failed = timeline.filter(({ status }) => status === 'failed');
  const textOf = ({ summary }: (typeof failed)[number]) => summary.slice(summary.indexOf('): ') + 3);
  const own = failed.filter((entry) => !failed.some((other) => textOf(entry).endsWith(`\n${textOf(other)}`)));
  return own.flatMap(({ at, summary }) => (at === own.at(-1)?.at ? summary : [])).join('\n\n');
}

/** Whatever a person can do now to move the case on, or to mend it. `at_till` means that the customer is there. */
export function NextSteps({ of, at_till = false, location_id }: Props & { at_till?: boolean; location_id?: string }) {
  const staff = useStaff();
  if (!mayWork(staff, of)) return null;
  const { attention, waiting_for, question } = of;
  return (
    <>
      <CustomerSteps of={of} at_till={at_till} location_id={location_id} />
      {attention.includes('shop_failed') && <ShopOperations of={of} />}
      {waiting_for === 'photos' && of.kind === 'return' && <MorePhotos of={of} />}
      {waiting_for === 'transfer' && <Transfers of={of} location_id={location_id} />}
      {of.kind === 'return' && <AnnouncedSteps of={of} />}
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
  const [kept_photo_ids, keep] = useDraft<string[]>(`kept photos ${of.id}`, []);
  const send = useCaseEvent(of, 'photos', { clear });
  const borderline = (request?.retakes ?? []).filter((retake) => retake.borderline).map(({ file_id }) => file_id);
  const asks = [
    request?.note,
    ...(request?.retakes ?? []).map(retakeAdvice),
    ...(request?.angles ?? []).map((angle) => `Show this view: ${words(angle)}.`),
  ];
  return (
    <Step
      title={request?.missing ? `${countOf(request.missing, 'more photo')} needed` : 'More photos needed'}
      says={asks.filter(Boolean).join('\n')}
    >
      <PhotoPicker
        ids={ids}
        onChange={setIds}
        earlier={earlier}
        kept={{ ids: kept_photo_ids, add: (id) => keep([...kept_photo_ids, id]) }}
      />
      <Group>
        <Button disabled={ids.length === 0} {...send.button({ type: 'photos', photo_file_ids: ids, kept_photo_ids })}>
          {' '}
          Add to the case{' '}
        </Button>
        {borderline.length > 0 && (
          <Button
            variant="default"
            {...send.button({ type: 'photos', photo_file_ids: borderline, kept_photo_ids: borderline })}
          >
            The soft photos are sharp enough
          </Button>
        )}
      </Group>
    </Step>
  );
}

export function CancelCase({ of }: Props) {
  const staff = useStaff();
  const unpaid = of.kind === 'return' ? of.remedies.find(({ tenders }) => onlyAwaitsPayout(tenders)) : undefined;
  const { method = 'in_hand', counted, sent, withdrawal, resolution_type } = returnState(of);
  // The customer may think better of a withdrawal while they still have the goods.
  const is_unsent = method === 'in_hand' ? Boolean(withdrawal) && resolution_type === 'exchange' : !counted && !sent;
  const undoable = of.remedies.every(
    (remedy) =>
      remedy.status === 'released' ||
      ((!remedy.owed || is_unsent) && (remedy.status === 'reserved' || remedy === unpaid)),
  );
  if (of.kind === 'safety_report' || of.kind === 'recall') return null;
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
