import { CONNECTED } from '../world/shops.ts';
import { oneReturn, rivalReturns, scarceExchange } from './till.ts';

// The till's stories, in a shop whose sales, stock and refunds are in its own systems.

export function connectedReturn(run, id, roll) {
  if (roll.chance(0.15)) run.retailer.refuseOnce(roll.oneOf(['restock', 'post_refund']));
  return (roll.chance(0.5) ? rivalReturns : oneReturn)(run, id, roll, run.shops[CONNECTED]);
}

export const connectedExchange = (run, id, roll) => scarceExchange(run, id, roll, run.shops[CONNECTED]);
