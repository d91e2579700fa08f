import { z } from 'zod';

// Block Kit's documented limits, written from Slack's reference and apart from the code that they check.

const plain = (max) =>
  z.strictObject({ type: z.literal('plain_text'), text: z.string().min(1).max(max), emoji: z.boolean().optional() });
const text = (max) =>
  z.union([
    plain(max),
    z.strictObject({ type: z.literal('mrkdwn'), text: z.string().min(1).max(max), verbatim: z.boolean().optional() }),
  ]);
const id = z.string().min(1).max(255).optional();
const option = z.strictObject({ text: plain(75), value: z.string().max(75), description: plain(75).optional() });
const options = (max) => z.array(option).min(1).max(max);
const of = (type, shape) => z.strictObject({ type: z.literal(type), ...shape });

const button = of('button', {
  action_id: id,
  text: plain(75),
  value: z.string().max(2000).optional(),
  style: z.enum(['primary', 'danger']).optional(),
  confirm: z.strictObject({ title: plain(100), text: plain(300), confirm: plain(30), deny: plain(30) }).optional(),
});

const offered = ({ options: all, initial_options = [], initial_option }) =>
  [...initial_options, ...(initial_option ? [initial_option] : [])].every((initial) =>
    all.some((one) => JSON.stringify(one) === JSON.stringify(initial)),
  );

const control = z.union([
  of('plain_text_input', {
    action_id: id,
    multiline: z.boolean().optional(),
    max_length: z.int().min(1).max(3000).optional(),
  }),
  of('static_select', { action_id: id, options: options(100) }),
  of('radio_buttons', { action_id: id, options: options(10), initial_option: option.optional() }).refine(offered),
  of('checkboxes', { action_id: id, options: options(10), initial_options: options(10).optional() }).refine(offered),
]);

const distinct = (key) => (items) => {
  const ids = items.flatMap((item) => item[key] ?? []);
  return new Set(ids).size === ids.length;
};

const block = z.discriminatedUnion('type', [
  of('header', { block_id: id, text: plain(150) }),
  of('divider', { block_id: id }),
  of('section', {
    block_id: id,
    text: text(3000).optional(),
    fields: z.array(text(2000)).min(1).max(10).optional(),
    accessory: button.optional(),
  }).refine((section) => section.text ?? section.fields),
  of('context', { block_id: id, elements: z.array(text(3000)).min(1).max(10) }),
  of('actions', { block_id: id, elements: z.array(button).min(1).max(25).refine(distinct('action_id')) }),
  of('image', {
    block_id: id,
    alt_text: z.string().min(1).max(2000),
    slack_file: z.strictObject({ id: z.string().regex(/^F[A-Z0-9]{8,}$/) }),
  }),
  of('input', {
    block_id: id,
    label: plain(2000),
    hint: plain(2000).optional(),
    optional: z.boolean().optional(),
    element: control,
  }),
]);
const blocks = (max) => z.array(block).min(1).max(max).refine(distinct('block_id'));

const view = z.union([
  of('home', { blocks: blocks(100) }),
  of('modal', {
    title: plain(24),
    submit: plain(24).optional(),
    close: plain(24).optional(),
    callback_id: id,
    private_metadata: z.string().max(3000).optional(),
    blocks: blocks(100),
  }).refine((modal) => modal.submit ?? modal.blocks.every(({ type }) => type !== 'input')),
]);

/** Slack's error code for this message, if it has one. */
export function faultOfMessage(message) {
  if (!message.text && !message.blocks) return 'no_text';
  if (message.text?.length > 4000) return 'msg_too_long';
  if (!message.blocks) return undefined;
  if (!blocks(50).safeParse(message.blocks).success) return 'invalid_blocks';
  // Not documented, but about where Slack has been seen to refuse.
  return JSON.stringify(message.blocks).length > 13_000 ? 'msg_blocks_too_long' : undefined;
}

export const faultOfView = (given) => (view.safeParse(given).success ? undefined : 'invalid_arguments');

/** Every text object in a message or a view. */
export function textsOf(node) {
  if (node === null || typeof node !== 'object') return [];
  return ['plain_text', 'mrkdwn'].includes(node.type) ? [node] : Object.values(node).flatMap(textsOf);
}

/** All that a person would read in it. */
export const wordsOf = (shown) =>
  textsOf(shown.blocks)
    .map((one) => one.text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'))
    .join('\n');

export const buttonsOf = (shown) =>
  shown.blocks.flatMap(({ type, block_id, elements, accessory }) =>
    (type === 'actions' ? elements : accessory ? [accessory] : []).map((element) => ({ ...element, block_id })),
  );
