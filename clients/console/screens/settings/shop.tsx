import { Autocomplete, Button, SimpleGrid, TextInput } from '@mantine/core';
import mergePatch from 'json-merge-patch';
import type { PolicyView } from '../../../../policy/contracts/policy.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useGet } from '../../lib/queries.ts';
import { Form } from '../../ui/form.tsx';
import { Section } from '../../ui/page.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';
import { AddressFields, addressOf, typedAddress } from './address-fields.tsx';
import { ChannelFields, namedChannels } from './channel-fields.tsx';

export const Shop = () => (
  <Loaded query={useGet<PolicyView>('/v1/policy')}>
    {(policy) => <ShopForm key={policy.version} policy={policy} />}
  </Loaded>
);

function ShopForm({ policy }: { policy: PolicyView }) {
  const { seller } = policy.books;
  const form = useForm(`shop ${policy.version}`, {
    name: policy.name,
    time_zone: policy.time_zone,
    legal_name: seller?.legal_name ?? '',
    tax_id: seller?.tax_id ?? '',
    registration_id: seller?.registration_id ?? '',
    address: typedAddress(seller?.address),
    staff_channels: policy.messages.staff_channels ?? {},
  });
  const { name, time_zone, legal_name, tax_id, registration_id, address, staff_channels } = form.values;
  const has_seller = [legal_name, tax_id, ...Object.values(address)].some(Boolean);
  const patch = {
    version: policy.version,
    name: name.trim(),
    time_zone,
    books: {
      seller: has_seller
        ? {
            legal_name: legal_name.trim(),
            tax_id: tax_id.replaceAll(/\s/g, ''),
            registration_id: registration_id.trim() || null,
            address: addressOf(address),
          }
        : null,
    },
    messages: {
      staff_channels: mergePatch.generate(policy.messages.staff_channels ?? {}, namedChannels(staff_channels)) as
        | object
        | undefined,
    },
  };
  const save = useAction('shop', () => api.patch('/v1/policy', patch), { form, inline: true, done: 'Saved' });

  return (
    <Form maw={720} onSubmit={() => save.run()}>
      <Section title="The shop" description={`It sells in ${policy.currency}.`}>
        <SimpleGrid cols={2}>
          <TextInput label="As customers know it" required {...form.field('name')} />
          <Autocomplete
            label="Time zone"
            required
            data={Intl.supportedValuesOf('timeZone')}
            limit={8}
            {...form.field('time_zone')}
          />
        </SimpleGrid>
        <ChannelFields
          description="For locations without their own. The admin's address serves every role that has none."
          value={staff_channels}
          onChange={(typed) => form.set({ staff_channels: typed })}
        />
      </Section>
      <Section title="On credit notes">
        <TextInput label="Legal name" required={has_seller} {...form.field('legal_name')} />
        <SimpleGrid cols={2}>
          <TextInput label="VAT number or GSTIN" required={has_seller} {...form.field('tax_id')} />
          <TextInput label="Registration number" {...form.field('registration_id')} />
        </SimpleGrid>
        <AddressFields required={has_seller} value={address} onChange={(typed) => form.set({ address: typed })} />
      </Section>
      <Problem error={save.error} />
      <Button type="submit" loading={save.pending} mr="auto">
        Save
      </Button>
    </Form>
  );
}
