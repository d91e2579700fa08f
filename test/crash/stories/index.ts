import { dice } from '../dice.ts';
import { connectedExchange, connectedReturn } from './connected.ts';
import { darkStoreDay, punctualOrder } from './dark-store.ts';
import { defectReturn } from './defect.ts';
import { supportMail } from './email.ts';
import { portalReturn, postalReturn } from './post.ts';
import { productRecall } from './recall.ts';
import { supportChat } from './support.ts';
import { oneReturn, rivalReturns, scarceExchange } from './till.ts';

/** `cases` is how many a story is sure to open. */
const STORIES = {
  store: { play: darkStoreDay, cases: 6, weight: 4 },
  chat: { play: supportChat, cases: 1, weight: 6 },
  exchange: { play: scarceExchange, cases: 3, weight: 2 },
  rivals: { play: rivalReturns, cases: 2, weight: 15 },
  return: { play: oneReturn, cases: 1, weight: 18 },
  post: { play: postalReturn, cases: 1, weight: 4 },
  punctual: { play: punctualOrder, cases: 1, weight: 39 },
  portal: { play: portalReturn, cases: 1, weight: 3 },
  defect: { play: defectReturn, cases: 1, weight: 2 },
  mail: { play: supportMail, cases: 1, weight: 2 },
  recall: { play: productRecall, cases: 2, weight: 1 },
  linked: { play: connectedReturn, cases: 1, weight: 3 },
  'linked-exchange': { play: connectedExchange, cases: 3, weight: 1 },
};
export const SORTS = Object.keys(STORIES).length;
const WEIGHTS = Object.fromEntries(Object.entries(STORIES).map(([name, { weight }]) => [name, weight]));

/** Every run begins with one story of each sort. */
export function storyNumber(seed, number) {
  const roll = dice(seed, 'story', number);
  const name = Object.keys(STORIES)[number] ?? roll.weighted(WEIGHTS);
  return {
    cases: STORIES[name].cases,
    play: (run) => STORIES[name].play(run, `${name}${number}`, roll),
  };
}
