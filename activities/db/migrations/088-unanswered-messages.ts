export const sql = `
-- Open hand-offs learn which of the customer's messages no person has answered yet.
update conversations set memory = memory || jsonb_build_object('unanswered_from', unanswered.position)
  from (select c.id, min(m.position) as position
          from cases c join messages m on m.case_id = c.id and m.direction = 'in'
         where c.kind = 'conversation' and c.outcome is null and c.state #> '{handoff,ended_at}' = 'null'
           and m.created_at > greatest(
                 (c.state #>> '{handoff,handed_off_at}')::timestamptz,
                 (select max(recorded_at) from case_events
                   where case_id = c.id and type in ('specialist.reply', 'specialist.exception')))
         group by c.id) unanswered
 where case_id = unanswered.id;
`;
