import { Badge, Button, Group, Modal, TextInput } from '@mantine/core';
import { useState } from 'react';
import type { CustomerInput } from '../../../../policy/contracts/retail.ts';
import { type Chat, useSpecialistAction } from '../../case/specialist-action.ts';
import { path } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useGet } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { Form } from '../../ui/form.tsx';
import { Facts, Section } from '../../ui/page.tsx';
import { Problem } from '../../ui/states.tsx';
import { Strong } from '../../ui/text.tsx';
import { Exception } from './exception.tsx';

/** Who is writing, and what this conversation has given them. */
export function Customer({ chat, may_act }: { chat: Chat; may_act: boolean }) {
  const format = useFormat();
  const [excepting, setExcepting] = useState(false);
  const { customer_id, order_id, remedies } = chat;
  const { data: customer } = useGet<CustomerInput>(customer_id && path`/v1/customers/${customer_id}`);
  return (
    <Section
      title="Customer"
      actions={customer_id ? <Badge color="green">Verified</Badge> : <Badge color="yellow">Not verified</Badge>}
    >
      {customer_id && (
        <Facts
          cols={1}
          facts={{
            Name: customer?.name ?? customer_id,
            Email: customer?.email,
            Phone: customer?.phone,
            Order: order_id,
          }}
        />
      )}
      {remedies.map(({ id, kind, status, amount_minor, currency }) => (
        <Group key={id} justify="space-between">
          <Strong>
            {words(kind)} of {format.money(amount_minor, currency)}
          </Strong>
          <Badge color={status === 'settled' ? 'green' : status === 'failed' ? 'red' : 'gray'}>{words(status)}</Badge>
        </Group>
      ))}
      {may_act && !customer_id && <Verify chat={chat} />}
      {may_act && customer_id && (
        <Button variant="light" onClick={() => setExcepting(true)}>
          Make an exception
        </Button>
      )}
      <Modal opened={excepting} onClose={() => setExcepting(false)} title="Refund outside policy">
        <Exception chat={chat} onDone={() => setExcepting(false)} />
      </Modal>
    </Section>
  );
}

function Verify({ chat }: { chat: Chat }) {
  const form = useForm(`verification ${chat.id}`, { customer_id: '' });
  const { customer_id } = form.values;
  const verify = useSpecialistAction(chat, 'verify', { form, inline: true });
  return (
    <Form onSubmit={() => verify.run({ customer_id: customer_id.trim() })} gap="xs">
      <TextInput
        label="Customer id"
        description="Only once you are sure who this is: they can then see and change that account’s orders."
        required
        {...form.field('customer_id')}
      />
      <Problem error={verify.error} />
      <Button type="submit" variant="light" loading={verify.pending}>
        Mark as verified
      </Button>
    </Form>
  );
}
