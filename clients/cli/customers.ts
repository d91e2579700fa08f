import { Command } from 'commander';
import { loadTenant } from '../../activities/core/tenants/policies.ts';
import type { Db } from '../../activities/db/database.ts';
import {
  exportData,
  lookUpPeople,
  readErasure,
  readErasures,
  requestErasure,
} from '../../activities/services/privacy/commands.ts';
import { withdrawErasure } from '../../activities/services/privacy/requests.ts';
import { id } from '../../policy/contracts/common.ts';
import { parseOrRefuse } from '../../policy/contracts/parse.ts';
import type { ErasureView, PersonView, Wait } from '../../policy/contracts/privacy.ts';
import { formatMoney } from '../../policy/money.ts';
import { describeSubject, describeWait } from '../../policy/privacy/words.ts';
import { conflict, notFound } from '../../policy/refusal.ts';
import type { Tenant } from '../../policy/tenant.ts';
import { withDatabase } from './context.ts';

const WHO = "a customer's id, email or phone, an order id, or a case's id or reference";

interface Flags {
  tenant: string;
  yes?: boolean;
}

const withTenant = (flags: Flags, work: (db: Db, tenant: Tenant) => Promise<void>) =>
  withDatabase(async (db) => work(db, await loadTenant(db, flags.tenant)));

const moneyOf =
  ({ policy }: Tenant) =>
  (minor: number) =>
    formatMoney(minor, policy.currency, policy.locale);

function printWaits(tenant: Tenant, waits: Wait[]): void {
  for (const wait of waits) console.log(`  ${describeWait(wait, moneyOf(tenant))}`);
}

function printErasure(tenant: Tenant, { id: erasure_id, status, subject, requested_at, waits_for }: ErasureView): void {
  console.log([erasure_id, requested_at, status, ...(subject ? [describeSubject(subject)] : [])].join('  '));
  printWaits(tenant, waits_for);
}

function printPerson(tenant: Tenant, person: PersonView): void {
  const { subject, name, email, phone, orders, cases, issues, credit_minor, erasure } = person;
  console.log([...new Set([describeSubject(subject), name, email, phone])].filter(Boolean).join('  '));
  console.log(
    `  Orders: ${orders}. Cases: ${cases}. Complaints: ${issues}. Unspent credit: ${moneyOf(tenant)(credit_minor)}`,
  );
  if (erasure) console.log(`  Request ${erasure.id}: ${erasure.status}`);
  printWaits(tenant, person.waits_for);
}

/** A customer's own id always means that customer, so there is a way to name each of several. */
async function theOne(db: Db, tenant: Tenant, who: string): Promise<PersonView> {
  const people = await lookUpPeople(db, tenant, parseOrRefuse(id, who));
  const [only, another] = people;
  const meant = another ? people.find(({ subject }) => subject.customer_id === who) : only;
  if (meant) return meant;
  if (!only) throw notFound('customer');
  throw conflict(
    `That fits several people: ${people.map(({ subject }) => describeSubject(subject)).join('; ')}. Give one's id.`,
  );
}

export function customersCommand(): Command {
  const customers = new Command('customers');
  const command = (name: string, description: string) =>
    customers.command(name).description(description).requiredOption('--tenant <id>', 'the tenant');

  command('find', 'say what is held about whoever fits')
    .argument('<who>', WHO)
    .action((who: string, flags: Flags) =>
      withTenant(flags, async (db, tenant) => {
        const people = await lookUpPeople(db, tenant, parseOrRefuse(id, who));
        if (people.length === 0) throw notFound('customer');
        for (const person of people) printPerson(tenant, person);
      }),
    );

  command('export', 'write all that is held about a person to standard output as JSON')
    .argument('<who>', WHO)
    .action((who: string, flags: Flags) =>
      withTenant(flags, async (db, tenant) => {
        const { subject } = await theOne(db, tenant, who);
        console.log(JSON.stringify(await exportData(db, tenant, subject, 'cli'), null, 2));
      }),
    );

  command('erase', 'erase a person, now or as soon as nothing of theirs is open')
    .argument('<who>', WHO)
    .option('--yes', 'go ahead; without it, only say whom this would erase')
    .action((who: string, flags: Flags) =>
      withTenant(flags, async (db, tenant) => {
        const person = await theOne(db, tenant, who);
        if (!flags.yes) {
          printPerson(tenant, person);
          throw conflict('Nothing was erased. This cannot be undone, so add --yes.');
        }
        const erasure = await requestErasure(db, tenant, person.subject, 'cli');
        printErasure(tenant, erasure);
        console.log(erasure.kept);
        if (erasure.status === 'waiting') console.log('A running Makegood completes it by itself.');
      }),
    );

  command('erasures', 'list the requests that wait, and what for').action((flags: Flags) =>
    withTenant(flags, async (db, tenant) => {
      let cursor: string | undefined;
      do {
        const page = await readErasures(db, tenant.id, { status: 'waiting', limit: 1000, cursor });
        if (!cursor && page.items.length === 0) console.log('No request waits.');
        for (const erasure of page.items) printErasure(tenant, erasure);
        cursor = page.next_cursor ?? undefined;
      } while (cursor);
    }),
  );

  command('withdraw', 'stop a request that waits, or let an erased person be stored again')
    .argument('<request>', "the request's id")
    .action((erasure_id: string, flags: Flags) =>
      withTenant(flags, async (db, tenant) => {
        await withdrawErasure(db, tenant.id, erasure_id, 'cli');
        printErasure(tenant, await readErasure(db, tenant.id, erasure_id));
      }),
    );
  return customers;
}
