import { expect, test } from 'vitest';
import { harmIn } from '../../../policy/safety/harm.ts';

test.each([
  ['The chicken was spoiled and my son is in hospital', 'illness'],
  ['we all threw up after the prawns', 'illness'],
  ['Glass in the yoghurt', 'foreign_object'],
  ['there was a long hair baked into it', 'foreign_object'],
  ['The kettle sparked when I plugged it in', 'fire'],
  ['a staple cut my gums', 'injury'],
  ['Her lips started swelling', 'allergy'],
  ['the seal was already broken', 'tampering'],
  ['Mijn dochter is ziek geworden van de vis', 'illness'],
  ['er zat een stukje glas in de jam', 'foreign_object'],
  ['De oplader vloog in brand', 'fire'],
  ['paneer khane ke baad ulti ho gayi', 'illness'],
  ['dahi me kaanch nikla', 'foreign_object'],
  ['charger se dhuan nikal raha hai', 'fire'],
  ['दूध पीकर बच्चा बीमार हो गया', 'illness'],
  ['दाल में कंकड़ था, दाँत टूट गया', 'injury'],
])('%s is a report of %s', (text, harm) => expect(harmIn(text)).toBe(harm));

test.each([
  'The glass bottle was broken',
  "I'll return the boots, I am sick of waiting",
  'blood oranges are missing',
  'smoked salmon and hair oil were not in the bag',
  'The milk was sour',
  'do you have the wireless mouse in black?',
  'Deliver to 4 Hospital Road',
  'de melk is bedorven',
  'doodh kharab hai',
])('%s is none', (text) => expect(harmIn(text)).toBeNull());
