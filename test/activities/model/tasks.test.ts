import { buffer } from 'node:stream/consumers';
import PDFDocument from 'pdfkit';
import { describe, expect, test } from 'vitest';
import { assessCondition } from '../../../activities/kinds/returns/steps/tasks/assess-condition.ts';
import { classifyDefect } from '../../../activities/kinds/returns/steps/tasks/classify-defect.ts';
import { readReceipt } from '../../../activities/kinds/returns/steps/tasks/read-receipt.ts';
import { replies } from '../../support/anthropic-server.ts';
import { context, gatewayWith, picture, serverForFile } from './setup.ts';

const server = await serverForFile();
const { gateway } = gatewayWith(server.settings);
const jpeg = await picture().jpeg().toBuffer();
const document = new PDFDocument().text('Receipt R-17');
document.end();
const pdf = await buffer(document);
const shoes = { product_name: 'Trail runner', photos: [jpeg, jpeg, jpeg] };
const unread = { receipt_number: null, order_id: null, date: null, total: null, card_last_four: null };

describe.for([
  {
    task: readReceipt,
    input: {
      files: [
        { type: 'jpeg', bytes: jpeg },
        { type: 'pdf', bytes: pdf },
      ],
    },
    media: ['image', 'document'],
    output: { ...unread, legible: true, receipt_number: 'R-17', date: '2026-03-14', total: '€ 1.299,00' },
    nothing: { ...unread, legible: false },
    wrong: [{ legible: false }, unread, { date: '2026-02-30' }, { card_last_four: '4242424242424242' }],
  },
  {
    task: assessCondition,
    input: shoes,
    media: ['image', 'image', 'image'],
    output: { shows_product: true, is_worn: true, defect_suspected: false, condition_score: 0.6, confidence: 0.9 },
    nothing: { shows_product: false, is_worn: false, defect_suspected: false, condition_score: 0, confidence: 0 },
    wrong: [{ shows_product: false }, { confidence: 90 }, { condition_score: -1 }],
  },
  {
    task: classifyDefect,
    input: { ...shoes, fault_description: 'The sole flaps' },
    media: ['image', 'image', 'image'],
    output: {
      shows_product: true,
      fault_type: 'sole_separation',
      confidence: 0.9,
      missing_angles: ['size_label'],
      explanation: 'The left sole has come away at the toe.',
    },
    nothing: {
      shows_product: false,
      fault_type: 'no_fault_found',
      confidence: 0,
      missing_angles: [],
      explanation: 'The photos show a kettle.',
    },
    wrong: [{ shows_product: false }, { confidence: 1.01 }, { fault_type: 'cursed' }],
  },
])('$task.name', ({ task, input, media, output, nothing, wrong }) => {
  test('is a request that the model and its fallback both accept', async () => {
    server.script(replies.overloaded);
    server.respond((request) => (request.asks(task) ? replies.json(output) : replies.refusal));
    expect(await gateway.ask(task, input, context)).toMatchObject({ answered: true, output });
    expect(server.requests.map((request) => request.problem)).toEqual([undefined, undefined]);
    const types = server.requests[0].body.messages[0].content.map((block) => block.type);
    expect(types.filter((type) => type !== 'text')).toEqual(media);
  });

  test('may say that there is nothing to see', async () => {
    server.script(replies.json(nothing));
    expect(await gateway.ask(task, input, context)).toMatchObject({ answered: true, output: nothing });
  });

  test.for([replies.nonsense, ...wrong.map((change) => replies.json({ ...output, ...change }))])(
    'rejects nonsense (%#)',
    async (reply) => {
      server.respond(() => reply);
      expect(await gateway.ask(task, input, context)).toEqual({ answered: false, cause: 'bad_answer' });
    },
  );

  test('claims nothing offline', async () => {
    const offline = gatewayWith({ ...server.settings, api_key: undefined });
    expect(await offline.gateway.ask(task, input, context)).toEqual({ answered: false, cause: 'offline' });
  });
});

test('a file that the API cannot read gives no answer, and no retry', async () => {
  const files = [{ type: 'pdf' as const, bytes: jpeg }];
  expect(await gateway.ask(readReceipt, { files }, context)).toEqual({ answered: false, cause: 'unavailable' });
});
