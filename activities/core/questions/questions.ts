import type { Option } from '../../../policy/messages/choices.ts';
import { type Phrase, render } from '../../../policy/messages/render.ts';
import { after } from '../../../policy/time.ts';
import { asJson, type Db } from '../../db/database.ts';
import type { Row } from '../../db/rows.ts';
import { audit, type CaseScope, nextId } from '../cases/scope.ts';
import { hasUnroutedReply } from '../inbox/rows.ts';
import { readerOf } from '../outbox/contact.ts';
import { tellCustomer } from '../outbox/queue.ts';
import { getMessage } from '../outbox/rows.ts';
import { wasHeard } from '../outbox/telling.ts';

declare module '../../db/rows.ts' {
  interface Holds {
    questions: { options: Option[]; status: 'open' | 'answered' | 'expired' | 'withdrawn' };
  }
}

/** A numbered choice put to the customer. A case has at most one open. */
export type QuestionRow = Row<'questions'>;

interface Question {
  subject: string;
  options: { value: string; label: Phrase; words?: string[] }[];
  /** Given the numbered list, one option a line. */
  news(options: string): Phrase;
  expires_at: Date;
  message?: Parameters<typeof tellCustomer>[2];
}

export const numbered = (options: Option[]): string =>
  options.map(({ label }, index) => `${index + 1}. ${label}`).join('\n');

export async function askCustomer(scope: CaseScope, question: Question): Promise<string> {
  const {
    trx,
    tenant,
    case: { id: case_id },
  } = scope;
  const reader = await readerOf(scope);
  const options = question.options.map(({ value, label, words = [] }) => ({
    value,
    words,
    label: render(label, reader).text,
  }));

  await withdrawQuestion(scope);
  const id = await nextId(scope, 'questions', 'question');
  const choices = options.map(({ label }) => label);
  const message_id = await tellCustomer(scope, question.news(numbered(options)), { choices, ...question.message });
  const { subject, expires_at } = question;
  await trx('questions').insert({
    id,
    tenant_id: tenant.id,
    case_id,
    subject,
    options: asJson(trx, options),
    message_id,
    expires_at,
  });
  return id;
}

/** A question that need not be put, because the customer has answered it beforehand. */
export async function answerAsSaved(scope: CaseScope, subject: string, answer: string): Promise<string> {
  const {
    trx,
    now,
    case: { id: case_id, tenant_id },
  } = scope;
  const id = await nextId(scope, 'questions', 'question');
  await trx('questions').insert({
    id,
    tenant_id,
    case_id,
    subject,
    options: asJson(trx, []),
    expires_at: now,
    status: 'answered',
    answer,
  });
  return id;
}

export async function getQuestion(db: Db, id: string): Promise<QuestionRow> {
  const question = await db('questions').where({ id }).first();
  if (!question) throw new Error(`Question ${id} is missing`);
  return question;
}

export async function questionsOfCase(db: Db, case_id: string): Promise<QuestionRow[]> {
  return db('questions').where({ case_id }).orderBy('position');
}

/** Conditional, so an answer that was recorded first beats the timer. Returns whether it changed anything. */
export async function updateOpenQuestion(
  trx: Db,
  which: { id: string } | { case_id: string },
  changes: Partial<QuestionRow>,
): Promise<boolean> {
  return (
    (await trx('questions')
      .where({ ...which, status: 'open' })
      .update(changes)) > 0
  );
}

export const withdrawQuestion = ({ trx, case: { id: case_id } }: CaseScope): Promise<boolean> =>
  updateOpenQuestion(trx, { case_id }, { status: 'withdrawn' });

/** Long enough for all the tries that routing a message gets. */
const LONGEST_ROUTING = '2m';

/** A reply that came in time keeps its question open past the deadline, until it has been read. */
export const awaitsTimelyReply = async ({ trx, now }: CaseScope, { message_id, expires_at }: QuestionRow) =>
  now < after(expires_at, LONGEST_ROUTING) && message_id !== null && hasUnroutedReply(trx, message_id, expires_at);

/** Silence says nothing unless the question reached the customer, with a way to answer it. */
export const wasAsked = async (db: Db, { message_id, unclear_replies }: QuestionRow): Promise<boolean> =>
  unclear_replies > 0 || message_id === null || wasHeard(await getMessage(db, message_id));

export async function expireQuestion(scope: CaseScope, question: QuestionRow): Promise<void> {
  if (await awaitsTimelyReply(scope, question)) return;
  if (!(await updateOpenQuestion(scope.trx, { id: question.id }, { status: 'expired' }))) return;
  const asked = await wasAsked(scope.trx, question);
  const summary = asked ? 'The customer did not answer in time' : 'The customer could not be asked in time';
  await audit(scope, { action: 'question.expired', summary });
}
