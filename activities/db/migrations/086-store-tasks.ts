export const sql = `
create index on cases (tenant_id) where state ->> 'store_task' is not null;
create index on payment_attempts (tenant_id) where status = 'awaiting_person';
`;
