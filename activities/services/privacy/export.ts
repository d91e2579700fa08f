import { referenceOf } from '../../../policy/case-protocol.ts';
import type { PersonalData } from '../../../policy/contracts/privacy.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { readFiles } from '../../core/cases/files.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { supplierClaimsOf } from '../../kinds/returns/queries.ts';
import { portalUploader } from '../portal/visits.ts';
import { addressesIn, bindingsOf, type Person } from './person.ts';
import { FROM_A_SUPPLIER, redactCase } from './scrub.ts';
import { filesHeldBy } from './uploads.ts';

type Row = Record<string, unknown>;

const MESSAGES = `select direction, audience, channel, status, language, subject, text, original, file_ids, created_at,
                         case audience when 'customer' then recipient end as contact
                    from messages`;

const OF_A_CASE = {
  remedies:
    'select kind, status, amount_minor, currency, order_id, created_at from remedies where case_id = :case_id order by position',
  steps: 'select at, action, summary from audit_log where case_id = :case_id order by position',
};
const SAID_IN_A_CASE = {
  decisions: `select subject, status, reasons, decision ->> 'note' as note, decision ->> 'made_good' as made_good,
                     decision ->> 'customer_note' as customer_note, ended_at
                from approvals where case_id = :case_id order by position`,
  events: "select type, body, recorded_at from case_events where case_id = :case_id and body <> '{}' order by seq",
  messages: `${MESSAGES} where case_id = :case_id and not (${FROM_A_SUPPLIER}) and template <> 'supplier_wrote'
               order by position`,
  transcript: 'select role, content from transcript_entries where case_id = :case_id order by number',
  changes: 'select tool, input, status, proposed_at from writes where case_id = :case_id order by position',
};

const OF_THE_PERSON = {
  substitution_choices: `select sku, choice, substitute_sku from substitution_choices
                          where tenant_id = :tenant_id and customer_id = any(:customer_ids) order by sku`,
  customers: `select id, name, email, phone, language, address, never_substitute,
                     exists (select from opt_outs where tenant_id = :tenant_id
                                and phone_key = encode(sha256(convert_to(to_json(c.phone_key)::text, 'utf8')), 'hex')) as opted_out
                from customers c where tenant_id = :tenant_id and id = any(:customer_ids) order by id`,
  orders: `select id, document as "order",
                  array(select document from order_amendments a where (a.tenant_id, a.order_id) = (o.tenant_id, o.id) order by position) as amendments,
                  (select rider_note from order_progress p where (p.tenant_id, p.order_id) = (o.tenant_id, o.id))
             from orders o where tenant_id = :tenant_id and id = any(:order_ids) order by placed_at, id`,
  credit_accounts: `select id, kind, currency, balance_minor from credit_accounts
                     where tenant_id = :tenant_id and customer_id = any(:customer_ids) order by position`,
  credit_notes: `select credit_note_id, order_id, sku, qty, amount_minor, issued_at from credit_note_lines
                  where tenant_id = :tenant_id and customer_id = any(:customer_ids) order by issued_at`,
  issued_credit_notes: `select number, order_id, issued_at, total_minor, content from credit_notes
    where tenant_id = :tenant_id and order_id = any(:order_ids) and number is not null order by position`,
  issues: `select id, order_id, customer_text, english, photo_file_ids, contact, channel, status, type, resolution, received_at,
                  (select fields ->> 'reason' from case_entries e where (e.case_id, e.entry_id) = (i.case_id, i.entry_id)) as read_as
             from issues i where entry_id = any(:issue_entry_ids) order by position`,
  texts_received: `select channel, sender, subject, text, english, file_ids, received_at from inbox
                    where id = any(:inbox_ids) order by position`,
  other_messages: `${MESSAGES} where id = any(:message_ids) and template <> 'verification_code' order by position`,
};

async function readAll<Name extends string>(
  db: Db,
  queries: Record<Name, string>,
  bindings: Parameters<typeof rowsOf>[2],
) {
  const found = {} as Record<Name, Row[]>;
  for (const name of Object.keys(queries) as Name[]) found[name] = await rowsOf<Row>(db, queries[name], bindings);
  return found;
}

/** A gift that was brought back, or a stranger's chat that names them. They must not learn by whom, or what was said. */
function isAnothers(tenant: Tenant, { subject, addresses }: Person, { kind, customer_id, contact }: CaseRow): boolean {
  const given = addressesIn(tenant, contact);
  if ((kind !== 'return' && customer_id !== null) || subject.case_id || subject.order_id || given.length === 0)
    return false;
  return !given.some((address) => addresses.includes(address));
}

export async function exportPerson(db: Db, tenant: Tenant, person: Person): Promise<PersonalData> {
  const rows = await db('cases').whereRaw('id = any(?)', [person.case_ids]).orderBy('position');
  const others = rows.filter((row) => isAnothers(tenant, person, row));
  const reports = await db('cases')
    .where({ tenant_id: tenant.id, kind: 'safety_report' })
    .whereRaw("request ->> 'source_id' = any(?)", [others.map(({ id }) => id)])
    .pluck<string[]>('id');
  const withheld_ids = [...others.flatMap((row) => [row.id, ...supplierClaimsOf(row)]), ...reports];

  const cases: Row[] = [];
  for (const row of rows) {
    const {
      id: case_id,
      kind,
      status,
      outcome,
      order_id,
      location_id,
      opened_at,
      closed_at,
      contact,
      request,
      state,
    } = row;
    const withheld = withheld_ids.includes(case_id);
    cases.push({
      reference: referenceOf(case_id),
      kind,
      status,
      outcome,
      order_id,
      location_id,
      opened_at,
      closed_at,
      withheld,
      ...(withheld
        ? redactCase(row)
        : { contact, request, state, ...(await readAll(db, SAID_IN_A_CASE, { case_id })) }),
      ...(await readAll(db, OF_A_CASE, { case_id })),
    });
  }

  const withheld_texts = await db('inbox').whereIn('case_id', withheld_ids).pluck<string[]>('id');
  const inbox_ids = person.inbox_ids.filter((id) => !withheld_texts.includes(id));
  const holder_ids = [
    ...person.case_ids.filter((id) => !withheld_ids.includes(id)),
    ...person.issue_entry_ids,
    ...inbox_ids,
    ...person.order_ids.map(portalUploader),
  ];
  const of_suppliers = await db('messages')
    .whereIn('case_id', person.case_ids)
    .whereRaw(FROM_A_SUPPLIER)
    .pluck<string[][]>('file_ids');
  const file_ids = (await filesHeldBy(db, tenant.id, holder_ids)).filter((id) => !of_suppliers.flat().includes(id));
  const files = await readFiles(db, tenant.id, file_ids);
  return {
    exported_at: new Date().toISOString(),
    held_by: tenant.policy.name,
    ...(await readAll(db, OF_THE_PERSON, { ...bindingsOf(tenant.id, person), inbox_ids })),
    cases,
    files: files.map(({ id, name, content_type, bytes }) => ({
      id,
      name,
      content_type,
      base64: bytes.toString('base64'),
    })),
  };
}
