import type { ComponentProps, ReactNode } from 'react';
import type { BookName } from '../../../../policy/contracts/books.ts';
import type { Query } from '../../lib/api.ts';
import { usePages } from '../../lib/queries.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Section } from '../../ui/page.tsx';
import { Downloads, NothingInPeriod } from '../../ui/report.tsx';
import { Loaded, More } from '../../ui/states.tsx';

interface Props<Item extends object> extends Pick<ComponentProps<typeof DataTable<Item>>, 'columns'> {
  name: BookName;
  title: string;
  query: Query;
  /** Where the file takes another query than the list. */
  download?: Query;
  children?: ReactNode;
}

export function Book<Item extends object>({ name, title, query, download = query, columns, children }: Props<Item>) {
  const pages = usePages<Item>(`/v1/${name}`, query);
  return (
    <Section title={title} actions={<Downloads title={title} url={`/v1/books/${name}`} query={download} />}>
      {children}
      <Loaded query={pages} empty={<NothingInPeriod />}>
        {(rows) => <DataTable rows={rows} columns={columns} min_width={640} fz="sm" />}
      </Loaded>
      <More query={pages} />
    </Section>
  );
}
