import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lateOrdersPolicy, stageNorms } from '../../../policy/late-orders/contracts.ts';
import { diagnose, reviseEta } from '../../../policy/late-orders/diagnose.ts';
import { mergeEvents } from '../../../policy/late-orders/progress.ts';

// Norms of 2, 5, 2, 3 and 10 minutes, a tolerance of 5, and a promise of 25.
const policy = { late_orders: lateOrdersPolicy.parse({}), stage_norms: stageNorms.parse({}) };
const STEPS = [
  'pick_started_at',
  'pick_completed_at',
  'packed_at',
  'rider_assigned_at',
  'dispatched_at',
  'delivered_at',
];
const ms = (minutes) => Date.parse('2026-03-10T12:00:00Z') + minutes * 60_000;
const at = (minutes) => new Date(ms(minutes)).toISOString();

const eventOf = (minutes, fields = {}) => ({
  event_id: minutes.join(),
  order_id: 'o1',
  placed_at: at(0),
  promised_window: { from: at(15), to: at(25) },
  ...Object.fromEntries(minutes.flatMap((minute, index) => (minute === null ? [] : [[STEPS[index], at(minute)]]))),
  ...fields,
});
const look = (minutes, now, fields?) => diagnose(mergeEvents([eventOf(minutes, fields)]), policy, ms(now));

test.each([
  ['PICK_QUEUE', [], 40],
  ['PICK_QUEUE', [25, 30, 32, 33, 34, 45], 90],
  ['ITEM_HUNT', [1], 40],
  ['ITEM_HUNT', [6, 26, 30], 36],
  ['PACKING', [1, 5], 40],
  ['PACKING', [1, 5, 30, 2, 31], 40],
  ['RIDER_UNASSIGNED', [1, 5, 6], 40],
  ['RIDER_UNASSIGNED', [1, 5, 6, null, 30, 41], 90],
  ['IN_TRANSIT', [1, 5, 6, 7, 8], 40],
  ['IN_TRANSIT', [1, 5, 4.8, 3, 8, 50], 90],
])('%s has the largest overrun in %j', (stage, minutes, now) => {
  expect(look(minutes, now)).toMatchObject({ at_risk: true, stage });
});

test('the largest overrun is not the longest stage', () => {
  expect(look([1, 5, 17, 18, 19, 33], 90).stage).toBe('PACKING');
});

test.each([
  ['a step is missing', [1, null, 30]],
  ['only the delivery is known', [null, null, null, null, null, 50]],
  ['picking ends before it starts', [20, 10, 22]],
  ['picking starts before the order', [-10, 5]],
  ['it leaves before it is packed', [1, 5, 20, 6, 10]],
  ['it arrives before it leaves', [1, 5, 6, 7, 50, 40]],
  ['the stage that it names has no times', [1], { current_stage: 'in_transit' }],
])('the stage is UNKNOWN when %s, and the order teaches no durations', (_, minutes, fields?) => {
  const found = look(minutes, 45, fields);
  expect(found).toMatchObject({ at_risk: true, stage: 'UNKNOWN' });
  expect(found.durations).toEqual({});
});

describe('the gate', () => {
  test('lets a slow stage pass while the promise can be kept', () => {
    expect(look([9], 10)).toMatchObject({ at_risk: false, minutes_late: 0 });
  });

  test('admits an order before it is late, at the moment that it had foreseen', () => {
    expect(look([1], 2).underway?.at_risk_from).toBe(ms(15));
    expect(look([1], 15).at_risk).toBe(false);
    expect(look([1], 15.01)).toMatchObject({ at_risk: true, minutes_late: 0 });
  });

  test('forgives a delivery within the tolerance', () => {
    expect(look([1, 5, 6, 7, 8, 30], 500).at_risk).toBe(false);
    expect(look([1, 5, 6, 7, 8, 31], 500)).toMatchObject({ at_risk: true, minutes_late: 6 });
  });
});

test('events add up to the same, however they are shuffled and repeated', () => {
  const events = [
    eventOf([1], { picker_id: 'first' }),
    eventOf([2, 20], { picker_id: 'second', promised_window: { from: at(40), to: at(50) } }),
    eventOf([null, null, 22, 23], { current_stage: 'IN_TRANSIT' }),
    eventOf([null, null, null, null, 24, 40], { rider_note: 'Gate locked' }),
  ];
  const expected = mergeEvents(events);
  expect(expected).toMatchObject({
    promised_by: ms(25),
    times: { pick_started_at: ms(1) },
    details: { picker_id: 'second' },
  });
  fc.assert(
    fc.property(fc.shuffledSubarray([...events, ...events], { minLength: 7 }), (shuffled) => {
      expect(mergeEvents(shuffled)).toEqual(expected);
    }),
    { seed: 6 },
  );
});

describe('the revised ETA', () => {
  const observed = (...pairs) =>
    pairs.map(([wait, ride]) => ({ RIDER_UNASSIGNED: wait * 60_000, IN_TRANSIT: ride * 60_000 }));
  const waitingForRider = look([1, 5, 6], 36);

  test('adds up the medians of the stages that are left', () => {
    expect(reviseEta(waitingForRider, observed([2, 7], [4, 8], [3, 90]), 3, ms(36))).toBe(ms(47));
  });

  test('goes by orders that were stuck as long, where there are enough', () => {
    const stuck = observed([1, 8], [1, 8], [1, 8], [1, 8], [40, 8], [50, 8], [60, 8]);
    expect(reviseEta(waitingForRider, stuck, 3, ms(36))).toBe(ms(64));
  });

  test('is not given on too few observations, or on times that cannot be trusted', () => {
    expect(reviseEta(waitingForRider, [...observed([2, 7], [4, 8]), { RIDER_UNASSIGNED: 1 }], 3, ms(36))).toBeNull();
    expect(reviseEta(look([1, null, 6], 36), observed([2, 7], [4, 8], [3, 9]), 3, ms(36))).toBeNull();
  });
});

test('an order for a slot counts from when each stage had to begin', () => {
  const promised_by = 20 * 60 * 60_000;
  const causeOf = (...minutes) => {
    const times = {
      placed_at: 0,
      ...Object.fromEntries(STEPS.map((step, at) => [step, promised_by + minutes[at] * 60_000])),
    };
    return diagnose({ promised_by, times, claimed_stage: null }, policy, 0).stage;
  };
  expect(causeOf(-120, -115, -113, -110, -110, 80)).toBe('IN_TRANSIT');
  expect(causeOf(-600, -595, -593, -20, -20, 30)).toBe('IN_TRANSIT');
  expect(causeOf(20, 25, 27, 30, 30, 42)).toBe('PICK_QUEUE');
});
