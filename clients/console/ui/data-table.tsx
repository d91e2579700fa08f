import { Table, type TableProps } from '@mantine/core';
import type { ReactNode } from 'react';

type Cell<Row> = (row: Row) => ReactNode;

interface Column<Row> {
  cell: Cell<Row>;
  width?: string;
  right?: boolean;
  /** It holds what someone typed. */
  typed?: boolean;
  /** Below the last row. */
  foot?: ReactNode;
}

interface Props<Row> extends TableProps {
  rows: Row[];
  /** By heading. */
  columns: Record<string, Cell<Row> | Column<Row>>;
  /** In less room than this, the table scrolls sideways. */
  min_width?: number;
}

export function DataTable<Row extends object>({ rows, columns, min_width, ...props }: Props<Row>) {
  const all = Object.entries(columns).map(([heading, column]): Column<Row> & { heading: string } => ({
    heading,
    ...(typeof column === 'function' ? { cell: column } : column),
  }));
  const table = (
    <Table {...props}>
      <Table.Thead>
        <Table.Tr>
          {all.map(({ heading, width, right }) => (
            <Table.Th key={heading} w={width} ta={right ? 'right' : undefined}>
              {heading}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row, index) => (
          // By id where there is one, so that the focus stays with its row while a live list moves.
          <Table.Tr key={'id' in row ? String(row.id) : index}>
            {all.map(({ heading, cell, right, typed }) => (
              <Table.Td key={heading} ta={right ? 'right' : undefined} className={typed ? 'typed' : undefined}>
                {cell(row)}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
      {all.some(({ foot }) => foot !== undefined) && (
        <Table.Tfoot>
          <Table.Tr>
            {all.map(({ heading, foot, right }) => (
              <Table.Td key={heading} ta={right ? 'right' : undefined} fw={650}>
                {foot}
              </Table.Td>
            ))}
          </Table.Tr>
        </Table.Tfoot>
      )}
    </Table>
  );
  if (min_width === undefined) return table;
  return (
    <Table.ScrollContainer minWidth={min_width} type="native">
      {table}
    </Table.ScrollContainer>
  );
}
