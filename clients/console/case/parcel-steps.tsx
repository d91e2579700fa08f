import { Group } from '@mantine/core';
import { useState } from 'react';
import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { PaymentMethod } from '../../../policy/contracts/retail.ts';
import type { WriteView } from '../../../policy/conversations/contracts.ts';
import { ConfirmButton } from '../ui/confirm.tsx';
import { ReceiveParcel } from './receive-parcel.tsx';
import { useParcels } from './return-steps.tsx';
import { type Chat, useSpecialistAction } from './specialist-action.ts';
import { EventButton, Step, WayToPay } from './step.tsx';

interface Props {
  chat: Chat;
  write: WriteView;
}

/** What a conversation's confirmed returns and exchanges still need from staff. */
export function ParcelSteps({ of }: { of: CaseView }) {
  const chat = of as Chat;
  const waitingFor = (what: string) => chat.state.writes.filter(({ waiting_for }) => waiting_for === what);
  // A payment counts towards the oldest difference.
  const [unpaid] = waitingFor('collection');
  return (
    <>
      {waitingFor('delivery').map((write) => (
        <Parcel key={write.id} chat={chat} write={write} />
      ))}
      {unpaid && <Difference key={unpaid.id} chat={chat} write={unpaid} />}
    </>
  );
}

function Parcel({ chat, write }: Props) {
  const parcels = useParcels(write.order_id).data ?? [];
  const lines = chat.remedies.find(({ id }) => id === write.remedy_id)?.lines ?? [];
  const parcel = parcels.find(
    ({ case_id, is_late, items }) =>
      !is_late && chat.state.return_case_ids.includes(case_id) && items.some(({ sku }) => sku === lines[0]?.sku),
  );
  return (
    <Step
      color="blue"
      title={`A parcel is expected for order ${write.order_id}`}
      says="When it comes, count what is in it. Only that is made good."
    >
      {parcel && <ReceiveParcel key={parcel.case_id} parcel={parcel} />}
      <Group gap="xs">
        <EndTheWait chat={chat} write={write} decision="go_ahead" />
        <EndTheWait chat={chat} write={write} decision="release" />
      </Group>
    </Step>
  );
}

function Difference({ chat, write }: Props) {
  const [method, setMethod] = useState<PaymentMethod>('card');
  return (
    <Step
      color="blue"
      title={`A price difference is due on order ${write.order_id}`}
      says="The new goods are held, and leave once the customer has paid."
    >
      <Group gap="xs" align="flex-end">
        <WayToPay amount_minor={write.to_collect_minor} value={method} onChange={setMethod} />
        <EventButton of={chat} event={{ type: 'collected', payment: { method } }}>
          Mark as received
        </EventButton>
        <EndTheWait chat={chat} write={write} decision="release" />
      </Group>
    </Step>
  );
}

const ENDINGS = {
  go_ahead: {
    label: 'Go ahead without it',
    warning: 'The customer gets what was agreed, though nothing has come back.',
  },
  release: { label: 'Call it off', warning: 'Reserved money and held goods are released, and the customer is told.' },
};

function EndTheWait({ chat, write, decision }: Props & { decision: keyof typeof ENDINGS }) {
  const decide = useSpecialistAction(chat, 'decide_return');
  return (
    <ConfirmButton
      {...ENDINGS[decision]}
      loading={decide.pending}
      onConfirm={() => decide.run({ write_id: write.id, decision })}
    />
  );
}
