const LADDER = `days_to_expiry < 0 ? {"band": "EXPIRED", "action": "PULL_FROM_SALE", "markdown_pct": 0}
: days_to_expiry > 5 || cover_days <= days_to_expiry ? {"band": "OK", "action": "MONITOR", "markdown_pct": 0}
: days_to_expiry <= 1 ? {"band": "URGENT", "action": "MARKDOWN", "markdown_pct": 50}
: days_to_expiry <= 3 ? {"band": "SOON", "action": "MARKDOWN", "markdown_pct": 30}
: {"band": "WATCH", "action": "MARKDOWN", "markdown_pct": 15}`;

/** Knex would take a question mark for a placeholder. */
const literal = (text: string) => `replace('${text.replaceAll('?', '¿')}', '¿', chr(63))`;

export const sql = `
alter table products add date_kind text not null default 'use_by';

alter table stock add stops integer not null default 0 check (stops >= 0);
comment on column stock.stops is 'How many recalls keep it off sale.';
alter table orders add stored_at timestamptz not null default now();

create table recall_stock (
  position bigint generated always as identity,
  tenant_id text not null,
  case_id text not null references cases,
  location_id text not null,
  sku text not null,
  on_hand numeric(15, 3) not null,
  pulled_qty numeric(15, 3),
  removed_qty numeric(15, 3) not null default 0,
  cost_minor bigint,
  pulled_by text,
  pulled_at timestamptz,
  primary key (case_id, location_id)
);
comment on column recall_stock.removed_qty is 'What the count took off the stock, which a recount gives back.';
create index on recall_stock (case_id) where pulled_qty is null;
create index on cases (tenant_id, (request ->> 'sku')) where kind = 'recall';
create index on recall_stock (tenant_id, pulled_at) where pulled_qty > 0;

create table harm_screenings (
  position bigint generated always as identity primary key,
  tenant_id text not null,
  source text not null,
  source_id text not null,
  tries integer not null default 0,
  due_at timestamptz not null default now()
);
comment on table harm_screenings is 'Words in which the rules found no harm, and that a model has yet to read.';
alter table model_calls alter case_id drop not null;
create index on harm_screenings (tenant_id, position);
create index on cases (tenant_id, (request ->> 'source_id')) where kind = 'safety_report';

update issue_reports set report = jsonb_set(report, '{tables}', '{"lot": [], "supplier": []}' || (report -> 'tables'));

alter table sweep_actions
  add band text, add category text, add date_kind text not null default 'use_by',
  add left_qty numeric(15, 3), add left_on text,
  add ticked_at timestamptz, add ticked_by text, add chase_at timestamptz;
drop trigger append_only on sweep_actions;
create trigger append_only before delete or truncate or update of
  tenant_id, location_id, case_id, revision, entry_id, sweep_date, sku, batch_id, expiry_date, shelf_zone, name, barcode, action,
  markdown_pct, regular_price_minor, price_minor, marked_qty, removed_qty, cost_minor, applied_at, band, category, date_kind
  on sweep_actions execute function refuse_change();
comment on column sweep_actions.left_qty is 'Of a markdown: what the export of left_on still had of its batch.';
comment on column sweep_actions.chase_at is 'Of a pull, until it is ticked.';
create index on sweep_actions (tenant_id, location_id, barcode);
create index on sweep_actions (chase_at) where chase_at is not null;

alter table questions alter message_id drop not null;
create table substitution_choices (
  tenant_id text not null,
  customer_id text not null,
  sku text not null,
  choice text not null check (choice in ('substitute', 'best_match', 'refund')),
  substitute_sku text,
  primary key (tenant_id, customer_id, sku)
);
create index on cases (tenant_id, (request ->> 'sku'), position) where kind = 'substitution';

-- A stored policy holds the built-in ladder as it then was, which did not count the lots ahead.
insert into policies (tenant_id, version, document, hash, source, created_by)
select tenant_id, version + 1,
       jsonb_set(document, '{rules,markdown_ladder}', to_jsonb(${literal(LADDER.replace('cover_days', 'queued_cover_days'))})),
       md5(hash), 'api', 'upgrade'
  from (select distinct on (tenant_id) * from policies order by tenant_id, version desc) latest
 where document -> 'rules' ->> 'markdown_ladder' = ${literal(LADDER)};
`;
