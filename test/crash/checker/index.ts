import { misbooked } from './books.ts';
import { misclaimed } from './claims.ts';
import { doubled, lost, overpaid, unauthorised } from './money.ts';
import { forgotten } from './people.ts';
import { unwarned } from './recalls.ts';
import { outOfStep } from './shop.ts';
import { leftHeld, oversold } from './stock.ts';
import { untold } from './told.ts';

export const PROMISES = {
  doubled: { says: 'No payment is doubled', broken: doubled },
  lost: { says: 'No payment is lost', broken: lost },
  unauthorised: { says: 'No payment is unauthorised', broken: unauthorised },
  overpaid: { says: 'No order is overpaid', broken: overpaid },
  misbooked: { says: 'The journal and the credit notes agree with what was paid', broken: misbooked },
  oversold: { says: 'No stock is oversold or miscounted', broken: oversold },
  left_held: { says: 'No stock is left held', broken: leftHeld },
  forgotten: { says: 'Every acknowledged request has finished or waits for a named person', broken: forgotten },
  untold: { says: "Every closed case's customer was told", broken: untold },
  unwarned: { says: "Every recall's buyers were warned and paid, once each", broken: unwarned },
  misclaimed: { says: 'Every defect and recall was claimed from its supplier, once', broken: misclaimed },
  out_of_step: { says: "The connected shop's books show each operation once", broken: outOfStep },
};

/** What breaks each promise. `theirs` is what the providers, the staff and the customers saw; `ours` is our tables. */
export const check = (theirs, ours): Record<string, string[]> =>
  Object.fromEntries(Object.entries(PROMISES).map(([name, { broken }]) => [name, [...broken(theirs, ours)]]));
