const EXECUTED = "w.tenant_id = :tenant_id and w.status not in ('proposed', 'withdrawn')";
const logged = (action: string) => `
  select from audit_log l
   where l.case_id = w.case_id and l.action = 'write.${action}'
     and l.result ->> 'write_id' = w.id and l.result ->> 'plan_hash' = w.plan_hash`;

/** For `makegood audit verify`. Each query returns what breaks its rule. */
export const WRITE_CHECKS: Record<string, string> = {
  'a write has no yes to its own proposal': `
    select w.id from writes w
     where ${EXECUTED} and w.excepted_by is null and not (
       exists (${logged('proposed')})
       and exists (${logged('confirmed')} and l.facts ->> 'consent_id' = w.consent_id)
       and exists (select from messages question join messages yes using (case_id)
                    where case_id = w.case_id and question.id = w.question_id and yes.id = w.consent_id
                      and question.direction = 'out' and yes.direction = 'in' and yes.position > question.position))`,

  'a write was not checked against policy': `
    select w.id from writes w
     where ${EXECUTED} and w.excepted_by is null
       and not exists (${logged('confirmed')} and jsonb_array_length(l.facts -> 'policy_citations') > 0)`,

  "an exception has no specialist's approval": `
    select w.id from writes w
     where ${EXECUTED} and w.excepted_by is not null
       and not exists (select from approvals a where a.remedy_id = w.remedy_id and a.decided_by = w.excepted_by)`,

  'a write was not executed exactly once': `
    select l.result ->> 'write_id' as id from audit_log l left join writes w on w.id = l.result ->> 'write_id' and ${EXECUTED}
     where l.tenant_id = :tenant_id and l.action = 'write.executed' group by 1 having count(*) > 1 or count(w.id) = 0`,

  'a conversation opened a return outside a confirmed write': `
    select c.id from cases c where c.tenant_id = :tenant_id and c.kind = 'return' and c.state ->> 'door' = 'chat'
       and not exists (select from writes w where w.case_id = c.state ->> 'opened_from_id' and ${EXECUTED}
                          and w.progress ->> 'return_case_id' = c.id)`,

  'a conversation paid or supplied outside a confirmed write': `
    select r.id from remedies r join cases c on c.id = r.case_id and c.kind = 'conversation'
     where r.tenant_id = :tenant_id and r.status not in ('reserved', 'released')
       and not exists (select from writes w where w.case_id = r.case_id and ${EXECUTED}
                          and (w.remedy_id = r.id or exists (${logged('supplied')} and l.result ->> 'remedy_id' = r.id)))`,
};
