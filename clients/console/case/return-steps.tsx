import { Button, FileButton, Group, TextInput } from '@mantine/core';
import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { ParcelView } from '../../../policy/contracts/goods.ts';
import { useAction } from '../lib/action.ts';
import { uploadFile } from '../lib/api.ts';
import { useForm } from '../lib/form.ts';
import { useAll } from '../lib/queries.ts';
import { ReceiveParcel } from './receive-parcel.tsx';
import { returnState, useCaseEvent } from './state.ts';
import { Step } from './step.tsx';

export const useParcels = (code: string | null | undefined) =>
  useAll<ParcelView>(code ? '/v1/parcels' : null, { code });

/** What a return whose goods are still to come needs from staff. */
export function AnnouncedSteps({ of }: { of: CaseView }) {
  const { method = 'in_hand', counted, label, sent, terms, instructed_for } = returnState(of);
  const expected =
    method !== 'in_hand' &&
    !counted &&
    !terms?.keep_item &&
    of.order_id !== null &&
    !['cancelled', 'rejected', 'expired', 'refused'].includes(of.outcome ?? '');
  const parcel = useParcels(expected ? of.reference : null).data?.find(({ case_id }) => case_id === of.id);
  if (!expected || !parcel) return null;
  const tracking = sent?.tracking_number ?? label?.tracking_number;
  return (
    <>
      {instructed_for === 'post' && !label && <AttachLabel of={of} />}
      <Step
        color="blue"
        title={method === 'post' ? 'A parcel is expected' : 'The customer is to bring the goods'}
        says={[
          sent && 'It has been sent.',
          tracking && `Tracking number ${tracking}.`,
          'When it comes, count what is in it.',
        ]
          .filter(Boolean)
          .join(' ')}
      >
        <ReceiveParcel key={of.id} parcel={parcel} />
      </Step>
    </>
  );
}

function AttachLabel({ of }: { of: CaseView }) {
  const form = useForm(`label ${of.id}`, { carrier: '', tracking_number: '', file_id: '' });
  const upload = useAction(`label file ${of.id}`, uploadFile, { onDone: (file_id) => form.set({ file_id }) });
  const send = useCaseEvent(of, 'label', form);
  return (
    <Step
      title="The customer needs a label"
      says="Get one from your carrier and attach its PDF. It is sent to the customer."
    >
      <Group gap="xs" align="flex-end">
        <TextInput label="Carrier" {...form.field('carrier')} />
        <TextInput label="Tracking number" {...form.field('tracking_number')} />
        <FileButton accept="application/pdf" onChange={(file) => file && upload.run(file)}>
          {(props) => (
            <Button {...props} variant="default" loading={upload.pending}>
              {form.values.file_id ? 'Choose another PDF' : 'Choose the PDF'}
            </Button>
          )}
        </FileButton>
        <Button disabled={!form.values.file_id} {...send.button({ type: 'label', ...form.values })}>
          Send the label
        </Button>
      </Group>
    </Step>
  );
}
