import type { CustomersKind } from '../../../policy/case-kinds.ts';
import { referenceOf } from '../../../policy/case-protocol.ts';
import type { CustomerCase, ShopFront } from '../../../policy/contracts/customer-page.ts';
import { stageOf } from '../../../policy/customer-page/stage.ts';
import { conflict, notFound } from '../../../policy/refusal.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { noteAsFile, notesOfCase } from '../../core/books/for-customer.ts';
import { readFiles } from '../../core/cases/files.ts';
import { type CustomerPart, kindOf } from '../../core/cases/kind.ts';
import { requireCase } from '../../core/cases/queries.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { remediesOfFamily } from '../../core/ledger/remedies.ts';
import { isWithItsCustomer, type LinkedCase } from '../../core/outbox/customer-links.ts';
import { messagesOfCase } from '../../core/outbox/rows.ts';
import { questionsOfCase } from '../../core/questions/questions.ts';
import { findCustomer } from '../../core/retail/customers.ts';
import type { Db } from '../../db/database.ts';
import type { FileRow } from '../../files/stored.ts';

export function viewShop({ policy, demo }: Tenant, has_model: boolean): ShopFront {
  const { name, locale, time_zone, currency, messages } = policy;
  const { colour, logo } = policy.customer_page;
  const language = messages.default_language;
  return { name, language, locale, time_zone, currency, sandbox: demo, offline_model: !has_model, colour, logo };
}

const NOTHING_MORE: Required<CustomerPart> = {
  collection: null,
  documents: [],
  can_cancel: false,
  asks_rating: false,
  quick_replies: null,
  remembers_choice: null,
  photos: null,
  parcel: null,
  goods: [],
  refund_due_at: null,
  returns: [],
};

/** A link opens only its `documents` and the case's credit notes, and it takes photos only while it has `photos`. */
export const kindsPartOf = async (db: Db, row: CaseRow): Promise<Required<CustomerPart>> => ({
  ...NOTHING_MORE,
  ...(await kindOf(row).viewForCustomer?.(db, row)),
});

export async function requireWantsPhotos(db: Db, row: CaseRow): Promise<void> {
  if (!(await kindsPartOf(db, row)).photos) throw conflict('This case takes no photos now');
}

export async function documentForCustomer(db: Db, row: CaseRow, id: string): Promise<FileRow> {
  const note = await notesOfCase(db, row).where({ number: id }).first();
  if (note) return noteAsFile(db, note);
  const is_listed = (await kindsPartOf(db, row)).documents.some((document) => document.id === id);
  const [file] = is_listed ? await readFiles(db, row.tenant_id, [id]) : [];
  if (!file) throw notFound('document');
  return file;
}

export const viewForCustomer = (db: Db, { case: { id, kind }, tenant }: LinkedCase, shop: ShopFront) =>
  db.transaction(
    async (trx): Promise<CustomerCase> => {
      const row = await requireCase(trx, tenant.id, id);
      const customer = row.customer_id === null ? undefined : await findCustomer(trx, tenant.id, row.customer_id);
      const messages = (await messagesOfCase(trx, id)).filter(
        (message) => isWithItsCustomer(message) && message.status !== 'dropped',
      );
      const remedies = await remediesOfFamily(trx, row);
      const own = await kindsPartOf(trx, row);
      const notes = await notesOfCase(trx, row).pluck<string[]>('number');
      const question = (await questionsOfCase(trx, id)).find(({ status }) => status === 'open');

      return {
        shop: { ...shop, language: row.contact?.language ?? customer?.language ?? shop.language },
        reference: referenceOf(id),
        kind: kind as CustomersKind,
        stage: stageOf(row),
        busy: row.status === 'running' || row.handled_seq < row.last_seq,
        closed: row.outcome !== null,
        paid: remedies.filter((paid) => paid.status === 'settled' && paid.kind !== 'exchange' && paid.amount_minor > 0),
        ...own,
        documents: [
          ...own.documents,
          ...notes.map((number) => ({ id: number, kind: 'credit_note' as const, drop_off_by: null })),
        ],
        question: question ? { ...question, expires_at: question.expires_at.toISOString() } : null,

        messages: messages.map((message) => ({ ...message, at: message.created_at.toISOString() })),
      };
    },
    { isolationLevel: 'repeatable read', readOnly: true },
  );
