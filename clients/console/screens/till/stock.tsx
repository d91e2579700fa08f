import { Badge, Box, Group, Radio, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue, useInputState } from '@mantine/hooks';
import { Search } from 'lucide-react';
import type { StockedProduct } from '../../../../policy/contracts/till.ts';
import { useFormat } from '../../lib/format.ts';
import { useLocations } from '../../lib/locations.ts';
import { useAll } from '../../lib/queries.ts';
import { Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';
import type { Goods } from './basket.ts';

function useProductSearch(label: string, style_of?: string) {
  const [typed, setTyped] = useInputState('');
  const [search] = useDebouncedValue(typed.trim(), 200);
  const products = useAll<StockedProduct>(
    search || style_of ? '/v1/products' : null,
    search ? { search } : { style_of },
    { keep: true },
  );
  const field = (
    <TextInput
      type="search"
      aria-label={label}
      placeholder="Name, SKU or barcode"
      maxLength={200}
      leftSection={<Search size={16} />}
      value={typed}
      onChange={setTyped}
    />
  );
  return { search, products, field };
}

function Product({ product: { name, price_minor, locations } }: { product: StockedProduct }) {
  const { money } = useFormat();
  const { nameOf } = useLocations();
  const in_stock = locations.filter(({ available }) => available > 0);
  return (
    <Box flex={1} miw={0}>
      <Group justify="space-between" wrap="nowrap" mb={4}>
        <Text size="sm" fw={600} className="typed">
          {name}
        </Text>
        <Text size="sm">{money(price_minor)}</Text>
      </Group>
      <Group gap={4}>
        {in_stock.map(({ location_id, available }) => (
          <Badge key={location_id} color="green">
            {nameOf(location_id)} {available}
          </Badge>
        ))}
        {in_stock.length === 0 && <Badge color="gray">Out of stock everywhere</Badge>}
      </Group>
    </Box>
  );
}

const NONE = <Quiet>No such product is in the catalogue.</Quiet>;

export function StockLookup() {
  const { search, products, field } = useProductSearch('Product');
  return (
    <Section title="Stock in every store">
      {field}
      {search && (
        <Loaded query={products} empty={NONE}>
          {(found) => found.map((product) => <Product key={product.sku} product={product} />)}
        </Loaded>
      )}
    </Section>
  );
}

export function SwapPicker({
  goods,
  value,
  onChange,
}: {
  goods: Goods;
  value: string;
  onChange: (sku: string) => void;
}) {
  const { products, field } = useProductSearch(`Another product for ${goods.name}`, goods.sku);
  return (
    <Radio.Group label={`Exchange ${goods.name} for`} value={value} onChange={onChange}>
      <Stack gap="xs" mt={4}>
        <Loaded query={products} empty={NONE}>
          {(found) =>
            found.map((product) => (
              <Radio.Card key={product.sku} value={product.sku} p="sm">
                <Group wrap="nowrap">
                  <Radio.Indicator />
                  <Product product={product} />
                </Group>
              </Radio.Card>
            ))
          }
        </Loaded>
        {field}
      </Stack>
    </Radio.Group>
  );
}
