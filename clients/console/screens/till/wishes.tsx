import { Checkbox, Input, NativeSelect, SegmentedControl, Textarea } from '@mantine/core';
import type { Resolution } from '../../../../policy/returns/contracts.ts';
import type { FormOf } from '../../lib/form.ts';
import { useLocations } from '../../lib/locations.ts';
import { Section } from '../../ui/page.tsx';
import { PhotoPicker } from '../../ui/photos.tsx';
import { type Basket, choicesFor, type Goods, pickedOf } from './basket.ts';
import { REASONS, RESOLUTIONS } from './item-choices.tsx';
import { SwapPicker } from './stock.tsx';

interface Props {
  form: FormOf<Basket>;
  goods: Goods[];
  location_id: string;
  is_defect: boolean;
  is_exchange: boolean;
}

/** Why the goods come back, and what the customer wants for them. */
export function Wishes({ form: { values: basket, set, field }, goods, location_id, is_defect, is_exchange }: Props) {
  const locations = useLocations();
  const picked = pickedOf(basket, goods);
  return (
    <Section title="Why, and what for">
      <Input.Wrapper label="Reason" labelElement="div">
        <SegmentedControl aria-label="Reason" fullWidth data={REASONS} {...field('reason')} />
      </Input.Wrapper>
      <Input.Wrapper label="The customer wants" labelElement="div">
        <SegmentedControl
          aria-label="Resolution"
          fullWidth
          data={RESOLUTIONS}
          value={basket.resolution}
          onChange={(value) => set({ resolution: value as Resolution })}
        />
      </Input.Wrapper>
      {is_exchange && (
        <>
          {goods
            .filter(({ key }) => picked[key] && choicesFor(basket, key).resolution === 'exchange')
            .map((item) => (
              <SwapPicker
                key={item.key}
                goods={item}
                value={basket.swaps[item.key] ?? ''}
                onChange={(sku) => set({ swaps: { ...basket.swaps, [item.key]: sku } })}
              />
            ))}
          <NativeSelect
            label="Collect at"
            data={[
              { value: '', label: 'This store' },
              ...locations.stores.filter(({ value }) => value !== location_id),
            ]}
            {...field('collect_location_id')}
          />
        </>
      )}
      <Checkbox
        label="The goods have been worn or used"
        checked={basket.worn}
        onChange={({ target }) => set({ worn: target.checked })}
      />
      <Checkbox
        label="It was a gift"
        description="For store credit or an exchange. The buyer is not told"
        checked={basket.gift ?? false}
        onChange={({ target: { checked: gift } }) =>
          set({ gift, ...(gift && basket.resolution === 'refund' && { resolution: 'store_credit' }) })
        }
      />
      {is_defect && (
        <Textarea label="What is wrong?" autosize minRows={2} maxLength={4000} {...field('fault_description')} />
      )}
      <PhotoPicker
        for_defect={is_defect}
        kept={{
          ids: basket.kept_photo_ids ?? [],
          add: (id) => set({ kept_photo_ids: [...(basket.kept_photo_ids ?? []), id] }),
        }}
        ids={basket.photo_file_ids}
        onChange={(update) => set((now) => ({ photo_file_ids: update(now.photo_file_ids) }))}
      />
    </Section>
  );
}
