import type { KnownBlock } from '@slack/types';
import {
  bullets,
  button,
  type Content,
  content,
  footnote,
  oneLine,
  paragraph,
  plain,
} from '../../activities/connectors/slack/blocks.ts';
import { approvalsOfCase } from '../../activities/core/cases/approval-rows.ts';
import type { CaseRow } from '../../activities/core/cases/scope.ts';
import { readLedger } from '../../activities/core/ledger/accounts.ts';
import { ordersCalled } from '../../activities/core/retail/orders.ts';
import { moneyOfCase } from '../../activities/services/slack/card-facts.ts';
import { ACTIONS, describeMoney, linksTo } from '../../activities/services/slack/card.ts';
import { searchCases } from '../../activities/services/slack/lookups.ts';
import { whyMayNotDecide } from '../../policy/approvals/who-decides.ts';
import { referenceOf } from '../../policy/case-protocol.ts';
import { id } from '../../policy/contracts/common.ts';
import type { Order } from '../../policy/contracts/retail.ts';
import type { Staff } from '../../policy/contracts/staff.ts';
import { balanceOf } from '../../policy/ledger/accounts.ts';
import { formatMoney } from '../../policy/money.ts';
import { paidLines } from '../../policy/orders/paid-lines.ts';
import { codeInWords } from '../../policy/words.ts';
import type { Services } from '../services.ts';
import { waitingBlocks } from './home.ts';
import type { Visit } from './visit.ts';

const USAGE = "Type /makegood and a case's reference, an order id or a receipt number to look it up.";
const MOST_ORDERS = 2;
const MOST_CASES = 5;
const MOST_WAITING = 10;

const say = (text: string) => content(text, [paragraph(text, 500)]);

/** `/makegood`. Only the person who asked sees the answer. */
export async function answerCommand(visit: Visit, text = ''): Promise<Content> {
  const { services } = visit;
  const people = await visit.staff();
  if (people.length === 0) return say(`${visit.stranger}.`);
  if (/^\s*(help)?\s*$/i.test(text)) {
    const waiting = await waitingBlocks(services.db, people, MOST_WAITING);
    return content('Waiting for you', [...waiting, footnote(plain(USAGE))]);
  }

  const found = { orders: [] as [Staff, Order][], cases: [] as [Staff, CaseRow][] };
  for (const words of readings(text)) {
    for (const staff of people) {
      const orders = await ordersCalled(services.db, staff.tenant_id, words, MOST_ORDERS);
      const search = { words, order_ids: orders.map((order) => order.id) };
      const cases = await searchCases(services.db, staff, search, MOST_CASES + 1);
      for (const order of orders) found.orders.push([staff, order]);
      for (const aCase of cases) found.cases.push([staff, aCase]);
    }
    if (found.orders.length + found.cases.length > 0) break;
  }

  const blocks: KnownBlock[] = [];
  for (const [staff, order] of found.orders.slice(0, MOST_ORDERS))
    blocks.push(await orderBlock(services, staff, order));
  for (const [staff, aCase] of found.cases.slice(0, MOST_CASES))
    blocks.push(...(await caseBlocks(services, staff, aCase)));
  if (found.cases.length > MOST_CASES) blocks.push(footnote(plain(`Only ${MOST_CASES} of the cases are shown.`)));
  return blocks.length > 0 ? content('Here is what was found', blocks) : say(`No case or order was found. ${USAGE}`);
}

/** As it was typed, and then without the "order", "case", "#" or formatting that people put around an id. */
function readings(text: string): string[] {
  const typed = text.trim().replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
  const bare = typed.replace(/^(case|order|receipt)\s+/i, '').replace(/^[#`*"“]+|[`*"”]+$/g, '');
  return [...new Set([typed, bare])].filter((words) => id.safeParse(words).success);
}

async function orderBlock({ db }: Services, { tenant_id }: Staff, order: Order): Promise<KnownBlock> {
  const balance = balanceOf(await readLedger(db, tenant_id, order));
  const money = (minor: number) => formatMoney(minor, order.currency);
  const lines = [
    oneLine(`Order ${order.id}: ${order.status}, ${tenant_id} at ${order.location_id}`),
    `Paid ${money(balance.paid_minor)}, refunded ${money(balance.refunded_minor)}, ` +
      `reserved ${money(balance.reserved_minor)}, refundable ${money(balance.refundable_minor)}`,
    bullets(
      paidLines(order).map(({ qty, name, sku }) => `${qty} × ${name || sku}`),
      700,
    ),
  ];
  return paragraph(lines.join('\n'), 1400);
}

async function caseBlocks({ db, connectors }: Services, staff: Staff, aCase: CaseRow): Promise<KnownBlock[]> {
  const { kind, status, waiting_for, outcome, attention, order_id } = aCase;
  const state = status === 'waiting' ? `waiting for ${waiting_for}` : status;
  const lines = [
    `${codeInWords(kind)} ${referenceOf(aCase.id)}: ${state}${outcome ? `, ${outcome.replaceAll('_', ' ')}` : ''}`,
    ...(order_id === null ? [] : [`Order: ${order_id}`]),
    ...(await moneyOfCase(db, aCase.id)).map(describeMoney),
    ...(attention.length > 0 ? [`Needs attention: ${attention.map(codeInWords).join(', ')}`] : []),
  ];
  const theirs = (await approvalsOfCase(db, aCase.id)).find(
    (approval) => approval.status === 'pending' && whyMayNotDecide(staff, approval) === null,
  );
  return [
    {
      ...paragraph(lines.map(oneLine).join('\n'), 700),
      ...(theirs && { accessory: button(ACTIONS.review, 'Review', theirs.id) }),
    },
    footnote(linksTo(aCase.id, connectors.slack.links)),
  ];
}
