import { Button, NativeSelect, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { OrderView } from '../../../../policy/contracts/retail.ts';
import { paidLines } from '../../../../policy/orders/paid-lines.ts';
import { type Chat, useSpecialistAction } from '../../case/specialist-action.ts';
import { useForm } from '../../lib/form.ts';
import { useFormat } from '../../lib/format.ts';
import { useAll } from '../../lib/queries.ts';
import { useStaff } from '../../lib/session.ts';
import { Form } from '../../ui/form.tsx';
import { MoneyInput } from '../../ui/money-input.tsx';
import { QuantityInput } from '../../ui/quantity-input.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';

interface Terms {
  order_id: string;
  /** By line. */
  quantities: Record<string, number | string>;
  amount_minor: number | null;
  resolution: 'refund' | 'store_credit';
  /** Unchosen at first, so that nobody pays for goods that are to come back by leaving a field alone. */
  refund_on: 'confirmation' | 'arrival' | '';
  note: string;
}

export function Exception({ chat, onDone }: { chat: Chat; onDone: () => void }) {
  const format = useFormat();
  const { limit_minor } = useStaff();
  const form = useForm<Terms>(`exception ${chat.id}`, {
    order_id: chat.order_id ?? '',
    quantities: {},
    amount_minor: null,
    resolution: 'refund',
    refund_on: '',
    note: '',
  });
  const terms = form.values;
  const [search] = useDebouncedValue(terms.order_id.trim(), 300);
  const found_orders = useAll<OrderView>(search ? '/v1/orders' : null, { search });
  const own = found_orders.data?.filter(({ customer_id }) => customer_id === chat.customer_id);
  const unknown = own?.length === 0 ? new Error('This customer has no order or receipt with that number') : null;
  const order = { ...found_orders, data: own?.[0], error: found_orders.error ?? unknown };
  const order_id = order.data?.id ?? search;
  const items = (order.data ? paidLines(order.data) : [])
    .map(({ line_id, sku }) => ({ line_id, sku, qty: Number(terms.quantities[line_id] ?? 0) }))
    .filter(({ qty }) => qty > 0);
  const exception = useSpecialistAction(chat, 'exception', {
    form,
    inline: true,
    done: 'Exception made',
    onDone,
    onDoneBefore: onDone,
  });
  const { amount_minor, resolution, refund_on, note } = terms;

  return (
    <Form
      onSubmit={() =>
        refund_on &&
        exception.run({ order_id, items, amount_minor: amount_minor ?? undefined, resolution, refund_on, note })
      }
    >
      <TextInput
        label="Order or receipt"
        {...form.field('order_id')}
        onChange={({ target }) => form.set({ order_id: target.value, quantities: {} })}
      />
      {order_id && (
        <Loaded query={order}>
          {(found) => (
            <>
              {paidLines(found).map(({ line_id, sku, name, qty, paid_minor }) => (
                <QuantityInput
                  key={line_id}
                  label={name || sku}
                  description={`Quantity to refund. Bought ${format.number(qty)} for ${format.money(paid_minor, found.currency)}.`}
                  placeholder="0"
                  max={qty}
                  hideControls
                  value={terms.quantities[line_id] ?? ''}
                  onChange={(value) => form.set({ quantities: { ...terms.quantities, [line_id]: value } })}
                />
              ))}
              <Quiet>
                {format.money(found.balance.refundable_minor, found.currency)} of this order can still be refunded.{' '}
                {limit_minor != null && `Your limit is ${format.money(limit_minor)}.`}
              </Quiet>
            </>
          )}
        </Loaded>
      )}
      <MoneyInput
        label="Lower amount"
        description="Leave it empty to give back what was paid for these items"
        currency={order.data?.currency}
        {...form.field('amount_minor')}
      />
      <SimpleGrid cols={2}>
        <NativeSelect
          label="As"
          data={[
            { value: 'refund', label: 'A refund' },
            { value: 'store_credit', label: 'Store credit' },
          ]}
          {...form.field('resolution')}
        />
        <NativeSelect
          label="When"
          required
          withAsterisk={false}
          data={[
            { value: '', label: 'Choose' },
            { value: 'confirmation', label: 'Now' },
            { value: 'arrival', label: 'Once it is back' },
          ]}
          {...form.field('refund_on')}
        />
      </SimpleGrid>
      <Textarea label="Note for the record" {...form.field('note')} />
      <Problem error={exception.error} />
      <Button type="submit" loading={exception.pending} disabled={items.length === 0}>
        Grant the exception
      </Button>
    </Form>
  );
}
