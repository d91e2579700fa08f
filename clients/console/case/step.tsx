import { Alert, Button, type ButtonProps, NativeSelect, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { CaseView } from '../../../policy/contracts/cases.ts';
import type { PaymentMethod } from '../../../policy/contracts/retail.ts';
import { useFormat } from '../lib/format.ts';
import { choices } from '../lib/words.ts';
import { ConfirmButton } from '../ui/confirm.tsx';
import { Prose } from '../ui/text.tsx';
import { type EventFields, useCaseEvent } from './state.ts';

export const Step = ({
  title,
  says,
  color = 'yellow',
  children,
}: {
  title: string;
  says?: ReactNode;
  color?: string;
  children?: ReactNode;
}) => (
  <Alert color={color} title={title} role="group">
    <Stack gap="sm">
      {says && <Prose>{says}</Prose>}
      {children}
    </Stack>
  </Alert>
);

export function EventButton({ of, event, ...props }: ButtonProps & { of: CaseView; event: EventFields }) {
  const send = useCaseEvent(
    of,
    'entry_id' in event
      ? `${event.type} ${event.entry_id}`
      : 'sku' in event
        ? `${event.type} ${event.sku}`
        : event.type,
  );
  // The next step's button may take this one's place, so the second half of a double click never counts.
  return <Button {...props} loading={send.pending} onClick={({ detail }) => detail < 2 && send.run(event)} />;
}

export function ConfirmEvent({
  of,
  event,
  ...props
}: {
  of: CaseView;
  event: EventFields;
  label: string;
  warning: string;
}) {
  const send = useCaseEvent(of, event.type);
  return <ConfirmButton {...props} loading={send.pending} onConfirm={() => send.run(event)} />;
}

const WAYS_TO_PAY: PaymentMethod[] = ['card', 'cash', 'upi', 'other'];

export function WayToPay(props: {
  amount_minor: number;
  value: PaymentMethod;
  onChange: (method: PaymentMethod) => void;
}) {
  const { money } = useFormat();
  return (
    <NativeSelect
      label={`Take ${money(props.amount_minor)} by`}
      data={choices(WAYS_TO_PAY)}
      value={props.value}
      onChange={({ target }) => props.onChange(target.value as PaymentMethod)}
    />
  );
}
