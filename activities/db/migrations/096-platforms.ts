export const sql = `
alter table shopify_stores rename to platform_stores;
alter table shopify_records rename to platform_records;
alter table platform_records rename shopify_id to their_id;
alter table shopify_writes rename to platform_writes;

create table platform_turns (
  tenant_id text not null references tenants,
  subject text not null,
  key text not null,
  until timestamptz not null,
  primary key (tenant_id, subject)
);
comment on table platform_turns is 'Who may change a record of a platform that takes no idempotency key, or has an unanswered call to it.';
`;
