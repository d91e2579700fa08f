import type { Reason } from '../../../../policy/approvals/reasons.ts';
import { refusedOutcome, writeOutcome } from '../../../../policy/backtest/outcomes.ts';
import { namedLines } from '../../../../policy/conversations/wording.ts';
import { judgeWrite, type WriteFacts } from '../../../../policy/conversations/write-policy.ts';
import { lessFee } from '../../../../policy/ledger/parts.ts';
import { render } from '../../../../policy/messages/render.ts';
import { decisionFrom } from '../../../../policy/returns/decide.ts';
import { requestApproval } from '../../../core/approvals/requests.ts';
import { keepDecisions } from '../../../core/cases/decisions.ts';
import type { RemedyRow } from '../../../core/cases/remedy-row.ts';
import { aboutRemedy, decideByLimits, recordDecision } from '../../../core/ledger/authority.ts';
import { getRemedy, reserveRemedy } from '../../../core/ledger/remedies.ts';
import { readerOf } from '../../../core/outbox/contact.ts';
import { answerTo, askShop } from '../../../core/shop/queue.ts';
import { holdToShip, outOfStock } from '../../../core/shop/reship.ts';
import { hashOf } from '../../../files/hashes.ts';
import { returnFacts } from '../../returns/commands.ts';
import { isReturn, wishIn } from '../record/returns.ts';
import { type ConversationScope, currentTurn, remember } from '../record/state.ts';
import {
  auditWrite,
  insertWrite,
  noteProgress,
  type Plan,
  updateWrite,
  withdrawProposal,
  type WriteRow,
  writesOf,
} from '../record/writes.ts';
import { ownLedger, requireVerified } from './own-orders.ts';
import { type ConfirmTool, OutsidePolicy, ToolError, type WriteTool } from './tool.ts';
import { writeToolNamed } from './tools/index.ts';

// Every write passes here: policy first, then the customer's yes. The model supplies neither.

/** Proposes the write, or tries to confirm it if it is the very one that was proposed. */
export async function requestWrite(scope: ConversationScope, tool: WriteTool, input: object): Promise<object> {
  const turn = currentTurn(scope);
  requireVerified(scope.case.customer_id);
  if (scope.memory.shown.passages.length === 0)
    throw new ToolError('policy_not_retrieved', 'Call search_policy before you propose anything.');

  const writes = await writesOf(scope);
  const same = writes.filter((write) => write.tool === tool.name && hashOf(write.input) === hashOf(input));
  if (same.some(({ confirmed_turn }) => confirmed_turn === turn.number)) throw alreadyConfirmed();
  if (same.some(isProposed)) return tool.class === 'write' ? confirmProposal(scope) : describeProposal(scope);
  if (writes.some(isProposed) && turn.consent === 'yes' && writes.filter(isProposed).every(wasAsked))
    throw new ToolError('agreed_first', 'The customer has agreed to the open proposal. Confirm that first.');

  await withdrawProposal(scope, (earlier) => earlier.proposed_turn < turn.number || isRevisedBy(earlier, tool, input));
  await propose(scope, tool, input);
  return describeProposal(scope);
}

export async function confirmPrepared(
  scope: ConversationScope,
  { confirms }: ConfirmTool,
  order_id?: string | null,
): Promise<object> {
  requireVerified(scope.case.customer_id);
  const prepared = (await writesOf(scope)).filter(
    (write) => write.tool === confirms && (!order_id || write.order_id === order_id),
  );
  if (prepared.some(isProposed)) return confirmProposal(scope);
  if (prepared.at(-1)?.confirmed_turn) throw alreadyConfirmed();
  throw new ToolError('not_prepared', `Nothing is prepared. Call ${confirms} first.`);
}

const isProposed = ({ status }: WriteRow) => status === 'proposed';
const wasAsked = ({ question_id }: WriteRow) => question_id !== null;
const alreadyConfirmed = () => new ToolError('already_confirmed', 'This is already confirmed, and is done only once.');
const noStock = (skus: string[]) => new ToolError('out_of_stock', `Not enough online stock of ${skus.join(', ')}.`);

