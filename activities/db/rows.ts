import type { Columns } from './tables.ts';

/**
 * What a text or jsonb column holds. The module that owns a table adds its entry:
 * `declare module '../../db/rows.ts' { interface Holds { approvals: { status: ApprovalStatus } } }`
 */
export interface Holds {}

type Narrowed<Stored, Held> = {
  [Column in keyof Stored]: Column extends keyof Held ? Held[Column] | Extract<Stored[Column], null> : Stored[Column];
};

export type Row<Table extends keyof Columns> = Table extends keyof Holds
  ? Narrowed<Columns[Table], Holds[Table]>
  : Columns[Table];

type Rows = { [Table in keyof Columns]: Row<Table> };

// So `db('approvals')` knows its columns.
declare module 'knex/types/tables.js' {
  interface Tables extends Rows {}
}

type Strays = { [Table in keyof Holds]: Exclude<keyof Holds[Table], keyof Columns[Table]> }[keyof Holds];
/** Does not compile while `Holds` names a table or a column that the migrations lack. */
export type EveryColumnExists<Stray extends never = Strays> = Stray;
