import { spellingOf } from '../../../policy/names.ts';
import { refuseField } from '../../../policy/refusal.ts';
import { splitWords } from '../../../policy/words.ts';
import { quoted } from '../../files/table/index.ts';

/** Returns the function that reads a column's everyday words as one of our values. */
export function vocabulary<Value extends string>(field: string, words: Record<Value, string[]>) {
  const values = Object.keys(words) as Value[];
  const phrases = values.flatMap((value) => [value, ...words[value]].map((phrase) => [phrase, value] as const));
  const meanings = new Map(phrases.map(([phrase, value]) => [spellingOf(phrase), value]));
  const spaced = (text: string) => ` ${splitWords(text).join(' ')} `;

  function read(text: string | undefined): Value | undefined {
    const value = text === undefined ? undefined : meanings.get(spellingOf(text));
    if (text !== undefined && !value) throw refuseField(field, `${quoted(text)} is not one of ${values.join(', ')}`);
    return value;
  }

  /** The values that a longer text names, as "Mollie - iDEAL" does. "Gift card" names no card. */
  function namedIn(text: string): Value[] {
    const whole = meanings.get(spellingOf(text));
    if (whole) return [whole];
    const named = phrases.filter(([phrase]) => spaced(text).includes(spaced(phrase)));
    const longest = named.filter(
      ([phrase]) => !named.some(([other]) => other.length > phrase.length && spaced(other).includes(spaced(phrase))),
    );
    return [...new Set(longest.map(([, value]) => value))];
  }
  return Object.assign(read, { values, namedIn });
}

export const choicesOf = (words: Record<string, { values: string[] }>): Record<string, string[]> =>
  Object.fromEntries(Object.entries(words).map(([column, { values }]) => [column, values]));
