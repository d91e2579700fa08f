import { Button, Card, Group, SimpleGrid, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { Camera, ScanBarcode } from 'lucide-react';
import type { CaseSummary } from '../../../../policy/contracts/cases.ts';
import type { Page } from '../../../../policy/contracts/common.ts';
import type { ParcelView } from '../../../../policy/contracts/goods.ts';
import type { SaleSearch, SaleView } from '../../../../policy/contracts/till.ts';
import { useAction } from '../../lib/action.ts';
import { api, ApiError } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useScanField } from '../../lib/scanner.ts';
import { Form } from '../../ui/form.tsx';
import { Section } from '../../ui/page.tsx';
import { Problem } from '../../ui/states.tsx';
import type { EarlyScans } from './early-scans.ts';

export function ScanReceipt({
  label,
  early,
  onSale,
  onCase,
}: {
  label: string;
  early: EarlyScans;
  onSale: (search: SaleSearch) => void;
  onCase: (id: string) => void;
}) {
  const field = useScanField();
  const [typed, setTyped] = useInputState('');
  const find = useAction(
    'scan',
    async (number: string) => {
      // The next scan replaces this one.
      field.current?.select();
      early.listen();
      let found = false;
      try {
        found = (await api.get<Page<SaleView>>('/v1/sales', { number })).items.length > 0;
      } finally {
        if (!found) early.take();
      }
      if (found) return onSale({ number });
      const parcel = (await api.get<Page<ParcelView>>('/v1/parcels', { code: number })).items.find(
        ({ is_late }) => !is_late,
      );
      if (parcel) return onSale({ number: parcel.order_id });
      const [ticket] = (await api.get<Page<CaseSummary>>('/v1/cases', { kind: 'return', reference: number })).items;
      if (!ticket) throw new ApiError(404, `No sale or ticket has the number ${number}.`);
      onCase(ticket.id);
    },
    { inline: true },
  );
  return (
    <Card>
      <Form onSubmit={() => typed.trim() && !find.pending && find.run(typed.trim())}>
        <Group align="flex-end" gap="xs">
          <TextInput
            ref={field}
            label={label}
            placeholder="Scan or type the number"
            size="lg"
            flex={1}
            autoFocus
            autoComplete="off"
            maxLength={200}
            leftSection={<ScanBarcode size={22} />}
            value={typed}
            onChange={setTyped}
          />
          <Button type="submit" size="lg" loading={find.pending}>
            Find
          </Button>
        </Group>
        <Problem error={find.error} />
      </Form>
    </Card>
  );
}

export function FindByCustomer({ onSearch }: { onSearch: (search: SaleSearch) => void }) {
  const form = useForm('till clues', { email: '', phone: '', card_last_four: '', from: '', to: '' });
  const given: SaleSearch = Object.fromEntries(
    Object.entries(form.values).flatMap(([name, value]) => (value.trim() ? [[name, value.trim()]] : [])),
  );
  const find = useAction('search', () => api.get('/v1/sales', given), {
    form,
    inline: true,
    onDone: () => onSearch(given),
  });
  const field = (name: keyof typeof form.values) => ({ ...form.field(name), autoComplete: 'off' });
  return (
    <Section title="No receipt?" description="Search every store and the webshop.">
      <Form onSubmit={() => find.run()} gap="sm">
        <TextInput label="Email" inputMode="email" {...field('email')} />
        <SimpleGrid cols={2} spacing="sm">
          <TextInput label="Phone" inputMode="tel" {...field('phone')} />
          <TextInput label="Card's last four" inputMode="numeric" maxLength={4} {...field('card_last_four')} />
          <TextInput label="Bought from" type="date" {...field('from')} />
          <TextInput label="Bought until" type="date" {...field('to')} />
        </SimpleGrid>
        {find.error?.errors.length === 0 && <Problem error={find.error} />}
        <Button
          type="submit"
          variant="default"
          loading={find.pending}
          disabled={!(given.email ?? given.phone ?? given.card_last_four)}
        >
          Search
        </Button>
        <Button variant="subtle" leftSection={<Camera size={18} />} onClick={() => onSearch({})}>
          Use a photo of a receipt
        </Button>
      </Form>
    </Section>
  );
}
