import { MOST_CHOICES } from '../../../../../policy/conversations/choices.ts';
import { shorten } from '../../../../../policy/messages/shorten.ts';

/** The script must ask this before it can go on. */
export class Question extends Error {
  readonly choices: string[];

  constructor(question: string, choices: string[] = []) {
    super(question);
    this.choices = choices.length > 1 ? choices.slice(0, MOST_CHOICES).map((choice) => shorten(choice, 300)) : [];
  }
}

export const A_PERSON = 'Talk to a person';

export const whatIsWanted = (): Question =>
  new Question('What would you like to do?', [
    'Track my order',
    'Return something',
    'Report something faulty or damaged',
    'Exchange something',
    'Cancel an order',
    'Change an address',
    'Check stock',
    A_PERSON,
  ]);
