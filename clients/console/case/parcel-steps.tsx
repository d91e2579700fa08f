import { Button, Group } from '@mantine/core';
import { useState } from 'react';
import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { OrderView, PaymentMethod } from '../../../policy/contracts/retail.ts';
import type { WriteView } from '../../../policy/conversations/contracts.ts';
import { paidLines } from '../../../policy/orders/paid-lines.ts';
import { path } from '../lib/api.ts';
import { useForm } from '../lib/form.ts';
import { useGet } from '../lib/queries.ts';
import { ConfirmButton } from '../ui/confirm.tsx';
import { QuantityInput } from '../ui/quantity-input.tsx';
import { type Chat, useSpecialistAction } from './specialist-action.ts';
import { useCaseEvent } from './state.ts';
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
  const announced = chat.remedies.find(({ id }) => id === write.remedy_id)?.lines ?? [];
  const order = useGet<OrderView>(path`/v1/orders/${write.order_id ?? ''}`).data;
  const nameOf = (line_id: string) => order && paidLines(order).find((line) => line.line_id === line_id)?.name;
  const form = useForm<Record<string, number | string>>(`parcel ${write.id}`, {});
  const send = useCaseEvent(chat, `arrived ${write.id}`, form);
  const counted = form.values;
  const items = announced.map(({ line_id, sku, qty }) => ({ sku, qty: Number(counted[line_id] ?? qty) }));
  return (
    <Step
      color="blue"
      title={`A parcel is expected for order ${write.order_id}`}
      says="When it comes, count what is in it. Only that is made good."
    >
      {announced.map(({ line_id, sku, qty }) => (
        <QuantityInput
          key={line_id}
          label={nameOf(line_id) || sku}
          description={`${qty} announced`}
          maw={320}
          max={qty}
          value={counted[line_id] ?? qty}
          onChange={(value) => form.set({ [line_id]: value })}
        />
      ))}
      <Group gap="xs">
        <Button
          loading={send.pending}
          onClick={({ detail }) => detail < 2 && send.run({ type: 'arrived', order_id: write.order_id, items })}
        >
          Mark as arrived
        </Button>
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
