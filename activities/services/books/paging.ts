import type { BookFilter, Days } from '../../../policy/contracts/books.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import { LIMITS } from '../../../policy/limits.ts';
import { refuseField } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { boundOf } from '../../../policy/time.ts';
import { type Db, rowsOf } from '../../db/database.ts';

// A book is rows from one or more tables, in the order of time. It is read a stretch of time at once, so a page costs
// the same at any depth.

export interface Source {
  /** A table and a `where`. */
  from: string;
  at: string;
  columns: string;
}

export interface Book<Row, Item> {
  sources: Source[];
  /** Of the sources' rows, `moves`, which have `at`, `micros` and `date`. It must order them fully, by `at` first. */
  select: string;
  items(rows: (Row & Dated)[], db: Db, tenant: Tenant): (Item & Timed)[] | Promise<(Item & Timed)[]>;
}

type Timed = { micros: number };

interface Dated extends Timed {
  at: Date;
  date: string;
}

export function boundsOf({ policy: { time_zone } }: Tenant, { from = '1970-01-02', to = '2199-12-31' }: Days) {
  if (from > to) throw refuseField('from', `is after ${to}`);
  return { start: boundOf(from, time_zone, 'start'), end: new Date(boundOf(to, time_zone, 'end').getTime() + 1) };
}

const microsOf = (at: string) => `(extract(epoch from ${at}) * 1e6)::bigint`;
const timeOf = (micros: string) => `(timestamptz 'epoch' + ${micros} * interval '1 microsecond')`;
const SINCE = timeOf('cast(:since as bigint)');

/** The stretch ends where any source has given `limit` rows. */
const endOfStretch = (sources: Source[]) =>
  `select ${microsOf(`least(${sources.map(({ from, at }) => `(select ${at} from ${from} and ${at} >= ${SINCE} and ${at} < :end order by 1 offset :limit limit 1)`).join()})`)} as until`;

const rowsIn = ({ sources, select }: Book<unknown, unknown>) => `
  with moves as (
    select *, ${microsOf('at')} as micros, to_char(at at time zone :zone, 'YYYY-MM-DD') as date from (${sources
      .map(
        ({ from, at, columns }) =>
          `select ${at} as at, ${columns} from ${from} and ${at} >= ${SINCE} and ${at} <= ${timeOf('cast(:until as bigint)')}`,
      )
      .join(' union all ')}) sources)
  ${select}`;

/** Yields the items of one stretch at a time, from `since` on. */
async function* stretches<Row, Item>(db: Db, tenant: Tenant, book: Book<Row, Item>, filter: BookFilter, since = 0) {
  const { start, end } = boundsOf(tenant, filter);
  const { limit, order_id = null, unknown_rate = null, account_number = null } = filter;
  const bindings = {
    tenant_id: tenant.id,
    zone: tenant.policy.time_zone,
    end,
    limit,
    order_id,
    unknown_rate,
    account_number,
  };
  for (let from: number | null = Math.max(since, start.getTime() * 1000); from !== null;) {
    const [found]: { until: number | null }[] = await rowsOf(db, endOfStretch(book.sources), {
      ...bindings,
      since: from,
    });
    const until: number | null = found?.until ?? null;
    const rows = await rowsOf<Row & Dated>(db, rowsIn(book), {
      ...bindings,
      since: from,
      until: until ?? end.getTime() * 1000 - 1,
    });
    yield await book.items(rows, db, tenant);
    from = until === null ? null : until + 1;
  }
}

export async function* allOf<Row, Item>(
  db: Db,
  tenant: Tenant,
  book: Book<Row, Item>,
  filter: Omit<BookFilter, 'limit'>,
) {
  for await (const items of stretches(db, tenant, book, { ...filter, limit: LIMITS.page_size })) yield* items;
}

/** A cursor is a moment, and how many items of that moment have been given. */
export async function pageOfBook<Row, Item>(
  db: Db,
  tenant: Tenant,
  book: Book<Row, Item>,
  filter: BookFilter,
): Promise<Page<Item>> {
  const [since = 0, given = 0] = filter.cursor?.split('.').map(Number) ?? [];
  const found: (Item & Timed)[] = [];
  for await (const items of stretches(db, tenant, book, filter, since)) {
    for (const item of items) found.push(item);
    if (found.length > given + filter.limit) break;
  }
  const next = found[given + filter.limit];
  const before = next && found.slice(0, given + filter.limit).filter(({ micros }) => micros === next.micros).length;
  return { items: found.slice(given, given + filter.limit), next_cursor: next ? `${next.micros}.${before}` : null };
}
