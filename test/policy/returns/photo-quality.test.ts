import { describe, expect, it } from 'vitest';
import { judgePhotos } from '../../../policy/returns/photo-quality.ts';

const GOOD = { width: 1200, height: 900, sharpness: 1.8, shadows: 20, highlights: 230, burnt_share: 0 };
/** Photos with different `view` digits are at least 64 bits apart. */
const photo = (file_id, view, measures = {}) => ({
  file_id,
  measures: { ...GOOD, hash: view.repeat(64), ...measures },
});
const judge = (...photos) => judgePhotos(photos, { min_photos: 3 });

describe('judgePhotos', () => {
  it('asks for the full number when there are none', () => {
    expect(judge()).toEqual({ passed: false, usable_file_ids: [], missing: 3, retakes: [] });
  });

  it('says which photo to retake and how many are missing', () => {
    expect(judge(photo('a', '0'), photo('b', '1', { sharpness: 1.1 }), photo('c', '0'))).toEqual({
      passed: false,
      usable_file_ids: ['a'],
      missing: 2,
      retakes: [
        { file_id: 'b', position: 2, problem: 'blurred' },
        { file_id: 'c', position: 3, problem: 'duplicate' },
      ],
    });
  });

  it('asks to retake a borderline photo, which staff may keep, but not one that is plainly blurred', () => {
    const photos = [photo('a', '0', { sharpness: 1.42 }), photo('b', '1', { sharpness: 1.2 })];
    const blurred = { file_id: 'b', position: 2, problem: 'blurred' };
    expect(judge(...photos).retakes).toEqual([
      { file_id: 'a', position: 1, problem: 'blurred', borderline: true },
      blurred,
    ]);
    expect(judgePhotos(photos, { min_photos: 1, kept_photo_ids: ['a', 'b'] })).toMatchObject({
      usable_file_ids: ['a'],
      retakes: [blurred],
    });
  });

  it('passes once enough are usable, and does not take a retake for a copy', () => {
    expect(judge(photo('a', '0', { sharpness: 1.1 }), photo('b', '0'), photo('c', '1'), photo('d', '2'))).toEqual({
      passed: true,
      usable_file_ids: ['b', 'c', 'd'],
      missing: 0,
      retakes: [{ file_id: 'a', position: 1, problem: 'blurred' }],
    });
  });

  it('counts the same file once', () => {
    expect(judge(photo('a', '0'), photo('a', '0'), photo('a', '0'))).toMatchObject({ passed: false, missing: 2 });
  });

  it.each([
    [{ height: 300 }, undefined],
    [{ height: 299 }, 'too_small'],
    [{ highlights: 40, sharpness: 1 }, 'too_dark'],
    [{ shadows: 220, sharpness: 1 }, 'too_bright'],
    [{ burnt_share: 0.8, shadows: 120 }, 'too_bright'],
    [{ burnt_share: 0.8, shadows: 15 }, undefined],
    [{ burnt_share: 0.1, shadows: 120 }, undefined],
  ])('judges %j as %s', (measures, problem) => {
    expect(judge(photo('a', '0', measures)).retakes[0]?.problem).toBe(problem);
  });
});
