import { z } from 'zod';
import type { Order } from '../../../../policy/contracts/retail.ts';
import { goodsOf } from '../../../../policy/issues/facts.ts';
import { goodsNamedIn } from '../../../../policy/issues/read-complaint.ts';
import type { SafetyReportRequest } from '../../../../policy/safety/contracts.ts';
import { harmIn } from '../../../../policy/safety/harm.ts';
import type { Tenant } from '../../../../policy/tenant.ts';
import type { InboxRow } from '../../../connectors/capabilities/message.ts';
import { findCase } from '../../../core/cases/queries.ts';
import type { CaseRow } from '../../../core/cases/scope.ts';
import { senderOf } from '../../../core/inbox/rows.ts';
import { getMessage } from '../../../core/outbox/rows.ts';
import { customerIdsByContact } from '../../../core/retail/customers.ts';
import { loadTenant } from '../../../core/tenants/policies.ts';
import type { Db } from '../../../db/database.ts';
import type { Row } from '../../../db/rows.ts';

export type Source = Pick<SafetyReportRequest, 'source' | 'source_id'>;

/** A customer's words, and whose they are. */
export interface Account extends Source, Pick<CaseRow, 'order_id' | 'customer_id' | 'location_id' | 'contact'> {
  text: string;
  /** Where the words are one message of a case. */
  message_id?: string;
  /** The goods, where the customer has picked them. */
  skus?: string[];
  photo_file_ids?: string[];
  /** The customer no longer has the goods. */
  handed_in?: boolean;
}

export function accountOfIssue(issue: Row<'issues'>): Account {
  const {
    entry_id: source_id,
    customer_text,
    english,
    order_id,
    customer_id,
    location_id,
    contact,
    photo_file_ids,
  } = issue;
  const text = [customer_text, english].filter(Boolean).join('\n');
  return { source: 'issue', source_id, text, order_id, customer_id, location_id, contact, photo_file_ids };
}

const ofGoods = z.object({
  fault_description: z.string().nullish(),
  reason: z.string().nullish(),
  items: z.array(z.object({ sku: z.string(), reason: z.string().nullish() })).optional(),
  photo_file_ids: z.array(z.string()).nullish(),
});

const ofArrival = z.object({ method: z.string().nullish(), received: z.array(z.unknown()).optional() });

/** A reason is often a code, such as `changed_mind`. */
const isInWords = (reason: string): boolean => reason.includes(' ') || harmIn(reason) !== null;

/** Without `said`, what its request says about the goods. */
export function accountOfCase(aCase: CaseRow, said?: string): Account {
  const { id: source_id, order_id, customer_id, location_id, contact } = aCase;
  const { fault_description, reason, items, photo_file_ids } = ofGoods.parse(aCase.request);
  const reasons = [reason, ...(items ?? []).map((item) => item.reason)].filter((each) => each && isInWords(each));
  const text = said ?? [...new Set([fault_description, ...reasons])].filter(Boolean).join('\n');
  const { method, received = [] } = ofArrival.safeParse(aCase.state).data ?? {};
  return {
    source: 'case',
    source_id,
    text,
    order_id,
    customer_id,
    location_id,
    contact,
    skus: items?.map(({ sku }) => sku),
    photo_file_ids: photo_file_ids ?? [],
    handed_in: method === 'in_hand' || received.length > 0,
  };
}

export async function accountOfText(db: Db, tenant: Tenant, message: InboxRow): Promise<Account> {
  const contact = senderOf(message);
  const [customer_id = null, another] = await customerIdsByContact(db, tenant, contact);
  return {
    source: 'text',
    source_id: message.id,
    text: [message.text, message.english].filter(Boolean).join('\n'),
    order_id: null,
    location_id: null,
    customer_id: another ? null : customer_id,
    contact,
  };
}

/** As it stands now, which may be with an order that was not known at first. */
export async function findAccount(
  db: Db,
  { source, source_id: id }: { source: string; source_id: string },
): Promise<Account | undefined> {
  if (source === 'issue') {
    const issue = await db('issues').where({ entry_id: id }).first();
    return issue && accountOfIssue(issue);
  }
  if (source === 'text') {
    const text = await db('inbox').where({ id }).first();
    return text && accountOfText(db, await loadTenant(db, text.tenant_id), text);
  }
  const message = source === 'message' ? await getMessage(db, id) : undefined;
  const aCase = await findCase(db, message?.case_id ?? id);
  return aCase && { ...accountOfCase(aCase, message?.text), message_id: message?.id };
}

/** Those that the words name, or else all that it could be. */
export function goodsMeant(order: Order | undefined, { text, skus }: Pick<Account, 'text' | 'skus'>): string[] {
  if (skus?.length || !order) return skus ?? [];
  const goods = goodsOf(order);
  const named = goodsNamedIn(text, goods);
  return (named.length > 0 ? named : goods.map(({ sku }) => sku)).slice(0, 50);
}
