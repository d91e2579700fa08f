import { readChoice } from '../messages/choices.ts';

// A choice is a few words that the customer might have typed. What follows " — " only helps them to choose.

export const MOST_CHOICES = 10;

export const wordsOfChoice = (label: string): string => label.split(' — ')[0] ?? label;

export const numberedChoices = (choices: string[]): string =>
  choices.map((label, index) => `${index + 1}. ${label}`).join('\n');

/** What "2" or "1 and 3" stands for. Any other message stays as it is. */
export function spelledOut(text: string, choices: string[]): string {
  const options = choices.map((label, index) => ({
    value: `${index + 1}`,
    label: '',
    words: [],
    said: wordsOfChoice(label),
  }));
  const parts = text.trim().split(/\s*(?:[,&+]|\s(?:and|en|aur|और)\s)\s*|(?<=\d)\s+(?=\d)/u, MOST_CHOICES + 1);
  const picked = parts
    .map((part) => readChoice(part, options))
    .flatMap((read) => options.find((option) => option === read)?.said ?? []);
  return picked.length === parts.length ? picked.join(' and ') : text;
}
