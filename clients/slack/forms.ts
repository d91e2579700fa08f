import type { ViewOutput } from '@slack/bolt';
import type { InputBlock, KnownBlock, ModalView, PlainTextOption } from '@slack/types';
import { z } from 'zod';
import { footnote, markup, oneLine, paragraph, plain } from '../../activities/connectors/slack/blocks.ts';
import type { CaseLinks } from '../../activities/connectors/slack/index.ts';
import type { CardFacts } from '../../activities/services/slack/card-facts.ts';
import { describeSale, details, headline, linksTo, photos, timing } from '../../activities/services/slack/card.ts';
import { hasCustomers, mayAskForPhotos } from '../../policy/approvals/who-decides.ts';
import type { DecisionInput } from '../../policy/contracts/approvals.ts';
import { LIMITS } from '../../policy/limits.ts';
import { formatMoney } from '../../policy/money.ts';
import { codeInWords } from '../../policy/words.ts';

export const DECISION_FORM = 'decision';

/** Travels with the form, so that any process can take it back. */
const formState = z.object({
  approval_id: z.string(),
  /** `review` is for someone who has not seen the card: it holds the card's facts, and every decision. */
  form: z.enum(['reject', 'change', 'review']),
  page: z.int().min(0),
  /** The pages that were shown before this one. */
  pages_seen: z.array(z.int()).optional(),
  /** How often the form has been redrawn. */
  turn: z.int().min(0),
  from_home: z.boolean(),
});
export type FormState = z.infer<typeof formState>;

export const stateOf = (view: ViewOutput): FormState => formState.parse(JSON.parse(view.private_metadata));

export type Field =
  | 'decision'
  | 'amount'
  | 'resolution'
  | 'sale'
  | 'other_sale'
  | 'source'
  | 'made_good'
  | 'note'
  | 'customer_note';

const TITLES = { reject: 'Reject', change: 'Change and approve', review: 'Review' };
const DECISIONS = { approve: 'Approve', reject: 'Reject', request_photos: 'Ask for new photos' };
const MOST_OPTIONS = 100;

export function decisionForm(facts: CardFacts, links: CaseLinks, state: FormState, picker: KnownBlock[]): ModalView {
  const { form } = state;
  const { approval } = facts;
  const decisions: DecisionInput['decision'][] = [
    ...(form === 'reject' ? [] : ['approve' as const]),
    ...(form === 'change' ? [] : ['reject' as const]),
    ...(mayAskForPhotos(approval, facts.case.kind) ? ['request_photos' as const] : []),
  ];
  const only = decisions.length === 1 ? decisions[0] : undefined;
  const made_good = typed('made_good', 'How was it made good?', {
    hint: 'This money is owed. To lower or reject it, say how the customer was otherwise made good.',
  });
  const for_customer = typed('customer_note', 'Words for the customer', {
    multiline: true,
    max_length: LIMITS.customer_note,
    hint: 'Only these are sent to them.',
  });
  return {
    type: 'modal',
    callback_id: DECISION_FORM,
    private_metadata: JSON.stringify(state),
    title: plain(TITLES[form], 24),
    submit: plain(only ? DECISIONS[only] : 'Decide', 24),
    close: plain('Cancel', 24),
    blocks: [
      paragraph(headline(facts)),
      ...(form === 'review'
        ? [
            ...details(facts),
            ...photos(facts, false),
            footnote(markup(timing(facts)), linksTo(approval.case_id, links)),
          ]
        : []),
      ...picker,
      ...(form === 'reject' ? [] : changes(facts)),
      ...(only ? [] : [choice(decisions, form !== 'review')]),
      form === 'reject'
        ? typed('note', 'Reason', { optional: false, multiline: true })
        : typed('note', 'Note', { multiline: true, ...(form === 'review' && { hint: 'A rejection needs one.' }) }),
      ...(hasCustomers(facts.case.kind) ? [for_customer] : []),
      ...(approval.owed ? [made_good] : []),
    ],
  };
}

function changes(facts: CardFacts): InputBlock[] {
  const { subject, amount_minor, currency, brief } = facts.approval;
  const whole = amount_minor === null ? 'the whole amount' : formatMoney(amount_minor, currency);
  const has_amount = subject === 'sale' || (subject !== 'entries' && amount_minor !== null);
  const sales = brief.candidates.map((sale) => describeSale(sale, facts));
  return [
    ...(has_amount ? [typed('amount', `Lower amount in ${currency}`, { hint: `Leave it empty for ${whole}.` })] : []),
    ...select('resolution', 'Another resolution', brief.resolutions.map(codeInWords)),
    ...(subject === 'sale'
      ? [
          ...select('sale', 'The sale', sales),
          typed('other_sale', `${sales.length > 0 ? 'Or another' : 'The'} order id`),
        ]
      : []),
    ...select('source', 'Where the goods come from', brief.source_location_ids),
  ];
}

const input = (field: Field, label: string, optional: boolean) =>
  ({ type: 'input', block_id: field, label: plain(label), optional }) as const;

const typed = (
  field: Field,
  label: string,
  { optional = true, multiline = false, max_length = 3000, hint = '' } = {},
): InputBlock => ({
  ...input(field, label, optional),
  ...(hint && { hint: plain(hint) }),
  element: { type: 'plain_text_input', action_id: field, multiline, max_length },
});

export const option = (label: string, value: string | number): PlainTextOption => ({
  text: plain(oneLine(label), 75),
  value: String(value),
});

/** An option's value is its place in the list, because an id may be longer than Slack allows a value to be. */
function select(field: Field, label: string, labels: string[]): InputBlock[] {
  const options = labels.slice(0, MOST_OPTIONS).map((text, index) => option(text, index));
  if (options.length === 0) return [];
  return [{ ...input(field, label, true), element: { type: 'static_select', action_id: field, options } }];
}

function choice(decisions: DecisionInput['decision'][], first_is_chosen: boolean): InputBlock {
  const options = decisions.map((decision) => option(DECISIONS[decision], decision));
  const initial = first_is_chosen && { initial_option: options[0] };
  return {
    ...input('decision', 'Decision', false),
    element: { type: 'radio_buttons', action_id: 'decision', options, ...initial },
  };
}

export const noticeView = (text: string): ModalView => ({
  type: 'modal',
  title: plain('Makegood', 24),
  close: plain('Close', 24),
  blocks: [paragraph(text)],
});
