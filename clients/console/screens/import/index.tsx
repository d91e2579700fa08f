import { Anchor, Button, Card, FileButton } from '@mantine/core';
import { FileUp } from 'lucide-react';
import type { DragEvent } from 'react';
import { Link, useLocation, useRoute } from 'wouter';
import type { ImportView } from '../../../../policy/contracts/imports.ts';
import { useAction } from '../../lib/action.ts';
import { api } from '../../lib/api.ts';
import { useFormat } from '../../lib/format.ts';
import { useNames } from '../../lib/names.ts';
import { usePages } from '../../lib/queries.ts';
import { words } from '../../lib/words.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { TABLE_FILES } from '../../ui/file-format.tsx';
import { Page, Section } from '../../ui/page.tsx';
import { Empty, Loaded, More, Problem } from '../../ui/states.tsx';
import { Quiet } from '../../ui/text.tsx';
import { ImportPage } from './import-page.tsx';
import { ImportStatus } from './result.tsx';

export default function Import() {
  const id = useRoute('/import/:id')[1]?.id;
  return id ? <ImportPage key={id} id={id} /> : <Imports />;
}

function Imports() {
  const [, navigate] = useLocation();
  const [{ dateTime }, { person }] = [useFormat(), useNames()];
  const imports = usePages<ImportView>('/v1/imports', {}, { live: true });
  const upload = useAction(
    'upload import',
    (file: File) => api.post<ImportView>('/v1/imports', file, { name: file.name.slice(0, 255) }),
    {
      inline: true,
      onDone: ({ id }) => navigate(`/import/${id}`),
    },
  );
  const drop = (event: DragEvent) => {
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (file) upload.run(file);
  };

  return (
    <Page
      title="Import"
      description="Orders, products, stock, customers, locations, suppliers or staff, as CSV or XLSX."
    >
      <Card style={{ borderStyle: 'dashed' }} onDragOver={(event) => event.preventDefault()} onDrop={drop}>
        <Empty
          icon={FileUp}
          title="Drop a file here"
          action={
            <FileButton
              key={String(upload.pending)}
              accept={TABLE_FILES}
              inputProps={{ 'aria-label': 'File to import' }}
              onChange={(file) => file && upload.run(file)}
            >
              {(props) => (
                <Button {...props} loading={upload.pending}>
                  Choose a file
                </Button>
              )}
            </FileButton>
          }
        >
          Exports of Shopify, WooCommerce, Square and Lightspeed are read as they are. You see the first rows before
          anything is stored.
        </Empty>
        <Problem error={upload.error} />
      </Card>
      <Section title="Earlier files">
        <Loaded query={imports} empty={<Quiet>None yet.</Quiet>}>
          {(all) => (
            <DataTable
              rows={all}
              min_width={600}
              fz="sm"
              columns={{
                File: ({ id, name }) => (
                  <Anchor component={Link} href={`/import/${id}`} size="sm" fw={600} className="typed">
                    {name}
                  </Anchor>
                ),
                Holds: ({ report }) => report?.taken_for ?? words(report?.kind ?? ''),
                Status: (one) => <ImportStatus of={one} />,
                When: ({ created_at }) => dateTime(created_at),
                By: ({ created_by }) => person(created_by),
              }}
            />
          )}
        </Loaded>
        <More query={imports} />
      </Section>
    </Page>
  );
}