/** A second call for the same order corrects the first, unless it is about other items. */
function isRevisedBy(earlier: WriteRow, tool: WriteTool, input: { order_id?: string; items?: { sku: string }[] }) {
  if (earlier.tool !== tool.name || earlier.order_id !== (input.order_id ?? null)) return false;
  return input.items?.some(({ sku }) => earlier.plan.claim?.lines.some((line) => line.sku === sku)) ?? true;
}

async function propose(scope: ConversationScope, tool: WriteTool, input: object): Promise<void> {
  const plan = await tool.plan(scope, input);
  const { order_id, claim, reserves, supplies } = plan;
  await checkPolicy(scope, plan, scope.now);
  const missing = supplies ? await outOfStock(scope, supplies.goods) : [];
  if (missing.length > 0) throw noStock(missing);

  const remedy =
    order_id !== null && claim && reserves
      ? await reserveRemedy(scope, await ownLedger(scope, order_id), { kind: reserves, claim })
      : null;
  await insertWrite(scope, { tool: tool.name, input, plan, remedy_id: remedy?.id ?? null });
  const { fee_minor = 0, bonus_minor = 0 } = plan.terms ?? {};
  const paid = claim && lessFee(claim, fee_minor);
  const tenders_minor = paid?.sources.map(({ amount_minor }) => amount_minor) ?? [];
  remember(scope, {
    amounts_minor: [
      paid?.amount_minor ?? 0,
      ...tenders_minor,
      ...[fee_minor, bonus_minor].filter(Boolean),
      Math.abs(supplies?.difference_minor ?? 0),
    ],
  });
}

async function describeProposal(scope: ConversationScope): Promise<object> {
  const reader = { ...(await readerOf(scope)), language: 'en' };
  return {
    status: 'awaiting_confirmation',
    proposal: (await writesOf(scope, 'proposed')).map(({ plan }) => render(plan.question, reader).text),
    warning:
      'Nothing has been done, and no money has moved. Once confirmed it cannot be undone. ' +
      'This proposal and a yes-or-no question are added to your reply.',
  };
}

interface Checked {
  facts: WriteFacts | { order_status?: string };
  /** Limits that it exceeds, so that a person must approve it too. */
  limits: Reason[];
}

/** Throws unless policy allows the plan. It runs at the proposal, and again at the yes. */
async function checkPolicy(scope: ConversationScope, plan: Plan, asked_at: Date, remedy?: RemedyRow): Promise<Checked> {
  const { trx, tenant } = scope;
  const { order_id, claim, returning, reserves } = plan;
  if (order_id === null) return { facts: {}, limits: [] };
  const { order } = await ownLedger(scope, order_id);
  if (plan.only_unshipped && order.status !== 'placed')
    throw new ToolError('not_unshipped', `The order is ${order.status}, so it can no longer be changed or cancelled.`);
  if (!claim || !returning) return { facts: { order_status: order.status }, limits: [] };

  const { lost, defect } = returning;
  // Goods that are sent with nothing coming back first are no withdrawal.
  const replaces = reserves === 'exchange' && !plan.awaits_parcel;
  const gathered = await returnFacts(trx, tenant, {
    order: lost ? { ...order, status: 'delivered' } : order,
    claim: lessFee(claim, plan.terms?.fee_minor ?? 0),
    wish: wishIn({ ...plan, reserves: reserves ?? tenant.policy.returns.resolutions[0] }),
    goods: { defect },
    remedy,
    pays: Boolean(reserves),
    settled: { terms: plan.terms, awaits_goods: plan.awaits_parcel, ...(replaces && { withdrawal: false }) },
    announced_at: asked_at,
    zone: scope.time_zone,
    staff_id: null,
  });
  const facts = { ...gathered, awaits_parcel: plan.awaits_parcel ?? false };
  const { outside, limits } = judgeWrite(facts, tenant.policy);
  if (outside.length === 0) return { facts, limits };
  // Asking again about the same goods is the same matter.
  const matter = `${scope.case.id}/${hashOf([order_id, claim.lines.map(({ line_id }) => line_id)])}`;
  const lines = outside.map(({ policy_line }) => policy_line);
  throw new OutsidePolicy(lines, { type: 'write', matter, order_id, facts, outcome: refusedOutcome(outside) });
}

