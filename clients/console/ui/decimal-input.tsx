import { TextInput, type TextInputProps } from '@mantine/core';
import { useState } from 'react';
import { decimalMark, readDecimal, UNREADABLE } from '../lib/decimals.ts';
import { useSession } from '../lib/session.ts';

export interface DecimalProps extends Omit<TextInputProps, 'value' | 'onChange'> {
  /** In units of the last decimal; null while the field is empty, and `UNREADABLE` while it holds no number. */
  value: number | null;
  onChange: (value: number | null) => void;
}

/** What is typed is never rewritten, so each key does what it would in any text. */
export function DecimalInput({ value, onChange, digits, error, ...props }: DecimalProps & { digits: number }) {
  const { locale } = useSession().tenant;
  const [typed, setTyped] = useState('');
  const written = (units: number) => String(units / 10 ** digits).replace('.', decimalMark(locale));
  const from_outside = value === null || value === UNREADABLE ? '' : written(value);
  const advice = value === UNREADABLE ? `Type a number such as ${digits > 0 ? `12${decimalMark(locale)}5` : '12'}` : '';
  return (
    <TextInput
      ref={(input) => input?.setCustomValidity(advice)}
      inputMode="decimal"
      autoComplete="off"
      value={readDecimal(typed, digits, locale) === value ? typed : from_outside}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(readDecimal(target.value, digits, locale));
      }}
      error={advice || error}
      {...props}
    />
  );
}
