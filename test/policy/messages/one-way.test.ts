import { expect, test } from 'vitest';
import { ASKS, wordingsOf } from '../../../policy/messages/one-way.ts';
import { freeText, phrase, render } from '../../../policy/messages/render.ts';
import { TEMPLATES } from '../../../policy/messages/templates/index.ts';
import { placeholdersIn } from '../../../policy/placeholders.ts';
import { policyWith } from '../orders.ts';

const ASKS_FOR_A_REPLY = /\breply\b|please (send|tell)|\bantwoord (met|dan)|जवाब दें|जवाब में|लिखें।|लिखकर/i;

function wordings(news, language = 'en', sections = {}) {
  const reader = { policy: policyWith(sections), language, time_zone: 'UTC', reference: 'REF' };
  return wordingsOf(news, render(news, reader).text, reader);
}

test('every message to a customer that speaks of a reply has a form for a channel that we do not read', () => {
  const asking = Object.entries(TEMPLATES).filter(
    ([, said]) => 'nl' in said && /\breply\b|please (send (?!us nothing)|tell)/i.test(said.en),
  );
  expect(asking.length).toBeGreaterThan(10);
  expect(asking.map(([name]) => name).filter((name) => !(name in ASKS))).toEqual([]);
});

test.for(Object.entries(ASKS).filter(([, { by_link }]) => by_link))(
  '%s asks for no reply by link',
  ([name, { by_link }]) => {
    expect(Object.keys(TEMPLATES[by_link])).toEqual(['en', 'nl', 'hi']);
    for (const wording of Object.values(TEMPLATES[by_link])) expect(wording).not.toMatch(ASKS_FOR_A_REPLY);
    const facts = (template) => placeholdersIn(TEMPLATES[template].en).filter((fact) => fact !== 'words');
    expect(facts(by_link)).toEqual(facts(name));
  },
);

test('news that ends in an offer goes out without it, but a question does not go out at all', () => {
  const rating = phrase('ask_rating', {});
  expect(wordings({ ...freeText('Refunded.'), more: [rating] })).toMatchObject({ no_link: 'Refunded.' });
  expect(wordings(rating, 'nl').no_link).toBeNull();
  expect(wordings({ ...freeText('Sure.'), more: [phrase('confirm_question', { writes: '-' })] }).no_link).toBeNull();
  expect(wordings(phrase('issue_rejected', { order: 'A1' })).no_link).toMatch(/\n.*contact our customer service\.$/);
  expect(wordings(phrase('return_escalated', {}))).toBeNull();
});

test("a model's draft gives way to the template, and a tenant's own language is kept", () => {
  const stands_for = phrase('late_may_cancel', { words: 'cancel my order' });
  expect(wordings({ ...freeText('Just reply "cancel my order"'), stands_for })).toMatchObject({
    by_reply: 'Just reply "cancel my order"',
    by_link: 'If you would rather not wait, you can cancel your order.',
  });
  const templates = { de: { ask_rating: 'Wie waren wir?' } };
  expect(wordings(phrase('ask_rating', {}), 'de', { templates }).by_link).toBe('Wie waren wir?');
});
