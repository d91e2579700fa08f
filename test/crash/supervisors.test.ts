import { expect, test } from 'vitest';
import { button, paragraph } from '../../activities/connectors/slack/blocks.ts';
import { ACTIONS } from '../../activities/services/slack/card.ts';
import { cardOf } from './stories/supervisors.ts';

const cardFor = (id) => ({ blocks: [{ type: 'actions', elements: [button(ACTIONS.approve, 'Approve', id)] }] });
const escalation = { blocks: [{ ...paragraph('Escalated'), accessory: button(ACTIONS.review, 'Review', 'ours') }] };
const found = (...messages) => cardOf({ slack: { messages } }, 'ours');

test("a supervisor clicks on the approval's card, not on a later message about it", () => {
  expect(found(cardFor('ours'), escalation, cardFor('another'), { text: 'No blocks' })).toEqual(cardFor('ours'));
});

test('a message that only offers a review is no card', () => {
  expect(found(escalation)).toBeUndefined();
});
