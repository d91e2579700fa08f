export const sql = `
-- How a message that asks for something reads on a channel whose replies nobody reads.
alter table messages add column wordings jsonb;

-- A question that has yet to leave keeps its words, and gets the link or is not sent.
update messages set wordings = jsonb_build_object(
         'by_reply', coalesce(original ->> 'text', text), 'by_link', coalesce(original ->> 'text', text), 'no_link', null)
 where audience = 'customer' and status in ('queued', 'failed') and (choices <> '{}' or template = 'photos_needed')
   and case_id in (select id from cases where status <> 'closed');
`;
