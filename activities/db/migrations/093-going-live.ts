export const sql = `
create table imports (
  id text primary key,
  position bigint generated always as identity,
  tenant_id text not null references tenants,
  name text not null,
  status text not null default 'draft',
  run integer not null default 0,
  options jsonb not null default '{}',
  progress double precision not null default 0,
  report jsonb,
  refusal jsonb,
  created_by text not null,
  created_at timestamptz not null default now(),
  relay_at timestamptz,
  keep_until timestamptz
);
comment on column imports.relay_at is 'Set until the run has begun.';
comment on column imports.keep_until is 'Null once the file and its remarks are gone.';
create index on imports (tenant_id, position);
create index on imports (relay_at) where relay_at is not null;
create index on imports (keep_until) where keep_until is not null;
create trigger announce_change after insert or update on imports for each row execute function announce_change('imports');

create table import_files (import_id text primary key references imports, bytes bytea not null);

create table import_remarks (
  import_id text not null references imports,
  line integer not null,
  text text not null,
  is_stored boolean not null
);
create index on import_remarks (import_id, is_stored, line);

create table import_mappings (
  tenant_id text not null references tenants,
  headings_hash text not null,
  options jsonb not null,
  primary key (tenant_id, headings_hash)
);

alter table batch_exports add format jsonb not null default '{}';

alter table staff add email text, add sso_subject text, add removed_at timestamptz;
comment on column staff.sso_subject is 'Who the identity provider said that they were, the first time.';
create unique index on staff (tenant_id, lower(email)) where email is not null;
`;
