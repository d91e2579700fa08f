import { Badge, Group, Text, TextInput } from '@mantine/core';
import { useDebouncedValue, useInputState } from '@mantine/hooks';
import { Search } from 'lucide-react';
import type { CaseSummary } from '../../../../policy/contracts/cases.ts';
import type { CustomerInput, OrderView } from '../../../../policy/contracts/retail.ts';
import type { StockedProduct } from '../../../../policy/contracts/till.ts';
import { ledgerLines } from '../../../../policy/orders/paid-lines.ts';
import { path } from '../../../sdk/transport.ts';
import { CaseLink, CaseStatus } from '../../case/labels.tsx';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { useNames } from '../../lib/names.ts';
import { useAll, useGet } from '../../lib/queries.ts';
import { useSession } from '../../lib/session.ts';
import { words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Facts, Page, Section } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';

export default function LookUp() {
  const [typed, setTyped] = useInputState('');
  const [search] = useDebouncedValue(typed.trim(), 300);
  const orders = useAll<OrderView>(search ? '/v1/orders' : null, { search });
  const products = useAll<StockedProduct>(search ? '/v1/products' : null, { search });

  return (
    <Page title="Look up">
      <TextInput
        type="search"
        label="An order, a receipt, a customer's email or phone, or a product"
        maw={520}
        maxLength={200}
        autoFocus
        leftSection={<Search size={16} />}
        value={typed}
        onChange={setTyped}
      />
      {search && (
        <>
          <Loaded query={orders}>{(found) => found.map((order) => <OrderCard key={order.id} order={order} />)}</Loaded>
          <Loaded query={products}>
            {(found) => found.map((product) => <ProductCard key={product.sku} product={product} />)}
          </Loaded>
          {orders.data?.length === 0 && products.data?.length === 0 && (
            <Empty title="Nothing found" icon={Search}>
              No order and no product is known by that.
            </Empty>
          )}
        </>
      )}
    </Page>
  );
}

function OrderCard({ order }: { order: OrderView }) {
  const { money, dateTime, number } = useFormat();
  const { nameOf } = useLocations();
  const { id, customer_id, balance } = order;
  const customer = useGet<CustomerInput>(customer_id ? path`/v1/customers/${customer_id}` : null).data;
  const sees_cases = useSession().permissions.includes('read_cases');
  const cases = useAll<CaseSummary>(sees_cases ? '/v1/cases' : null, { order_id: id }).data ?? [];

  return (
    <Section title={`Order ${id}`} actions={<Badge color="gray">{words(order.status)}</Badge>}>
      <Facts
        cols={3}
        facts={{
          Placed: `${dateTime(order.placed_at)}, ${nameOf(order.location_id)}`,
          Receipt: order.receipt_number,
          Customer: [customer?.name, customer?.email, customer?.phone].filter(Boolean).join('\n'),
          Paid: order.payments
            .map(({ method, amount_minor }) => `${money(amount_minor)} by ${words(method)}`)
            .join('\n'),
          Refunded: money(balance.refunded_minor),
          'Left to refund': money(balance.refundable_minor),
        }}
      />
      <DataTable
        rows={ledgerLines(order)}
        fz="sm"
        verticalSpacing={6}
        columns={{
          Item: { typed: true, cell: ({ name, sku }) => name || sku },
          SKU: { typed: true, cell: ({ sku }) => sku },
          Quantity: { right: true, cell: ({ qty }) => number(qty) },
          Paid: { right: true, cell: ({ paid_minor }) => money(paid_minor) },
        }}
      />
      {cases.map((one) => (
        <Group key={one.id} gap="xs">
          <CaseLink of={one} />
          <Text size="sm">{words(one.kind)}</Text>
          <CaseStatus of={one} />
        </Group>
      ))}
    </Section>
  );
}

function ProductCard({ product }: { product: StockedProduct }) {
  const { money, number } = useFormat();
  const [{ nameOf }, { supplier }] = [useLocations(), useNames()];
  const { sku, name, size, category, barcode, price_minor, tax_rate_pct, supplier_id, locations } = product;
  return (
    <Section title={name}>
      <Facts
        cols={4}
        facts={{
          SKU: sku,
          Barcode: barcode,
          Size: size,
          Category: category,
          Price: money(price_minor),
          Tax: tax_rate_pct != null && `${number(tax_rate_pct)}%`,
          Supplier: supplier(supplier_id),
          Available:
            locations.map(({ location_id, available }) => `${nameOf(location_id)}: ${number(available)}`).join('\n') ||
            'No stock is known',
        }}
      />
    </Section>
  );
}
