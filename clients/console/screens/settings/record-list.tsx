import { Anchor, Button, Drawer } from '@mantine/core';
import { Plus } from 'lucide-react';
import { type ComponentProps, type ComponentType, useState } from 'react';
import { Link } from 'wouter';
import { findByName, idFrom } from '../../../../policy/names.ts';
import { ApiError, path } from '../../../sdk/transport.ts';
import { api } from '../../lib/api.ts';
import { useAll } from '../../lib/queries.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Caption, Quiet } from '../../ui/text.tsx';

interface Named {
  id: string;
  name?: string | null;
}

export interface RecordFormProps<Item> {
  /** Absent for a new one. */
  stored: Item | undefined;
  /** Stores it, under an id that follows from a new one's name. */
  put: (body: { name: string } & Record<string, unknown>) => Promise<unknown>;
  onSaved: () => void;
}

interface Props<Item extends Named> extends Pick<ComponentProps<typeof DataTable<Item>>, 'columns'> {
  title: string;
  description: string;
  noun: string;
  url: string;
  form: ComponentType<RecordFormProps<Item>>;
}

/** A list of records that have names, with a drawer in which one is added or changed. */
export function RecordList<Item extends Named>({
  title,
  description,
  noun,
  url,
  columns,
  form: RecordForm,
}: Props<Item>) {
  const list = useAll<Item>(url);
  /** An empty id stands for a new one. */
  const [open_id, setOpenId] = useState<string | null>(null);
  const stored = list.data?.find(({ id }) => id === open_id);

  function put(body: { name: string }): Promise<unknown> {
    const id = stored?.id ?? idFrom(body.name);
    const cause =
      id === ''
        ? 'must not be empty'
        : !stored &&
          (findByName(list.data ?? [], body.name) ?? findByName(list.data ?? [], id)) &&
          `another ${noun} has this name`;
    return cause
      ? Promise.reject(new ApiError(422, `name: ${cause}`, [{ field: 'name', cause }]))
      : api.put(url + path`/${id}`, body);
  }

  const name = ({ id, name: given }: Item) => (
    <>
      <Anchor component="button" size="sm" fw={600} ta="left" className="typed" onClick={() => setOpenId(id)}>
        {given ?? id}
      </Anchor>
      <Caption>{id}</Caption>
    </>
  );
  return (
    <Section
      title={title}
      description={description}
      actions={
        <>
          <Button component={Link} href="/import" variant="default">
            Import a list
          </Button>
          <Button leftSection={<Plus size={16} />} onClick={() => setOpenId('')}>
            Add a {noun}
          </Button>
        </>
      }
    >
      <Loaded query={list} empty={<Quiet>None yet.</Quiet>}>
        {(rows) => <DataTable rows={rows} min_width={600} fz="sm" columns={{ Name: name, ...columns }} />}
      </Loaded>
      <Drawer
        opened={open_id !== null}
        onClose={() => setOpenId(null)}
        size="lg"
        title={stored ? (stored.name ?? stored.id) : `Add a ${noun}`}
      >
        {open_id !== null && <RecordForm key={open_id} stored={stored} put={put} onSaved={() => setOpenId(null)} />}
      </Drawer>
    </Section>
  );
}
