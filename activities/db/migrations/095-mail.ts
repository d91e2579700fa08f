export const sql = `
alter table messages add secret text, add answers_position bigint, add by_person boolean not null default false;
alter table messages alter secret set default replace(gen_random_uuid()::text, '-', '');
update messages set secret = default where status = 'queued';
comment on column messages.secret is 'In the Message-ID of an email, so only its reader can quote it.';
comment on column messages.answers_position is 'Of one that came in: the message that it answers, where its channel says.';

alter table inbox rename phone to sender;
alter table inbox add subject text, add mail_id text;
comment on column inbox.sender is 'A phone number, a WhatsApp user id or an email address.';
comment on column inbox.replies_to is 'The provider''s id of the message that this one quotes. Of an email, our own.';
create index on inbox (case_id, position) where mail_id is not null;

create table mailboxes (
  key text primary key,
  tenant_id text not null references tenants,
  uid_validity text,
  last_uid bigint not null default 0,
  first_read_at timestamptz not null default date_trunc('second', now()),
  read_at timestamptz,
  due_at timestamptz not null default now()
);
comment on column mailboxes.first_read_at is 'Older mail is never read.';
`;
