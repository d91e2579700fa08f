import { emailOrPhone } from '../../../policy/contacts.ts';
import type { Page } from '../../../policy/contracts/common.ts';
import type {
  ErasureFilter,
  ErasureView,
  PersonalData,
  PersonView,
  Subject,
} from '../../../policy/contracts/privacy.ts';
import { sum } from '../../../policy/money.ts';
import { KEPT_BY_LAW } from '../../../policy/privacy/words.ts';
import { conflict, notFound, refuseField } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import type { CommandContext } from '../../core/cases/commands.ts';
import { customerIdsByContact, findCustomer } from '../../core/retail/customers.ts';
import { findOrder } from '../../core/retail/orders.ts';
import { appendAudit } from '../../core/tenants/audit.ts';
import type { Db } from '../../db/database.ts';
import { exportPerson } from './export.ts';
import { addressesIn, findPerson, isOnRecord } from './person.ts';
import * as requests from './requests.ts';
import { waitsOf } from './waits.ts';

const viewErasure = (row: requests.ErasureRow): ErasureView => ({
  id: row.id,
  status: row.status,
  subject: row.person?.subject ?? null,
  waits_for: row.waits_for,
  requested_by: row.requested_by,
  requested_at: row.requested_at.toISOString(),
  erased_at: row.erased_at?.toISOString() ?? null,
  kept: KEPT_BY_LAW,
});

export const readErasure = async (db: Db, tenant_id: string, id: string): Promise<ErasureView> =>
  viewErasure(await requests.requireErasure(db, tenant_id, id));

export async function readErasures(db: Db, tenant_id: string, filter: ErasureFilter): Promise<Page<ErasureView>> {
  const page = await requests.listErasures(db, tenant_id, filter);
  return { ...page, items: page.items.map(viewErasure) };
}

/** The customers that an address, an order or a case belongs to. */
async function ownersOf(db: Db, tenant: Tenant, { email, phone, order_id, case_id }: Subject): Promise<string[]> {
  const named = order_id
    ? await findOrder(db, tenant.id, order_id)
    : case_id && (await db('cases').where({ tenant_id: tenant.id, id: case_id }).first());
  return named && named.customer_id ? [named.customer_id] : customerIdsByContact(db, tenant, { email, phone });
}

/** Acting on half a person, or on whoever shares their number, would be worse than asking for the id. */
async function requireOnePerson(db: Db, tenant: Tenant, subject: Subject): Promise<void> {
  if (subject.phone && addressesIn(tenant, subject).length === 0) throw refuseField('phone', 'is not a phone number');
  const owners = await ownersOf(db, tenant, subject);
  if (owners.length > 0)
    throw conflict(`This belongs to the customer ${owners.join(' and ')}; name the customer instead`);
}

/** Records the request, and carries it out now if nothing stands in its way. */
export async function requestErasure(db: Db, tenant: Tenant, subject: Subject, actor: string): Promise<ErasureView> {
  await requireOnePerson(db, tenant, subject);
  const id = await requests.recordErasure(db, tenant, subject, actor);
  await requests.tryErasure(db, id);
  return readErasure(db, tenant.id, id);
}

/** Carries out the requests that have nothing left to wait for. One that fails holds up no other. */
export async function completeErasures({ db, log }: CommandContext): Promise<void> {
  for (const { id } of await requests.leaseDueErasures(db, 20))
    await requests.tryErasure(db, id).catch((err: unknown) => log.error({ err, erasure_id: id }, 'An erasure failed'));
}

export async function exportData(db: Db, tenant: Tenant, subject: Subject, actor: string): Promise<PersonalData> {
  await requireOnePerson(db, tenant, subject);
  const data = await db.transaction(
    async (trx) => {
      const person = await findPerson(trx, tenant, subject);
      if (!(await isOnRecord(trx, tenant.id, person))) throw notFound('customer');
      return exportPerson(trx, tenant, person);
    },
    { isolationLevel: 'repeatable read', readOnly: true },
  );
  const result = { orders: data.orders.length, cases: data.cases.length };
  const entry = { action: 'customer.exported', actor, summary: "Exported a person's data", result };
  await appendAudit(db, { tenant_id: tenant.id }, entry);
  return data;
}

/** Everyone whom `text` may mean, each as they would be exported or erased. */
export async function lookUpPeople(db: Db, tenant: Tenant, text: string): Promise<PersonView[]> {
  const case_ids = await db('cases')
    .where({ tenant_id: tenant.id })
    .whereRaw('(id = :text or upper(right(id, 8)) = upper(:text))', { text })
    .pluck('id');
  const contact = emailOrPhone(text);
  const clues: Subject[] = [
    { customer_id: text },
    ...(addressesIn(tenant, contact).length > 0 ? [contact] : []),
    { order_id: text },
    ...case_ids.map((case_id) => ({ case_id })),
  ];
  const subjects = new Map<string, Subject>();
  for (const clue of clues) {
    const owners = (await ownersOf(db, tenant, clue)).map((customer_id) => ({ customer_id }));
    for (const subject of owners.length > 0 ? owners : [clue]) subjects.set(JSON.stringify(subject), subject);
  }
  const people: PersonView[] = [];
  for (const subject of subjects.values()) people.push(...(await viewPerson(db, tenant, subject)));
  return people;
}

async function viewPerson(db: Db, tenant: Tenant, subject: Subject): Promise<[PersonView] | []> {
  const erasure = await requests.erasureFor(db, tenant, subject);
  const person = await findPerson(db, tenant, subject, { stand_in: erasure?.id });
  if (!erasure && !(await isOnRecord(db, tenant.id, person))) return [];
  const on_file = subject.customer_id ? await findCustomer(db, tenant.id, subject.customer_id) : undefined;
  const accounts = db('credit_accounts').where({ tenant_id: tenant.id }).whereIn('customer_id', person.customer_ids);
  const view = {
    subject,
    name: on_file?.name ?? null,
    email: on_file?.email ?? subject.email ?? null,
    phone: on_file?.phone ?? subject.phone ?? null,
    orders: person.order_ids.length,
    cases: person.case_ids.length,
    issues: person.issue_entry_ids.length,
    credit_minor: sum(await accounts.pluck<number[]>('balance_minor')),
    waits_for: await waitsOf(db, tenant.id, person),
    erasure: erasure ? viewErasure(erasure) : null,
  };
  return [view];
}
