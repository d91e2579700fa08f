import { CASE_KINDS, isBatch } from '../../../policy/case-kinds.ts';
import { emailOrPhone, normaliseEmail, normalisePhone } from '../../../policy/contacts.ts';
import type { Contact } from '../../../policy/contracts/cases.ts';
import type { Subject } from '../../../policy/contracts/privacy.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { customerIdsByContact, type CustomerRow, guestId } from '../../core/retail/customers.ts';
import { type Db, rowsOf } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { topicsOfSale } from '../../kinds/recalls/commands.ts';

/** Everything that is about one person, by id. Erasure and export both start here, so they cannot disagree. */
export interface Person {
  subject: Subject;
  /** Theirs, those that an import gives or would give them as a guest, and any that stands in for these. */
  customer_ids: string[];
  /** Normalised emails and phone numbers that no other customer has. */
  addresses: string[];
  order_ids: string[];
  /** Without issue batches, which they share with others. */
  case_ids: string[];
  issue_entry_ids: string[];
  /** Without what a supplier wrote about their goods. */
  inbox_ids: string[];
  /** To them, outside their own cases. */
  message_ids: string[];
}

const distinct = (values: (string | null | undefined)[]): string[] => [
  ...new Set(values.flatMap((value) => value || [])),
];

export const addressesIn = ({ policy }: Tenant, contact: Contact | null | undefined): string[] =>
  distinct([
    contact?.email && normaliseEmail(contact.email),
    contact?.phone && normalisePhone(contact.phone, policy.locale),
  ]);

/** A household may share a number, and then it does not say whose a record is. */
async function identify(db: Db, tenant: Tenant, subject: Subject, own_ids: string[], had: string[]) {
  const theirs = (table: string, column: string) => db(table).where({ tenant_id: tenant.id }).whereIn(column, own_ids);
  const contacts: Contact[] = [
    subject,
    ...had.map(emailOrPhone),
    ...(await theirs('customers', 'id').select<CustomerRow[]>()),
    // They may have had another number when they complained.
    ...(await theirs('issues', 'customer_id').whereNotNull('contact').pluck<Contact[]>('contact')),
  ];
  const known = distinct(contacts.flatMap((contact) => addressesIn(tenant, contact)));
  const asGuest = (address: string) => guestId(tenant, emailOrPhone(address));
  const same_person = [...own_ids, ...known.map(asGuest)];

  const addresses: string[] = [];
  for (const address of known) {
    const holders = await customerIdsByContact(db, tenant, emailOrPhone(address));
    if (holders.every((id) => same_person.includes(id))) addresses.push(address);
  }
  return { customer_ids: distinct([...own_ids, ...addresses.map(asGuest)]), addresses };
}

/** Rows keep a contact as it was typed. SQL narrows them down by an address's end, and code compares in full. */
async function typedBy(db: Db, tenant: Tenant, addresses: string[], rows: string): Promise<string[]> {
  if (addresses.length === 0) return [];
  const found = await rowsOf<{ id: string; contact: Contact }>(
    db,
    `select id, contact from (${rows}) typed
      where lower(btrim(contact ->> 'email')) = any(:addresses)
         or right(regexp_replace(contact ->> 'phone', '[^0-9]', '', 'g'), 5) = any(:endings)`,
    { tenant_id: tenant.id, addresses, endings: addresses.map((address) => address.slice(-5)) },
  );
  return found.flatMap(({ id, contact }) =>
    addressesIn(tenant, contact).some((a) => addresses.includes(a)) ? id : [],
  );
}

const BATCHES = CASE_KINDS.filter(isBatch)
  .map((kind) => `'${kind}'`)
  .join();

const CONTACTS_OF_CASES = `
  select id, given as contact from cases, unnest(array[contact, request -> 'contact', request -> 'lookup']) given
   where tenant_id = :tenant_id and kind not in (${BATCHES})`;
/** A stranger who gave an address in a chat may never have been verified by it. */
const CONTACTS_IN_CHATS = `
  select c.id, jsonb_build_object(case when said[1] like '%@%' then 'email' else 'phone' end, said[1]) as contact
    from cases c join messages m on m.case_id = c.id and m.direction = 'in',
         regexp_matches(m.text, '[A-Za-z0-9_.+-]+@[A-Za-z0-9.-]*[A-Za-z0-9]|[+]*[0-9][0-9 ()-]{6,}[0-9]', 'g') said
   where c.tenant_id = :tenant_id and c.kind = 'conversation' and c.customer_id is null`;
const CONTACTS_OF_ISSUES = 'select entry_id as id, contact from issues where tenant_id = :tenant_id';

interface Earlier {
  /** The id that an erasure gave them, or will. */
  stand_in?: string;
  /** Those that they had when they asked. The shop's own system may have blanked them since. */
  addresses?: string[];
}

