import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { withinPixelBudget } from '../../../activities/files/pixel-budget.ts';

test('large photos are decoded one at a time, small ones pass them, and a flood is refused', async () => {
  const decoding = [];
  const decode = (megapixels) =>
    withinPixelBudget(megapixels * 1e6, () => new Promise((end) => decoding.push({ megapixels, end })));
  const large = Array.from({ length: 16 }, () => decode(48));
  await expect(decode(48)).rejects.toMatchObject({ kind: 'unavailable' });
  const small = [3, 4, 4, 4].map(decode);
  await setImmediate();
  expect(decoding.map(({ megapixels }) => megapixels)).toEqual([48, 3, 4, 4, 4]);

  for (let done = 0; done < large.length + small.length; done++) {
    decoding[done].end();
    await setImmediate();
    expect(decoding.slice(done + 1).filter(({ megapixels }) => megapixels === 48).length).toBeLessThanOrEqual(1);
  }
  await Promise.all([...large, ...small]);
});
