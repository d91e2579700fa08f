import { NativeSelect, SimpleGrid } from '@mantine/core';
import { choices } from '../../lib/words.ts';
import { type Basket, choicesFor, type Goods } from './basket.ts';

export const REASONS = choices(['changed_mind', 'wrong_size', 'defect', 'other']);
export const RESOLUTIONS = choices(['refund', 'exchange', 'store_credit']);
const CONDITIONS = choices(['unworn', 'worn', 'damaged']);

/** Beside each of several items. What is not chosen here follows the choice for the whole return. */
export function ItemChoices({
  goods: { key, name },
  basket,
  set,
}: {
  goods: Goods;
  basket: Basket;
  set: (update: (now: Basket) => Basket) => void;
}) {
  const chosen = choicesFor(basket, key);
  const select = (field: keyof typeof chosen, label: string, data: typeof REASONS) => (
    <NativeSelect
      aria-label={`${label} ${name}`}
      data={data}
      value={chosen[field]}
      onChange={({ target: { value } }) =>
        set((now) => ({ ...now, own: { ...now.own, [key]: { ...now.own?.[key], [field]: value } } }))
      }
    />
  );
  return (
    <SimpleGrid cols={3} spacing="xs" pl={{ xs: 36 }}>
      {select('reason', 'Why', REASONS)}
      {select('condition', 'State of', CONDITIONS)}
      {select('resolution', 'What for', RESOLUTIONS)}
    </SimpleGrid>
  );
}