export async function findPerson(db: Db, tenant: Tenant, subject: Subject, earlier: Earlier = {}): Promise<Person> {
  const own_ids = distinct([subject.customer_id, earlier.stand_in]);
  const { customer_ids, addresses } = await identify(db, tenant, subject, own_ids, earlier.addresses ?? []);
  const known = { tenant_id: tenant.id, customer_ids, addresses, address_keys: addresses.map(hashOf) };
  const idsOf = async (sql: string, more = {}) =>
    (await rowsOf<{ id: string }>(db, sql, { ...known, ...more })).map(({ id }) => id);

  const order_ids = await idsOf(
    'select id from orders where tenant_id = :tenant_id and (customer_id = any(:customer_ids) or id = :order_id)',
    { order_id: subject.order_id ?? null },
  );
  const messages = await rowsOf<{ id: string; case_id: string | null }>(
    db,
    `select id, case when not own_recipient then case_id end as case_id from messages
      where tenant_id = :tenant_id and audience = 'customer'
        and (recipient_key = any(:address_keys) or recipient ->> 'email' = any(:addresses))`,
    known,
  );
  const named_ids = distinct([
    subject.case_id,
    ...messages.map(({ case_id }) => case_id),
    ...(await typedBy(db, tenant, addresses, `${CONTACTS_OF_CASES} union all ${CONTACTS_IN_CHATS}`)),
  ]);
  const issue_entry_ids = await idsOf(
    `select entry_id as id from issues
      where tenant_id = :tenant_id and (customer_id = any(:customer_ids) or order_id = any(:order_ids) or entry_id = any(:typed))`,
    { order_ids, typed: await typedBy(db, tenant, addresses, CONTACTS_OF_ISSUES) },
  );
  const case_ids = await idsOf(
    `with own as (
       select id, state from cases
        where tenant_id = :tenant_id and kind not in (${BATCHES})
          and (id = any(:named_ids) or order_id = any(:order_ids)
               or customer_id = any(:customer_ids) or request -> 'lookup' ->> 'customer_id' = any(:customer_ids)
               or id in (select case_id from inbox where tenant_id = :tenant_id and sender_key = any(:address_keys))
               or id in (select case_id from verification_codes
                          where tenant_id = :tenant_id and customer_id = any(:customer_ids)))
          -- A chat belongs to whoever was verified in it, whoever else it names.
          and (kind <> 'conversation' or id = :case_id or order_id = any(:order_ids)
               or coalesce(customer_id = any(:customer_ids), true)))
     select id from own
     union select id from cases where tenant_id = :tenant_id and kind = 'safety_report'
              and request ->> 'source_id' = any(array(select id from own) || cast(:issue_entry_ids as text[]))
     union select jsonb_array_elements_text(state -> 'supplier_claim_ids') from own`,
    { named_ids, order_ids, issue_entry_ids, case_id: subject.case_id ?? null },
  );
  const inbox_ids = await idsOf(
    `select id from inbox where tenant_id = :tenant_id
        and (sender_key = any(:address_keys)
             or case_id = any(array(select id from cases where id = any(:case_ids) and kind <> 'supplier_claim')))`,
    { case_ids },
  );
  const on_record = await idsOf(
    `select unnest(array[acknowledgement_id, delay_notice_id]) as id from issues where entry_id = any(:issue_entry_ids)
     union select message_id from verification_codes where tenant_id = :tenant_id and customer_id = any(:customer_ids)
     union select m.id from issues i join messages m on m.case_id = i.case_id and m.topic = 'issue ' || i.entry_id
            where i.entry_id = any(:issue_entry_ids)
     -- A recall may have reached them at an address that only its staff knew.
     union select m.id from cases c join messages m on m.case_id = c.id and m.topic = any(:recall_topics)
            where c.tenant_id = :tenant_id and c.kind = 'recall'`,
    { issue_entry_ids, recall_topics: order_ids.flatMap(topicsOfSale) },
  );
  const message_ids = distinct([...messages.map(({ id, case_id }) => (case_id ? null : id)), ...on_record]);
  return { subject, customer_ids, addresses, order_ids, case_ids, issue_entry_ids, inbox_ids, message_ids };
}

/** For a query about the person. */
export const bindingsOf = (tenant_id: string, person: Person) => ({ ...person, subject: null, tenant_id });

export async function isOnRecord(db: Db, tenant_id: string, person: Person): Promise<boolean> {
  const { order_ids, case_ids, issue_entry_ids, inbox_ids, message_ids } = person;
  if ([order_ids, case_ids, issue_entry_ids, inbox_ids, message_ids].some(({ length }) => length > 0)) return true;
  const rows = await rowsOf(
    db,
    `select from customers where tenant_id = :tenant_id and id = any(:customer_ids)
     union all select from credit_note_lines where tenant_id = :tenant_id and customer_id = any(:customer_ids) limit 1`,
    bindingsOf(tenant_id, person),
  );
  return rows.length > 0;
}
