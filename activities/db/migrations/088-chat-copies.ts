export const sql = `
alter table messages
  add copy_of text references messages,
  add unless_shown boolean not null default false,
  add shown_at timestamptz;
`;
