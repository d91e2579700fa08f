export const sql = `
alter table products add sold_by text check (sold_by in ('unit', 'weight'));
`;
