import {
  Checkbox,
  Group,
  NativeSelect,
  NumberInput,
  type NumberInputProps,
  Switch,
  TagsInput,
  Textarea,
  TextInput,
} from '@mantine/core';
import { useState } from 'react';
import { parse, stringify } from 'yaml';
import { useFormat } from '../../lib/format.ts';
import { labelOf, words } from '../../lib/words.ts';
import { MoneyInput } from '../../ui/money-input.tsx';
import { settingInWords } from './diff.tsx';

/** As much of JSON Schema as choosing an input takes. */
export interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  items?: Schema;
  anyOf?: Schema[];
  maxLength?: number;
  minimum?: number;
  properties?: Record<string, Schema>;
}

export const CODE = { input: { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 13 } };

const typeOf = (schema: Schema) => schema.type ?? schema.anyOf?.[0]?.type;

/** Nested settings are typed as YAML, as in policy.yaml. */
const isNested = (schema: Schema) =>
  typeOf(schema) === 'object' || (typeOf(schema) === 'array' && schema.items?.type !== 'string');
export const isWide = (schema: Schema): boolean => isNested(schema) || (schema.maxLength ?? 0) > 1000;

export const toTyped = (schema: Schema, value: unknown): unknown =>
  isNested(schema) ? (Object.keys(value ?? {}).length > 0 ? stringify(value) : '') : value;

/** An emptied field gives null, which restores the default. Throws on YAML that cannot be read. */
export const fromTyped = (schema: Schema, typed: unknown): unknown =>
  typed === '' ? null : isNested(schema) ? parse(typed as string) : typed;

interface Props {
  name: string;
  schema: Schema;
  value: unknown;
  onChange: (typed: unknown) => void;
  error?: string;
  explains_empty?: boolean;
}

function emptyMeans(
  name: string,
  { default: usual, description }: Schema,
  money: (minor: number) => string,
): string | undefined {
  const has_default = usual != null && usual !== '' && (typeof usual !== 'object' || Object.keys(usual).length > 0);
  if (has_default) return `Left empty, it is ${settingInWords(name, usual, money).replaceAll('\n', ', ')}`;
  // A description that says what is taken in its place is enough.
  return / absent|, else /.test(description ?? '')
    ? undefined
    : `Left empty, there is ${/limit|max|cap/.test(name) ? 'no limit' : 'none'}`;
}

export function Field({ name, schema, value, onChange, error, explains_empty }: Props) {
  const { money } = useFormat();
  const meaning = (value ?? '') === '' && !error && explains_empty ? emptyMeans(name, schema, money) : undefined;
  const shared = {
    label: labelOf(name),
    description: [schema.description?.replaceAll('`', ''), meaning].filter(Boolean).join('. ') || undefined,
    error,
  };
  const below = {
    ...shared,
    inputWrapperOrder: ['label', 'input', 'error', 'description'] as ('label' | 'input' | 'error' | 'description')[],
  };
  const text = {
    ...below,
    value: (value ?? '') as string,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  const type = typeOf(schema);

  if (isWide(schema)) {
    return (
      <Textarea
        {...text}
        autosize
        minRows={2}
        maxRows={24}
        spellCheck={false}
        styles={CODE}
        placeholder={isNested(schema) ? 'None. Write it as YAML.' : undefined}
      />
    );
  }
  if (type === 'boolean')
    return (
      <Switch
        {...shared}
        mt={{ xs: 30 }}
        checked={Boolean(value)}
        onChange={({ target }) => onChange(target.checked)}
      />
    );
  if (schema.enum)
    return (
      <NativeSelect
        {...text}
        data={schema.enum.map((option) => ({ value: option, label: words(option.toLowerCase()) }))}
      />
    );
  if (name.endsWith('_minor') && (schema.minimum ?? 0) >= 0)
    return <MoneyInput {...below} value={(value ?? null) as number | null} onChange={onChange} />;
  if (type === 'integer' || type === 'number') {
    return (
      <NumberField
        {...below}
        label={name.endsWith('_minor') ? `${shared.label}, in minor units` : shared.label}
        hideControls
        allowDecimal={type === 'number'}
        value={(value ?? null) as number | null}
        onChange={onChange}
      />
    );
  }
  if (type !== 'array') return <TextInput {...text} />;

  const list = { value: (value ?? []) as string[], onChange };
  if (!schema.items?.enum) return <TagsInput {...below} {...list} placeholder="Add, then Enter" />;
  return (
    <Checkbox.Group {...below} {...list}>
      <Group gap="xs" my={8}>
        {schema.items.enum.map((option) => (
          <Checkbox key={option} value={option} label={words(option)} />
        ))}
      </Group>
    </Checkbox.Group>
  );
}

type NumberProps = Omit<NumberInputProps, 'value' | 'onChange'> & {
  value: number | null;
  onChange: (value: number | null) => void;
};

/** Keeps the text beside its number, because 1.0 on the way to 1.05 is not the same text as 1. */
function NumberField({ value, onChange, ...props }: NumberProps) {
  const [typed, setTyped] = useState<number | string>('');
  const read = (text: number | string) => (text === '' || Number.isNaN(Number(text)) ? null : Number(text));
  return (
    <NumberInput
      {...props}
      value={read(typed) === value ? typed : (value ?? '')}
      onChange={(text) => {
        setTyped(text);
        onChange(read(text));
      }}
    />
  );
}