/** Carries out the whole open proposal, or throws and carries out none of it. */
export async function confirmProposal(scope: ConversationScope): Promise<object> {
  const turn = currentTurn(scope);
  const proposal = [];
  for (const write of await writesOf(scope, 'proposed')) {
    const remedy = write.remedy_id === null ? undefined : await getRemedy(scope.trx, write.remedy_id);
    await checkPolicy(scope, write.plan, write.proposed_at, remedy);
    proposal.push({ write, remedy });
  }
  if (proposal.some(({ write }) => write.proposed_turn === turn.number))
    throw new ToolError('same_turn', 'The customer has not seen this proposal yet. Reply, and wait for their answer.');
  if (turn.consent !== 'yes' || !proposal.every(({ write }) => wasAsked(write)))
    throw new ToolError(
      'no_consent',
      'The customer has not said a plain yes to this proposal. They will be asked again.',
    );

  for (const { write, remedy } of proposal) await execute(scope, write, remedy);
  Object.assign(scope.memory, { request_position: scope.memory.heard_position, helped: true, failures: 0 });
  return {
    status: 'confirmed',
    carried_out: proposal.map(({ write }) => write.tool),
    note: 'The outcome is added to your reply once it is known. Do not describe it yourself.',
  };
}

async function execute(scope: ConversationScope, write: WriteRow, remedy?: RemedyRow): Promise<void> {
  const { number: confirmed_turn, message_id: consent_id } = currentTurn(scope);
  // An earlier write of the same proposal may have changed the order, or used up the cap.
  const checked = await checkPolicy(scope, write.plan, write.proposed_at, remedy);
  await updateWrite(scope, write, { status: 'underway', confirmed_turn, consent_id });
  const policy_citations = [...new Set(scope.memory.shown.passages.map(({ citation }) => citation))];
  await auditWrite(scope, write, 'confirmed', { question_id: write.question_id, consent_id, policy_citations });

  // A return decides for itself, on the same facts.
  if (remedy && !isReturn(write.tool, write.plan)) await authorise(scope, remedy, checked);
  if (write.plan.supplies) {
    const held = await holdToShip(scope, write.plan.supplies.goods, null, write.id);
    if ('out_of_stock' in held) throw noStock(held.out_of_stock);
    await noteProgress(scope, write, { hold_ids: held.holds.map(({ id }) => id) });
  }
  const change = await writeToolNamed(write.tool)?.askShop?.(scope, write);
  if (change) await askShop(scope, write.id, change);
  await ((await answerTo(scope, write.id)) ? noteProgress(scope, write, { asked_shop: true }) : carryOut(scope, write));
}

export async function carryOut(scope: ConversationScope, write: WriteRow): Promise<void> {
  const refund = await writeToolNamed(write.tool)?.execute?.(scope, write);
  if (refund) await oweRefund(scope, write, refund);
  await auditWrite(scope, write, 'executed');
}

/** Money that a confirmed write turns out to owe, such as a price difference. Only the limits remain to be met. */
export async function oweRefund(scope: ConversationScope, write: WriteRow, remedy: RemedyRow): Promise<void> {
  await updateWrite(scope, write, { remedy_id: remedy.id });
  const { reasons } = await decideByLimits(scope, remedy, { action: 'write.decided', staff_id: null });
  await askIfOver(scope, remedy, reasons);
}

async function authorise(scope: ConversationScope, remedy: RemedyRow, { facts, limits }: Checked): Promise<void> {
  const { reasons } = await recordDecision(scope, remedy, {
    action: 'write.decided',
    facts,
    decision: decisionFrom(limits),
  });
  if ('resolution' in facts)
    await keepDecisions(scope, { ...aboutRemedy(remedy), type: 'write', facts, outcome: writeOutcome(facts, reasons) });
  await askIfOver(scope, remedy, reasons);
}

async function askIfOver(scope: ConversationScope, remedy: RemedyRow, reasons: Reason[]): Promise<void> {
  if (reasons.length === 0) return;
  const items = namedLines((await ownLedger(scope, remedy.order_id)).order, remedy.claim);
  await requestApproval(scope, { subject: 'remedy', reasons, remedy, brief: { items } });
}
