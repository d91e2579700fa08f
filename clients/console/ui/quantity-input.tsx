import { NumberInput, type NumberInputProps } from '@mantine/core';

/** Goods may be sold by weight, so it takes three decimals, after either mark. */
export const QuantityInput = (props: NumberInputProps) => (
  <NumberInput min={0} decimalScale={3} allowedDecimalSeparators={['.', ',']} {...props} />
);
