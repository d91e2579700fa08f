import { Button, Checkbox, Group, NativeSelect, TextInput } from '@mantine/core';
import type { ListedStaff, Staff, StaffEdit } from '../../../../policy/contracts/staff.ts';
import { useAction } from '../../lib/action.ts';
import { api, ApiError, path } from '../../lib/api.ts';
import { useForm } from '../../lib/form.ts';
import { useLocations } from '../../lib/locations.ts';
import { STAFF_ROLES, useStaff } from '../../lib/session.ts';
import { choices } from '../../lib/words.ts';
import { Form } from '../../ui/form.tsx';
import { MoneyInput } from '../../ui/money-input.tsx';
import { Problem } from '../../ui/states.tsx';

export type Person = Omit<Staff, 'tenant_id'> & Pick<StaffEdit, 'version'> & Partial<Pick<ListedStaff, 'sign_in'>>;

interface Props {
  person?: Person;
  everyone: Person[];
  onSaved: (id: string) => void;
}

export function PersonForm({ person, everyone, onSaved }: Props) {
  const me = useStaff();
  const locations = useLocations();
  // The form holds only the edits, so every other field follows the record.
  const form = useForm<Partial<Person>>(`staff ${person?.id ?? ''}`, {});
  const { version = person?.version ?? null, ...edits } = form.values;
  const draft: Person = { id: '', role: 'associate', ...person, ...edits, version };
  const change = (changes: Partial<Person>) => form.set({ version, ...changes });
  const { id: typed_id, ...body } = draft;
  const id = typed_id.trim();
  const taken = !person && everyone.some((other) => other.id === id);
  const put = () =>
    api.put(path`/v1/staff/${id}`, body).catch((error: unknown) => {
      // The form now shows these edits over the record as it is, so the next try may replace that.
      if (error instanceof ApiError && error.status === 409) form.set({ version: undefined });
      throw error;
    });
  const save = useAction('staff', put, { form, inline: true, done: 'Saved', onDone: () => onSaved(id) });
  const field = (name: 'name' | 'email' | 'role' | 'slack_user_id' | 'deputy_id') => ({
    ...form.field(name),
    value: draft[name] ?? '',
    onChange: ({ target }: { target: { value: string } }) => change({ [name]: target.value || null }),
  });
  const deputies = everyone
    .filter((other) => other.id !== id && other.role !== 'integration')
    .map((other) => ({ value: other.id, label: other.name ?? other.id }));
  return (
    <Form gap="sm" onSubmit={() => !taken && save.run()}>
      {!person && (
        <TextInput
          label="User name"
          required
          data-autofocus
          maxLength={200}
          value={typed_id}
          error={taken && !save.pending && 'Someone has this name already'}
          onChange={({ target }) => change({ id: target.value })}
        />
      )}
      <TextInput label="Full name" maxLength={500} {...field('name')} />
      <TextInput
        label="Email"
        type="email"
        description="With it they can use single sign-on, if the shop has that"
        {...field('email')}
      />
      <NativeSelect
        label="Role"
        disabled={id === me.id}
        data={choices([...STAFF_ROLES, 'integration'])}
        {...field('role')}
      />
      <Checkbox.Group
        label="Locations"
        description="With none ticked, every location"
        value={draft.location_ids ?? []}
        onChange={(ids) => change({ location_ids: ids.length > 0 ? ids : null })}
      >
        <Group gap="sm" mt="xs">
          {locations.all.map(({ value, label }) => (
            <Checkbox key={value} value={value} label={label} />
          ))}
        </Group>
      </Checkbox.Group>
      <MoneyInput
        label="May approve up to"
        placeholder="No limit"
        value={draft.limit_minor ?? null}
        onChange={(limit_minor) => change({ limit_minor })}
      />
      <Group grow>
        <NativeSelect label="Deputy" data={[{ value: '', label: 'Nobody' }, ...deputies]} {...field('deputy_id')} />
        <TextInput label="Slack user id" maxLength={200} {...field('slack_user_id')} />
      </Group>
      <Problem error={save.error} />
      <Button type="submit" loading={save.pending}>
        Save
      </Button>
    </Form>
  );
}
