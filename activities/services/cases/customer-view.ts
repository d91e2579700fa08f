import { referenceOf } from '../../../policy/case-protocol.ts';
import type { CustomerCase, ShopFront } from '../../../policy/contracts/customer-page.ts';
import type { ConversationState } from '../../../policy/conversations/contracts.ts';
import { stageOf } from '../../../policy/customer-page/stage.ts';
import type { ReturnState } from '../../../policy/returns/contracts.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { requireCase } from '../../core/cases/queries.ts';
import type { CaseRow } from '../../core/cases/scope.ts';
import { isWithItsCustomer, type LinkedCase } from '../../core/delivery/customer-links.ts';
import { remediesOfCase, type RemedyRow } from '../../core/ledger/remedies.ts';
import { messagesOfCase } from '../../core/outbox/rows.ts';
import { questionsOfCase } from '../../core/questions/questions.ts';
import { findCustomer } from '../../core/retail/customers.ts';
import { findLocation } from '../../core/retail/locations.ts';
import type { Db } from '../../db/database.ts';
import { mayStillCancel } from '../../kinds/late-orders/queries.ts';

const stateOf = ({ state }: CaseRow) => state as Partial<ReturnState & ConversationState>;

export function viewShop({ policy, demo }: Tenant, has_model: boolean): ShopFront {
  const { name, locale, time_zone, currency, messages } = policy;
  const language = messages.default_language;
  return { name, language, locale, time_zone, currency, sandbox: demo, offline_model: !has_model };
}

/** The only files that a link opens. */
export function documentsOf(row: CaseRow): CustomerCase['documents'] {
  const { labels = [], replacement_proof_ref: proof } = stateOf(row);
  return [
    ...labels.map(({ file_id, drop_off_by }) => ({ id: file_id, kind: 'label' as const, drop_off_by })),
    ...(proof ? [{ id: proof, kind: 'proof' as const, drop_off_by: null }] : []),
  ];
}

/** Labels of returns that were called off. Whoever still used one would get nothing for their goods. */
function voidLabels(row: CaseRow, remedies: RemedyRow[]): string[] {
  const { labels = [] } = stateOf(row);
  return labels.flatMap(({ file_id, order_id, items }) => {
    const own = remedies.filter(
      (remedy) =>
        remedy.order_id === order_id && remedy.claim.lines.some(({ sku }) => items.some((item) => item.sku === sku)),
    );
    const called_off = own.length > 0 && own.every(({ status }) => status === 'released');
    return called_off ? file_id : [];
  });
}

export const wantsPhotos = (row: CaseRow): boolean => row.outcome === null && Boolean(stateOf(row).photo_request);

async function collectionOf(db: Db, row: CaseRow): Promise<CustomerCase['collection']> {
  const { exchange } = stateOf(row);
  if (!exchange || row.outcome !== null || (row.waiting_for !== 'transfer' && row.waiting_for !== 'collection'))
    return null;
  const store = await findLocation(db, row.tenant_id, exchange.collect_location_id);
  return {
    store: store?.name ?? exchange.collect_location_id,
    from: exchange.collection_date,
    until: exchange.hold_expires_at,
    to_pay_minor: Math.max(0, exchange.price_difference_minor),
  };
}

export const viewForCustomer = (db: Db, { case: { id, kind }, tenant }: LinkedCase, shop: ShopFront) =>
  db.transaction(
    async (trx): Promise<CustomerCase> => {
      const row = await requireCase(trx, tenant.id, id);
      const customer = row.customer_id === null ? undefined : await findCustomer(trx, tenant.id, row.customer_id);
      const messages = (await messagesOfCase(trx, id)).filter(
        (message) => isWithItsCustomer(message) && message.status !== 'dropped',
      );
      const remedies = await remediesOfCase(trx, id);
      const question = (await questionsOfCase(trx, id)).find(({ status }) => status === 'open');
      const request = wantsPhotos(row) && stateOf(row).photo_request;
      const needs = messages.findLast(({ template }) => template === 'photos_needed')?.params['needs'] ?? '';
      return {
        shop: { ...shop, language: row.contact?.language ?? customer?.language ?? shop.language },
        reference: referenceOf(id),
        kind,
        stage: stageOf({ ...row, kind }),
        busy: row.status === 'running' || row.handled_seq < row.last_seq,
        closed: row.outcome !== null,
        paid: remedies.filter((paid) => paid.status === 'settled' && paid.kind !== 'exchange' && paid.amount_minor > 0),
        collection: await collectionOf(trx, row),
        documents: documentsOf(row).filter((document) => !voidLabels(row, remedies).includes(document.id)),
        question: question ? { ...question, expires_at: question.expires_at.toISOString() } : null,
        can_cancel: await mayStillCancel(trx, row),
        asks_rating: Boolean(stateOf(row).reply?.asks_rating) && stateOf(row).rating === null,
        photos: request ? { needs, retakes: request.retakes, deadline: request.deadline } : null,
        messages: messages.map((message) => ({ ...message, at: message.created_at.toISOString() })),
      };
    },
    { isolationLevel: 'repeatable read', readOnly: true },
  );
