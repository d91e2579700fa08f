import type { Place } from '../../activities/core/cases/dormant.ts';
import { coreProxies } from '../shared/activities.ts';
import { keepTrying } from '../shared/keep-trying.ts';
import { alarmSet } from '../signals.ts';

const { database } = coreProxies;

/** One timer for all of a location's dormant cases. It ends when none is left. */
export const alarmClock = (place: Place): Promise<void> =>
  keepTrying(place, alarmSet, 'The next order is at risk if nothing is heard', () => database.ringAlarm(place));
