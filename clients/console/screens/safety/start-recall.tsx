import { Autocomplete, Button, Group, Modal, Textarea, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useLocation } from 'wouter';
import type { CaseView } from '../../../../policy/contracts/cases.ts';
import type { StockedProduct } from '../../../../policy/contracts/till.ts';
import { path } from '../../../sdk/transport.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useAll } from '../../lib/queries.ts';
import { useSession } from '../../lib/session.ts';
import { Form } from '../../ui/form.tsx';
import { Problem } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';

interface Props {
  sku?: string;
  batch_id?: string | null;
}

export function StartRecall(goods: Props) {
  const [opened, { open, close }] = useDisclosure();
  if (!useSession().permissions.includes('start_recalls')) return null;
  return (
    <>
      <Button color="red" onClick={open}>
        Start a recall
      </Button>
      <Modal opened={opened} onClose={close} title="Start a recall">
        <RecallForm {...goods} />
      </Modal>
    </>
  );
}

function RecallForm({ sku = '', batch_id }: Props) {
  const [, navigate] = useLocation();
  const form = useForm(`recall ${sku} ${batch_id}`, {
    sku,
    batch_id: batch_id ?? '',
    sold_from: '',
    sold_to: '',
    reason: '',
  });
  const search = form.values.sku.trim();
  const products = useAll<StockedProduct>(search ? '/v1/products' : null, { search }, { keep: true }).data ?? [];
  const named = products.find((product) => product.sku === search);
  const start = useAction(
    `recall ${sku}`,
    (_: void, recall_id) => {
      const given = Object.entries(form.values).flatMap(([field, value]) =>
        value.trim() ? [[field, value.trim()] as const] : [],
      );
      return api.post<CaseView>('/v1/recalls', { ...Object.fromEntries(given), recall_id });
    },
    { form, inline: true, onDone: ({ id }) => navigate(path`/cases/${id}`) },
  );
  return (
    <Form onSubmit={() => start.run()}>
      <Autocomplete
        label="Product"
        description={named?.name ?? 'Its SKU. Type a name or scan it to find that'}
        required
        data={products.map((product) => product.sku)}
        filter={({ options }) => options}
        renderOption={({ option }) =>
          `${products.find((product) => product.sku === option.value)?.name} (${option.value})`
        }
        {...form.field('sku')}
      />
      <TextInput label="Lot" description="All lots, if you leave it empty" {...form.field('batch_id')} />
      <Group grow align="flex-start">
        <TextInput type="date" label="Sold from" {...form.field('sold_from')} />
        <TextInput type="date" label="Sold until" {...form.field('sold_to')} />
      </Group>
      <Quiet>
        A sale with no recorded lot counts if it was made on one of these days, or on any day if you give none.
      </Quiet>
      <Textarea
        label="Reason"
        description="The buyers read this"
        required
        autosize
        maxLength={500}
        {...form.field('reason')}
      />
      <Problem error={start.error} />
      <Button type="submit" loading={start.pending}>
        See whom it affects
      </Button>
      <Quiet>Nothing is taken off sale, and nobody is told, until it is approved.</Quiet>
    </Form>
  );
}
