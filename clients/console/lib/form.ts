import { useForm as useMantineForm } from '@mantine/form';
import { type ChangeEvent, type ReactNode, useEffectEvent, useLayoutEffect } from 'react';
import type { FieldProblem } from '../../../policy/refusal.ts';
import { useDraft } from './drafts.ts';

interface Field<Value> {
  value: Value;
  onChange: (change: Value | ChangeEvent) => void;
  error: ReactNode;
}

/**
 * A form's values, kept as the draft `name`. With null they are kept nowhere, as a password must be. Name the fields as
 * the API does and give the form to `useAction`, which marks those that are refused and empties it on success.
 * Where `name` holds an id, give the component that id as its `key`.
 */
export function useForm<Values extends object>(name: string | null, initial: Values) {
  const [draft, keep] = useDraft<Values | null>(name ?? 'no draft', name === null ? null : initial);
  const form = useMantineForm<Values>({
    initialValues: draft ?? initial,
    onValuesChange: (values) => name !== null && keep(values),
    // A refusal stays until the next try, as the action's own error does.
    clearInputErrorOnChange: false,
  });
  function replace(values: Values): void {
    form.setInitialValues(values);
    form.reset();
  }

  // An action may end after its form was left and opened again. What it sent must then go from the new form too.
  const follow = useEffectEvent((kept: Values | null) => {
    if (kept && JSON.stringify(kept) !== JSON.stringify(form.getValues())) replace(kept);
  });
  useLayoutEffect(() => follow(draft), [draft]);

  return {
    values: form.values,
    /** Spread it on an input. */
    field: <Name extends keyof Values & string>(field: Name) =>
      form.getInputProps(field, { withFocus: false }) as Field<Values[Name]>,
    set: (changes: Partial<Values> | ((now: Values) => Partial<Values>)) =>
      form.setValues(typeof changes === 'function' ? changes(form.getValues()) : changes),
    clear: () => replace(initial),
    /** A field with several problems shows its first. */
    mark: (problems: FieldProblem[]) =>
      form.setErrors(Object.fromEntries(problems.toReversed().map(({ field, cause }) => [field, cause]))),
  };
}
export type FormOf<Values extends object> = ReturnType<typeof useForm<Values>>;
