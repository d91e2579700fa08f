import { Badge, Button, NumberInput, SimpleGrid, TextInput } from '@mantine/core';
import type { SupplierInput } from '../../../../policy/contracts/retail.ts';
import { useAction } from '../../lib/action.ts';
import { useForm } from '../../lib/form.ts';
import { Form } from '../../ui/form.tsx';
import { Problem } from '../../ui/states.tsx';
import { type RecordFormProps, RecordList } from './record-list.tsx';

type Supplier = SupplierInput & { id: string };

export const Suppliers = () => (
  <RecordList<Supplier>
    title="Suppliers"
    description="A claim for defective goods goes to their email."
    noun="supplier"
    url="/v1/suppliers"
    form={SupplierForm}
    columns={{
      Email: { typed: true, cell: ({ email }) => email ?? <Badge color="yellow">None, so claims wait</Badge> },
      'Share claimed': ({ claim_terms }) => `${claim_terms.credit_pct}%`,
    }}
  />
);

function SupplierForm({ stored, put, onSaved }: RecordFormProps<Supplier>) {
  const form = useForm(null, {
    name: stored?.name ?? stored?.id ?? '',
    email: stored?.email ?? '',
    language: stored?.language ?? '',
    credit_pct: stored?.claim_terms.credit_pct ?? (100 as number | string),
    respond_within: stored?.claim_terms.respond_within ?? '',
  });
  const { name, email, language, credit_pct, respond_within } = form.values;
  const claim_terms = { credit_pct, respond_within: respond_within.trim() || undefined };
  const save = useAction(
    'supplier',
    () => put({ name: name.trim(), email: email.trim() || null, language: language.trim() || null, claim_terms }),
    { form, inline: true, done: 'Saved', onDone: onSaved },
  );

  return (
    <Form gap="sm" onSubmit={() => save.run()}>
      <TextInput label="Name" required data-autofocus maxLength={200} {...form.field('name')} />
      <TextInput label="Email for claims" type="email" {...form.field('email')} />
      <TextInput label="Language" placeholder="Such as nl" {...form.field('language')} />
      <SimpleGrid cols={2}>
        <NumberInput
          label="Share of the cost to claim"
          suffix="%"
          min={0}
          max={100}
          required
          withAsterisk={false}
          {...form.field('credit_pct')}
        />
        <TextInput label="Remind them after" placeholder="Such as 7d" {...form.field('respond_within')} />
      </SimpleGrid>
      <Problem error={save.error} />
      <Button type="submit" loading={save.pending}>
        Save
      </Button>
    </Form>
  );
}
