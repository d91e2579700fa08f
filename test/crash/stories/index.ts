import { dice } from '../dice.ts';
import { darkStoreDay, punctualOrder } from './dark-store.ts';
import { postalReturn } from './post.ts';
import { supportChat } from './support.ts';
import { oneReturn, rivalReturns, scarceExchange } from './till.ts';

/** `cases` is how many a story is sure to open. */
const STORIES = {
  store: { play: darkStoreDay, cases: 6, weight: 4 },
  chat: { play: supportChat, cases: 1, weight: 7 },
  exchange: { play: scarceExchange, cases: 3, weight: 2 },
  rivals: { play: rivalReturns, cases: 2, weight: 18 },
  return: { play: oneReturn, cases: 1, weight: 21 },
  post: { play: postalReturn, cases: 1, weight: 8 },
  punctual: { play: punctualOrder, cases: 1, weight: 40 },
};
export const SORTS = Object.keys(STORIES).length;
const WEIGHTS = Object.fromEntries(Object.entries(STORIES).map(([name, { weight }]) => [name, weight]));

/** Every run begins with one story of each sort. */
export function storyNumber(seed, number) {
  const roll = dice(seed, 'story', number);
  const name = Object.keys(STORIES)[number] ?? roll.weighted(WEIGHTS);
  return { cases: STORIES[name].cases, play: (run) => STORIES[name].play(run, `${name}${number}`, roll) };
}
