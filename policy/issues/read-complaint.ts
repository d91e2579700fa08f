import type { AffectedItem, Evidence, IssueType, Reading, SuspectedStage } from './contracts.ts';
import { complaintsIn, HEDGED, plainWords, SOME_ITEM, WHOLE_ORDER } from './cues.ts';
import { type Goods, isAboutGoods, isOnRecord, type IssueFacts } from './facts.ts';
import { groceryWords } from './groceries.ts';
import { openingOf, type Part, partsOf } from './parts.ts';
import { quantityOf } from './quantities.ts';

// The offline model: general rules that say when they are unsure.

const CONFIDENCE = { with_evidence: 0.95, plain: 0.85, unsure: 0.55, lost: 0.2 };

function itemsOf(parts: Part[], type: IssueType, goods: Goods[]): AffectedItem[] {
  const complaining = parts.filter(({ says }) => says === type);
  const named = complaining.flatMap(subjectsOf);
  const everything = complaining.some(({ plain }) => WHOLE_ORDER.test(plain));
  // "I ordered milk. It never came."
  const skus = named.length > 0 ? named : parts.filter(({ says }) => !says).flatMap((part) => part.skus);
  return goods
    .filter(({ sku }) => skus.includes(sku) || (everything && named.length > 0))
    .map((line) => ({ sku: line.sku, qty: quantityOf(line, parts).qty }));
}

/** In "the bread next to the butter has mould", a guess: the goods that are named last before the fault. */
function subjectsOf({ words, skus }: Part): string[] {
  const fault = words.findIndex(({ text, sku }) => !sku && complaintsIn(text).length > 0);
  const before = words.slice(0, Math.max(0, fault));
  const last = before.findLastIndex(({ sku }) => sku);
  if (skus.length < 2 || last < 0) return skus;
  const first = before.findLastIndex(({ sku }, at) => at < last && !sku) + 1;
  return before.slice(first).flatMap(({ sku }) => sku ?? []);
}

/** The strongest evidence on record for this kind of complaint. */
export function evidenceFor(type: IssueType, facts: IssueFacts): Evidence {
  const note = plainWords(facts.rider_note ?? '');
  const noted =
    complaintsIn(note).includes(type) ||
    (type === 'DAMAGED' && /\b(?:dropped|fell|wet|accident|gir)\b/.test(note)) ||
    (type === 'LATE' && /\b(?:traffic|jam|rain|puncture|breakdown|baarish)\b/.test(note));
  const weighable = type === 'MISSING_ITEM' || type === 'WRONG_ITEM';
  const weighed = weighable && isOnRecord('WEIGHT_MISMATCH', type, facts);
  if (weighed && type === 'MISSING_ITEM') return 'WEIGHT_MISMATCH';
  if (facts.photo_count > 0 && type !== 'LATE') return 'PHOTO';
  if (weighed) return 'WEIGHT_MISMATCH';
  return noted ? 'RIDER_NOTE' : 'NONE';
}

export function stageFor(type: IssueType, facts: IssueFacts): SuspectedStage {
  if (type === 'OTHER') return 'UNKNOWN';
  if (type === 'LATE') return facts.late_stage;
  if (evidenceFor(type, { ...facts, photo_count: 0 }) === 'RIDER_NOTE') return 'TRANSIT';
  if (type === 'MISSING_ITEM' && facts.weight === 'right') return 'UNKNOWN';
  return type === 'DAMAGED' ? 'PACK' : 'PICK';
}

const REASONS: Record<IssueType, string> = {
  MISSING_ITEM: 'The customer says that goods did not arrive.',
  DAMAGED: 'The customer says that goods arrived damaged.',
  WRONG_ITEM: 'The customer says that other goods came.',
  QUALITY: 'The customer says that goods were not fit to use.',
  SAFETY: 'The customer may have been harmed.',
  LATE: 'The customer says that the order was late.',
  OTHER: 'The rules could not read this.',
};

export function readComplaint(facts: IssueFacts): Reading {
  const { text, goods } = facts;
  const opening = openingOf(text);
  const parts = partsOf(opening, goods);
  const types = [...new Set(parts.flatMap(({ says }) => (says && says !== 'fine' ? says : [])))];
  const type = types.find(isAboutGoods) ?? types[0] ?? 'OTHER';
  const plain = parts.map((part) => part.plain).join(' ');
  const doubts: string[] = [];

  let items = types.filter(isAboutGoods).flatMap((each) => itemsOf(parts, each, goods));
  if (isAboutGoods(type) && items.length === 0) {
    const only_one = goods.length === 1 && SOME_ITEM.test(plain) && groceryWords(plain.split(' ')).length === 0;
    if (only_one || WHOLE_ORDER.test(plain)) items = goods.map(({ sku }) => ({ sku, qty: null }));
    doubts.push(items.length > 0 ? 'No item is named, so this assumes the whole order.' : '');
  }
  const strangers = parts.filter(
    ({ says, skus, plain: words }) => says === type && skus.length === 0 && groceryWords(words.split(' ')).length > 0,
  );
  if (type !== 'WRONG_ITEM' && isAboutGoods(type) && strangers.length > 0) {
    doubts.push('The text names goods that match no single line of the order.');
  }
  if (types.length > 1) doubts.push('The text holds more than one kind of complaint.');
  // In "the eggs broke under the rice", only one of the two is damaged.
  const entangled = parts.some(({ says, skus }) => says === 'DAMAGED' && skus.length > 1);
  if (entangled || (type === 'WRONG_ITEM' && items.length > 1)) doubts.push('It is not clear which item was meant.');
  if (opening !== text) doubts.push('The text is too long for the rules.');
  if (HEDGED.test(plain)) doubts.push('The customer is not sure.');

  const evidence = evidenceFor(type, facts);
  const sure = evidence === 'NONE' ? CONFIDENCE.plain : CONFIDENCE.with_evidence;
  const lost = type === 'OTHER' || (isAboutGoods(type) && items.length === 0);
  return {
    type,
    items,
    evidence,
    confidence: lost ? CONFIDENCE.lost : doubts.length > 0 ? CONFIDENCE.unsure : sure,
    suspected_stage: stageFor(type, facts),
    reason: [REASONS[type], ...doubts].filter(Boolean).join(' '),
  };
}

export const goodsNamedIn = (text: string, goods: Goods[]): string[] => [
  ...new Set(partsOf(openingOf(text), goods).flatMap(({ skus }) => skus)),
];

/** A reading of words that someone has found to report harm. It keeps whatever goods were named. */
export function asSafety(reading: Reading, facts: IssueFacts): Reading {
  if (reading.type === 'SAFETY') return reading;
  const named = facts.goods.length === 1 ? facts.goods.map(({ sku }) => sku) : goodsNamedIn(facts.text, facts.goods);
  const items = reading.items.length > 0 ? reading.items : named.map((sku) => ({ sku, qty: null }));
  const confidence = items.length > 0 ? Math.max(reading.confidence, CONFIDENCE.unsure) : CONFIDENCE.lost;
  return {
    type: 'SAFETY',
    items,
    evidence: evidenceFor('SAFETY', facts),
    confidence,
    suspected_stage: 'UNKNOWN',
    reason: REASONS.SAFETY,
  };
}
