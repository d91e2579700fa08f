import type { AckFn, BlockAction, ViewOutput, ViewResponseAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import type { ApprovalRow } from '../../activities/core/cases/approval-rows.ts';
import { decide, whyTooLate } from '../../activities/services/cases/decisions.ts';
import { readCardFacts } from '../../activities/services/slack/card-facts.ts';
import type { ACTIONS } from '../../activities/services/slack/card.ts';
import { rewriteCard } from '../../activities/services/slack/keep-card.ts';
import { adoptCard } from '../../activities/services/slack/posts.ts';
import type { DecisionInput } from '../../policy/contracts/approvals.ts';
import type { Staff } from '../../policy/contracts/staff.ts';
import { conflict, Refusal } from '../../policy/refusal.ts';
import { readDecision, showRefusal } from './answers.ts';
import { decisionForm, type FormState, noticeView, stateOf } from './forms.ts';
import { publishHome } from './home.ts';
import { movePicker, pagesSeen, pickerBlocks, type PickerMove } from './picker.ts';
import type { Visit } from './visit.ts';

type Action = keyof typeof ACTIONS;

/** Slack tells a repeat why it changed nothing, where the API lets a retry pass in silence. */
const decideOnce = ({ services }: Visit, staff: Staff, approval_id: string, decision: DecisionInput) =>
  decide(services, staff, approval_id, decision, { refuse_repeat: true });

const unchanged = ({ message }: Refusal) => `Nothing was changed. ${message}.`;

/** A refusal is an answer. Anything else goes unacknowledged, so that Slack shows the click as failed. */
const orRefusal = <Result>(work: Promise<Result>): Promise<Result | Refusal> =>
  work.catch((error: unknown) => {
    if (error instanceof Refusal) return error;
    throw error;
  });

function requirePending(approval: ApprovalRow): void {
  if (approval.status !== 'pending') throw conflict(whyTooLate(approval));
}

/** What "Approve" means by itself. Null if there is a choice to be made first. */
function outright({ subject, brief }: ApprovalRow): DecisionInput | null {
  if (subject === 'sale' && brief.candidates.length !== 1) return null;
  if (subject !== 'stock_source') return { decision: 'approve' };
  const [source_location_id, ...others] = brief.source_location_ids;
  return others.length === 0 ? { decision: 'approve', source_location_id } : null;
}

async function formFor({ services }: Visit, staff: Staff, state: FormState): Promise<ModalView> {
  const facts = await readCardFacts(services.db, state.approval_id);
  const picks = facts.approval.subject === 'entries' && state.form !== 'reject';
  const picker = picks ? await pickerBlocks(services.db, staff, facts.approval, state) : [];
  return decisionForm(facts, services.connectors.slack.links, state, picker);
}

export async function clickOnCard(
  visit: Visit,
  action: Action,
  approval_id: string,
  body: BlockAction,
  ack: AckFn<void>,
): Promise<void> {
  const { db, connectors } = visit.services;
  const ts = body.message?.ts;

  async function take(): Promise<ModalView | null> {
    const { staff, approval } = await visit.approverOf(approval_id);
    if (action !== 'review' && body.channel && ts) await adoptCard(db, approval_id, { channel: body.channel.id, ts });
    requirePending(approval);
    const decision = action === 'approve' ? outright(approval) : null;
    if (!decision) {
      const form = action === 'approve' ? 'change' : action;
      return formFor(visit, staff, { approval_id, form, page: 0, turn: 0, from_home: body.view?.type === 'home' });
    }
    await decideOnce(visit, staff, approval_id, decision);
    return null;
  }

  const result = await orRefusal(take());
  await ack();
  if (result instanceof Refusal) {
    await visit.tellPrivately(unchanged(result), body);
    // If its buttons could still be clicked, the card may have missed its rewrite.
    if (result.kind === 'conflict')
      await rewriteCard({ db, client: visit.client }, connectors.slack.links, approval_id);
    if (body.view?.type === 'home') await publishHome(visit);
  } else if (result) {
    await visit.client.views.open({ trigger_id: body.trigger_id, view: result }).catch(async (error: unknown) => {
      await visit.tellPrivately('Nothing was changed. Slack would not open the form; please click again.', body);
      throw error;
    });
  }
}

export async function submitForm(visit: Visit, view: ViewOutput, ack: AckFn<ViewResponseAction>): Promise<void> {
  const { db } = visit.services;
  const state = stateOf(view);

  async function take(): Promise<ViewResponseAction | undefined> {
    const { staff, approval } = await visit.approverOf(state.approval_id);
    requirePending(approval);
    try {
      await decideOnce(visit, staff, approval.id, await readDecision(db, staff, approval, state, view));
      return undefined;
    } catch (error) {
      // What can be put right stays in the form, beside its field.
      if (!(error instanceof Refusal) || error.kind === 'conflict') throw error;
      return { response_action: 'errors', errors: showRefusal(error, view) };
    }
  }

  const result = await orRefusal(take());
  await ack(result instanceof Refusal ? { response_action: 'update', view: noticeView(unchanged(result)) } : result);
  if (state.from_home) await publishHome(visit);
}

export async function turnPage(visit: Visit, move: PickerMove, { view }: BlockAction, ack: AckFn<void>): Promise<void> {
  if (!view) return ack();
  const state = stateOf(view);

  const take = async () => {
    const { staff, approval } = await visit.approverOf(state.approval_id);
    requirePending(approval);
    const page = await movePicker(visit.services.db, staff, approval, state, view, move);
    return formFor(visit, staff, { ...state, page, pages_seen: pagesSeen(state), turn: state.turn + 1 });
  };

  const result = await orRefusal(take());
  await ack();
  const next = result instanceof Refusal ? noticeView(unchanged(result)) : result;
  await visit.client.views.update({ view_id: view.id, hash: view.hash, view: next });
}
