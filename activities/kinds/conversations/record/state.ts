import type { Action } from '../../../../policy/conversations/claims.ts';
import {
  conversationRequest,
  type ConversationState,
  conversationState,
  type HandoffReason,
} from '../../../../policy/conversations/contracts.ts';
import type { Passage } from '../../../../policy/conversations/passages.ts';
import type { Phrase } from '../../../../policy/messages/render.ts';
import { caseRecord } from '../../../core/cases/record.ts';
import { allOrNothing, type CaseScope } from '../../../core/cases/scope.ts';
import { hashOf } from '../../../files/hashes.ts';

/** What tools have put before the model. */
export interface Shown {
  amounts_minor: number[];
  refunded_minor: number[];
  actions: Action[];
  passages: Passage[];
}

export const nothingShown = (): Shown => ({
  amounts_minor: [],
  refunded_minor: [],
  actions: [],
  passages: [],
});

export interface HandoffCause {
  reason: HandoffReason;
  /** The policy lines that the request falls outside. */
  lines?: string[];
}

/** One customer message, from when it is taken up until it is answered. */
export interface Turn {
  number: number;
  message_id: string;
  began_at: string;
  /** Null unless a proposal is open. A yes counts only if it was written after the question. */
  consent: 'yes' | 'no' | 'unclear' | null;
  routed: boolean;
  /** It asks where an order is, and nothing else. */
  only_status?: boolean;
  /** The customer's own words are a goodbye. */
  takes_leave?: boolean;
  /** The agent has once ended with nothing said. */
  nudged?: boolean;
  briefed: boolean;
  answered: boolean;
  must_hand_off: HandoffCause | null;
}

/** The next message to the customer, as it is put together. */
export interface Unsent {
  apology: boolean;
  /** The agent's words, or a specialist's. */
  text: string | null;
  news: Phrase[];
  choices?: string[];
  citations: string[];
  file_ids: string[];
  asks_rating: boolean;
}

export const nothingUnsent = (): Unsent => ({
  apology: false,
  text: null,
  news: [],
  citations: [],
  file_ids: [],
  asks_rating: false,
});

/** The conversation's working state. `ConversationState` is the part that callers see. */
export interface Memory {
  turn: Turn | null;
  /** Positions in `messages`: the last taken up, the last told to the model, and where the present request began. */
  heard_position: number;
  briefed_position: number;
  request_position: number;
  /** In a hand-off, the position of the first of the customer's messages that nobody has answered. */
  unanswered_from?: number | null;
  /** Whether a person has said or done anything for the customer in the open hand-off. */
  staff_answered?: boolean;
  /** What the latest hand-off's cause adds to the facts in its packet. */
  handoff_lines?: string[];
  /** Who wrote to the customer last. */
  speaker?: 'assistant' | 'person';
  /** The customer last wrote by email, and so is given longer. */
  by_email?: boolean;
  prompt_hash: string | null;
  /** Where the transcript that the model reads begins. */
  first_entry: number;
  shown: Shown;
  unsent: Unsent;
  /** Queued messages that belong to no case, and so are not sent with the case's own. */
  to_deliver: string[];
  failures: number;
  wrong_codes: number;
  helped: boolean;
  rating_asked: boolean;
  /** Nobody expects another message, so the case ends as soon as its writes have. */
  over: boolean;
  last_activity_at: string;
}

/** A case's scope with its conversation. Assign to `memory`; it is saved when the work ends. */
export interface ConversationScope extends CaseScope {
  memory: Memory;
}

export const record = caseRecord(conversationRequest, conversationState);
export const { requestOf, stateOf, updateState } = record;

export function withSpecialist(scope: CaseScope): boolean {
  return stateOf(scope).handoff?.ended_at === null;
}

export function currentTurn({ memory }: ConversationScope): Turn {
  if (!memory.turn) throw new Error('The conversation is between turns');
  return memory.turn;
}

export const openingState = (mode: ConversationState['mode'], verified: boolean): ConversationState => ({
  intent: null,
  mode,
  verified,
  turns: 0,
  reply: null,
  draft: null,
  writes: [],
  labels: [],
  return_case_ids: [],
  handoff: null,
  claimed_by: null,
  specialist_wait_seconds: null,
  handle_seconds: 0,
  rating: null,
});

export async function insertConversation({ trx, now, case: { id } }: CaseScope): Promise<void> {
  const memory: Memory = {
    turn: null,
    heard_position: 0,
    briefed_position: 0,
    request_position: 0,
    prompt_hash: null,
    first_entry: 1,
    shown: nothingShown(),
    unsent: nothingUnsent(),
    to_deliver: [],
    failures: 0,
    wrong_codes: 0,
    helped: false,
    rating_asked: false,
    over: false,
    last_activity_at: now.toISOString(),
  };
  await trx('conversations').insert({ case_id: id, memory });
}

export const withConversation =
  <Result>(work: (scope: ConversationScope) => Promise<Result>) =>
  async (scope: CaseScope): Promise<Result> => {
    const row = () => scope.trx('conversations').where({ case_id: scope.case.id });
    const { memory } = await row().first<{ memory: Memory }>('memory');
    const before = hashOf(memory);
    const result = await work({ ...scope, memory });
    if (hashOf(memory) !== before) await row().update({ memory });
    return result;
  };

/** As `allOrNothing`, for the memory too. */
export async function tentatively<Result>(
  scope: ConversationScope,
  work: (scope: ConversationScope) => Promise<Result>,
): Promise<Result> {
  const memory = structuredClone(scope.memory);
  const result = await allOrNothing({ ...scope, memory }, work);
  Object.assign(scope.memory, memory);
  return result;
}

export function remember({ memory }: ConversationScope, more: Partial<Shown>): void {
  const { amounts_minor, refunded_minor, actions, passages } = memory.shown;
  const union = <Item>(known: Item[], added: Item[] = []) => [...new Set([...known, ...added])];
  memory.shown = {
    amounts_minor: union(amounts_minor, more.amounts_minor),
    refunded_minor: union(refunded_minor, more.refunded_minor),
    actions: union(actions, more.actions),
    passages: [...new Map([...passages, ...(more.passages ?? [])].map((found) => [found.text, found])).values()],
  };
}

export interface Said {
  id: string;
  position: number;
  direction: 'in' | 'out';
  text: string;
  channel: string | null;
  file_ids: string[];
  answers_position: number | null;
  created_at: Date;
}

/** What was said to and by the customer after `position`, oldest first. */
export const saidSince = ({ trx, case: { id } }: CaseScope, position: number): Promise<Said[]> =>
  trx('messages')
    .where({ case_id: id, audience: 'customer', copy_of: null })
    .where('position', '>', position)
    .orderBy('position')
    .select<Said[]>('id', 'position', 'direction', 'text', 'channel', 'file_ids', 'answers_position', 'created_at');
