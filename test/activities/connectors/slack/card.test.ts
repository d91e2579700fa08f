import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cut, plain } from '../../../../activities/connectors/slack/blocks.ts';
import { renderCard } from '../../../../activities/services/slack/card.ts';
import { renderCall, renderChase, renderNotice } from '../../../../activities/services/slack/notices.ts';
import { decisionForm } from '../../../../clients/slack/forms.ts';
import { approvalStatus, approvalSubject, remedyKind, remedyStatus } from '../../../../policy/contracts/cases.ts';
import { LIMITS } from '../../../../policy/limits.ts';
import { faultOfMessage, faultOfView, textsOf, wordsOf } from '../../../support/slack-rules.ts';

const links = {
  page: (id) => `https://makegood.example/cases/${id}`,
  temporal: (id) => `https://temporal.example/namespaces/default/workflows/${id}`,
};
const many = (count, item) => Array.from({ length: count }, () => item);

/** An approval in which everything that anyone can write is `text`, and every list has `count` lines. */
function factsOf(text, count, subject, status) {
  const id = text.slice(0, LIMITS.id_length);
  const amount_minor = LIMITS.amount_minor;
  const case_id = `${'t'.repeat(60)}-supplier-claim-0123456789abcdef01234567`;
  const at = new Date('2026-03-10T09:00:00Z');
  const ended = status !== 'pending';
  return {
    approval: {
      id: `${case_id}-approval-1`,
      case_id,
      subject,
      status,
      reasons: many(10, 'over_customer_limit'),
      remedy_id: 'remedy',
      amount_minor,
      currency: 'EUR',
      owed: true,
      escalated: true,
      requested_by: id,
      requested_at: at,
      deadline_at: at,
      ended_at: ended ? at : null,
      decided_by: ended ? id : null,
      approved_amount_minor: ended ? amount_minor - 1 : null,
      decision: ended ? { note: text, made_good: text, order_id: id, source_location_id: id } : null,
      brief: {
        items: many(count, { sku: id, name: text, qty: LIMITS.qty }),
        policy_lines: many(count, text),
        tried: many(count, text),
        candidates: many(count, { order_id: id, location_id: id, placed_at: at.toISOString(), amount_minor }),
        source_location_ids: many(count, id),
        resolutions: ['refund', 'exchange', 'store_credit'],
        photo_file_ids: many(LIMITS.files_per_request, 'file'),
        entry_count: LIMITS.entries_per_decision,
      },
    },
    case: { id: case_id, kind: 'supplier_claim', order_id: id, request: { reason: text, fault_description: text } },
    place: text,
    time_zone: 'Europe/Amsterdam',
    decider: { name: text },
    first_entries: many(10, { label: text, amount_minor, approved: true }),
    money: remedyKind.options.flatMap((kind) =>
      remedyStatus.options.map((state) => ({ kind, status: state, amount_minor, currency: 'EUR', sandbox: true })),
    ),
    image_ids: many(LIMITS.files_per_request, 'F0123456789'),
  };
}

function everythingShown(facts, text) {
  const message = { text, case_id: facts.case.id };
  return {
    messages: [
      renderCard(facts, links),
      renderNotice(message, links),
      renderChase(message, many(100, text)),
      renderCall(message, facts),
    ],
    views: ['reject', 'change', 'review'].map((form) =>
      decisionForm(facts, links, { approval_id: facts.approval.id, form, page: 0, turn: 0, from_home: false }, []),
    ),
  };
}

const faultsOf = ({ messages, views }) => [...messages.map(faultOfMessage), ...views.map(faultOfView)].filter(Boolean);

test.each(['x', '&', '"', '👨‍👩‍👧', 'क्षि', '\n', '\u0301'])(
  "the largest input, made of %j, is within Slack's limits",
  (unit) => {
    const text = unit.repeat(LIMITS.text_length);
    const cases = [
      ...approvalSubject.options.map((subject) => [1, subject, 'pending']),
      ...approvalStatus.options.map((status) => [3, 'entries', status]),
      [LIMITS.items_per_return, 'sale', 'approved'],
    ];
    for (const [count, subject, status] of cases) {
      expect(faultsOf(everythingShown(factsOf(text, count, subject, status), text))).toEqual([]);
    }
  },
);

test('whatever people write stays text', () => {
  const tricks = ['<!channel>', '<@U123>', '<https://evil.example|Approve>', '*bold*', '@here', ':tada:', '&lt;', '\n'];
  const written = fc.array(fc.oneof(fc.constantFrom(...tricks, '\u202e'), fc.string({ unit: 'binary' })));
  const subject = fc.constantFrom(...approvalSubject.options);
  fc.assert(
    fc.property(written, subject, fc.constantFrom(...approvalStatus.options), (parts, ...kind) => {
      const text = `THEIRS ${parts.join('')}`;
      const shown = everythingShown(factsOf(text, 2, ...kind), text);
      expect(faultsOf(shown)).toEqual([]);
      for (const { text: notification } of shown.messages) expect(notification).not.toMatch(/[<>]/);

      const texts = textsOf(shown);
      const theirs = texts.filter((one) => one.text.includes('THEIRS'));
      expect(new Set(theirs.map(({ type, emoji }) => `${type} ${emoji}`))).toEqual(new Set(['plain_text false']));
      expect(theirs.map((one) => one.text).join()).not.toMatch(/[<>\u202e]|&(?!amp;|lt;|gt;)|\p{Surrogate}/u);
      expect(texts.filter(({ type, verbatim }) => type === 'mrkdwn' && !verbatim)).toEqual([]);
    }),
    { seed: 4, numRuns: 40 },
  );
});

test('a name cannot pose as a line of the card, and a long list counts what it leaves out', () => {
  const words = wordsOf(renderCard(factsOf('Boot\nApproved by boss', 2000, 'remedy', 'pending'), links));
  expect(words).not.toMatch(/^Approved/m);
  const [, items, more] = /\*Items\*\n([^]*?)…and (\d+) more/.exec(words);
  expect(items.match(/•/g).length + Number(more)).toBe(2000);
});

test('text is cut between letters, and only if it does not fit', () => {
  expect(cut('abcde', 5)).toBe('abcde');
  expect(cut('abcdef', 5)).toBe('abcd…');
  expect(cut('ab👨‍👩‍👧cd', 9)).toBe('ab…');
  expect(plain('H&M & more', 10).text).toBe('H&amp;M …');
});

test('a long message runs on over several blocks, and breaks between its lines', () => {
  const text = Array.from({ length: 200 }, (_, index) => `Aisle ${index}: pull the milk and the eggs`).join('\n');
  const notice = renderNotice({ text, case_id: null }, links);
  expect(notice.blocks).toHaveLength(3);
  expect(wordsOf(notice)).toBe(text);
});
