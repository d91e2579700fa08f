import { Badge, Button, Group, Modal } from '@mantine/core';
import { useState } from 'react';
import type { CustomerInput } from '../../../../policy/contracts/retail.ts';
import type { Chat } from '../../case/specialist-action.ts';
import { path } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useGet } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { Facts, Section } from '../../ui/page.tsx';
import { Strong } from '../../ui/text.tsx';
import { Exception } from './exception.tsx';
import { Verify } from './verify.tsx';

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
