import { SimpleGrid, TextInput } from '@mantine/core';
import type { Address } from '../../../../policy/contracts/common.ts';

/** An address as a form holds it. */
export type TypedAddress = Record<'line1' | 'postal_code' | 'city' | 'region' | 'country', string>;

export const typedAddress = (address?: Address | null): TypedAddress => ({
  line1: address?.line1 ?? '',
  postal_code: address?.postal_code ?? '',
  city: address?.city ?? '',
  region: address?.region ?? '',
  country: address?.country ?? '',
});

/** Null if nothing is typed. */
export const addressOf = (typed: TypedAddress, stored?: Address | null): Address | null =>
  Object.values(typed).some((text) => text.trim())
    ? {
        ...stored,
        ...typed,
        region: typed.region.trim() || null,
        country: typed.country.trim().replace(/^..$/, (code) => code.toUpperCase()),
      }
    : null;

export function AddressFields({
  value,
  onChange,
  required,
}: {
  value: TypedAddress;
  onChange: (address: TypedAddress) => void;
  required?: boolean;
}) {
  const is_needed = required ?? Object.values(value).some(Boolean);
  const field = (name: keyof TypedAddress) => ({
    value: value[name],
    required: is_needed && name !== 'region',
    maxLength: name === 'postal_code' ? 20 : 100,
    onChange: ({ target }: { target: { value: string } }) => onChange({ ...value, [name]: target.value }),
  });
  return (
    <>
      <TextInput label="Street and number" {...field('line1')} />
      <SimpleGrid cols={2} verticalSpacing="sm">
        <TextInput label="Postcode" {...field('postal_code')} />
        <TextInput label="City" {...field('city')} />
        <TextInput label="State or province" {...field('region')} />
        <TextInput label="Country" placeholder="Two letters, such as NL" {...field('country')} />
      </SimpleGrid>
    </>
  );
}
