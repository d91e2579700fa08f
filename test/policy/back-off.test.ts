import { expect, test } from 'vitest';
import { pausesBetweenCalls } from '../../policy/back-off.ts';

const pausesAfter = (put_off_for_ms) => put_off_for_ms.map(pausesBetweenCalls(1000, 30_000));

test('the pause doubles with each call that settles nothing, up to the longest', () => {
  expect(pausesAfter([0, 0, 0, 0, 0, 0, 0])).toEqual([1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]);
});

test('a long outage is tried less and less often, and never sooner than it asks', () => {
  expect(pausesAfter([5000, 5000, 5000, 5000, 5000, 45_000])).toEqual([5000, 5000, 5000, 8000, 16_000, 45_000]);
});

test('tries that a breaker put off do not lengthen the pause after a call', () => {
  expect(pausesAfter([5000, 5000, 5000, 0, 5000, 5000, 0, 0])).toEqual([
    5000, 5000, 5000, 1000, 5000, 5000, 2000, 4000,
  ]);
});
