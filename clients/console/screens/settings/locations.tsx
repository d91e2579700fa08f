import { Autocomplete, Badge, Button, Group, NativeSelect, NumberInput, SimpleGrid, TextInput } from '@mantine/core';
import type { LocationInput } from '../../../../policy/contracts/retail.ts';
import type { PrinterView } from '../../../../policy/contracts/setup.ts';
import { path } from '../../../sdk/transport.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useAll } from '../../lib/queries.ts';
import { choices, words } from '../../lib/words.ts';
import { Form } from '../../ui/form.tsx';
import { Problem } from '../../ui/states.tsx';
import { AddressFields, addressOf, typedAddress } from './address-fields.tsx';
import { ChannelFields, namedChannels } from './channel-fields.tsx';
import { type RecordFormProps, RecordList } from './record-list.tsx';

type Location = LocationInput & { id: string };

export function Locations() {
  const printers = useAll<PrinterView>('/v1/printers').data;
  const test = useAction('test label', (id: string) => api.post(path`/v1/printers/${id}/test`), {
    done: 'A test label was sent',
  });

  function printer({ id }: Location) {
    const found = printers?.find(({ location_id }) => location_id === id);
    if (!found) return printers && 'None';
    return (
      <Group gap="xs">
        <Badge color={found.answers ? 'green' : 'red'}>{found.answers ? 'Answers' : 'Does not answer'}</Badge>
        <Button variant="default" size="compact-xs" {...test.button(id)}>
          Print a test
        </Button>
      </Group>
    );
  }

  return (
    <RecordList<Location>
      title="Locations"
      description="Whoever runs Makegood names label printers, with LABEL_PRINTERS."
      noun="location"
      url="/v1/locations"
      form={LocationForm}
      columns={{
        Kind: ({ kind }) => words(kind),
        City: { typed: true, cell: ({ address }) => address?.city },
        'Own alerts for': ({ staff_channels }) => Object.keys(staff_channels).map(words).join(', ') || '–',
        'Label printer': printer,
      }}
    />
  );
}

function LocationForm({ stored, put, onSaved }: RecordFormProps<Location>) {
  const form = useForm(null, {
    name: stored?.name ?? stored?.id ?? '',
    kind: stored?.kind ?? 'store',
    time_zone: stored?.time_zone ?? '',
    transfer_days: stored?.transfer_days ?? (2 as number | string),
    address: typedAddress(stored?.address),
    staff_channels: stored?.staff_channels ?? {},
  });
  const { name, time_zone, address, staff_channels } = form.values;
  const body = {
    ...stored,
    ...form.values,
    name: name.trim(),
    time_zone: time_zone || null,
    address: addressOf(address, stored?.address),
    staff_channels: namedChannels(staff_channels),
  };
  const save = useAction('location', () => put(body), { form, inline: true, done: 'Saved', onDone: onSaved });

  return (
    <Form gap="sm" onSubmit={() => save.run()}>
      <TextInput label="Name" required data-autofocus maxLength={200} {...form.field('name')} />
      <SimpleGrid cols={2} verticalSpacing="sm">
        <NativeSelect label="Kind" data={choices(['store', 'warehouse', 'online'])} {...form.field('kind')} />
        <NumberInput
          label="Days to reach another location"
          min={0}
          max={60}
          allowDecimal={false}
          required
          withAsterisk={false}
          {...form.field('transfer_days')}
        />
      </SimpleGrid>
      <Autocomplete
        label="Time zone"
        placeholder="The shop's own"
        data={Intl.supportedValuesOf('timeZone')}
        limit={8}
        {...form.field('time_zone')}
      />
      <AddressFields value={address} onChange={(typed) => form.set({ address: typed })} />
      <ChannelFields
        description="A role without an address here gets the shop's."
        value={staff_channels}
        onChange={(typed) => form.set({ staff_channels: typed })}
      />
      <Problem error={save.error} />
      <Button type="submit" loading={save.pending}>
        Save
      </Button>
    </Form>
  );
}
