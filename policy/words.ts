/** Lower-case words, without accents, apostrophes, invisible characters or punctuation. Indic vowel signs stay. */
export const splitWords = (text: string): string[] =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll(/[\u0300-\u036f\u20e3'’`]|\ufe0f|\p{Cf}/gu, '')
    .split(/[^\p{L}\p{M}\p{N}]+/u)
    .filter(Boolean);

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** `over_cap` is "Over cap". */
export const codeInWords = (code: string): string => capitalised(code.replaceAll('_', ' '));

/** "1 photo", "2 photos". */
export const countOf = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;
