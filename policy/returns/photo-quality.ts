/** Measured once, at upload. docs/reference/photos.md gives the method and the margin around each threshold. */
export interface PhotoMeasures {
  /** In pixels, upright and before scaling. */
  width: number;
  height: number;
  /** How much a slight blur flattens the strongest edges, in their softest direction: 1 is not at all, 2 is crisp. */
  sharpness: number;
  /** The grey level (0 to 255) of the darkest tones, ignoring specks. */
  shadows: number;
  /** The grey level (0 to 255) of the brightest tones, ignoring glints. */
  highlights: number;
  /** The share (0 to 1) of the middle of the frame that is burnt out to white. */
  burnt_share: number;
  /** A 256-bit perceptual hash, in hex. */
  hash: string;
}

export const PHOTO_PROBLEMS = ['blurred', 'too_dark', 'too_bright', 'too_small', 'duplicate'] as const;
export type PhotoProblem = (typeof PHOTO_PROBLEMS)[number];

export interface PhotoVerdict {
  passed: boolean;
  usable_file_ids: string[];
  /** How many more usable photos are needed. */
  missing: number;
  /** Every unusable photo, even in a set that passed. `position` counts from 1. */
  retakes: { file_id: string; position: number; problem: PhotoProblem; borderline?: boolean }[];
}

const MIN_SHORT_SIDE = 300;
const MIN_SHARPNESS = 1.39;
/** Up to here a photo is as likely soft as sharp, so a retake is asked for, which staff may overrule. */
const SURELY_SHARP = 1.46;
const MIN_HIGHLIGHTS = 80;
const MAX_SHADOWS = 185;
const MAX_BURNT_SHARE = 0.5;
const MAX_SHADOWS_IF_BURNT = 50;
const MAX_DUPLICATE_BITS = 48;

export function judgePhotos(
  photos: { file_id: string; measures: PhotoMeasures }[],
  rules: { min_photos: number; kept_photo_ids?: string[] },
): PhotoVerdict {
  const usable: typeof photos = [];
  const retakes: PhotoVerdict['retakes'] = [];
  for (const [at, photo] of photos.entries()) {
    // Only usable photos have copies: the retake of a blurred photo is meant to look like it.
    const isCopy = usable.some(({ measures }) => bitsApart(measures.hash, photo.measures.hash) <= MAX_DUPLICATE_BITS);
    const problem = flawIn(photo.measures) ?? (isCopy ? 'duplicate' : undefined);
    const retake = { file_id: photo.file_id, position: at + 1 };
    if (problem) retakes.push({ ...retake, problem });
    else if (photo.measures.sharpness < SURELY_SHARP && !rules.kept_photo_ids?.includes(photo.file_id))
      retakes.push({ ...retake, problem: 'blurred', borderline: true });
    else usable.push(photo);
  }
  const missing = Math.max(0, rules.min_photos - usable.length);
  return { passed: missing === 0, usable_file_ids: usable.map(({ file_id }) => file_id), missing, retakes };
}

/** Bad light also softens edges, so it is named before blur. */
function flawIn({
  width,
  height,
  sharpness,
  shadows,
  highlights,
  burnt_share,
}: PhotoMeasures): PhotoProblem | undefined {
  if (Math.min(width, height) < MIN_SHORT_SIDE) return 'too_small';
  if (highlights < MIN_HIGHLIGHTS) return 'too_dark';
  // A burnt-out background does no harm while the shoe keeps its dark tones.
  if (shadows > (burnt_share > MAX_BURNT_SHARE ? MAX_SHADOWS_IF_BURNT : MAX_SHADOWS)) return 'too_bright';
  if (sharpness < MIN_SHARPNESS) return 'blurred';
  return undefined;
}

export const HASH_FREQUENCIES = 16;

const bitsOf = (hash: string): number[] =>
  Array.from(
    BigInt(`0x${hash}`)
      .toString(2)
      .padStart(HASH_FREQUENCIES ** 2, '0'),
    Number,
  );

/**
 * The fewest bits by which two hashes differ, however one photo is turned or mirrored. A hash has a bit for each pair
 * of frequencies. Mirroring inverts those that are odd along its axis, and a quarter turn also swaps the axes.
 */
function bitsApart(one: string, other: string): number {
  const [a, b] = [bitsOf(one), bitsOf(other)];
  const distances = Array.from({ length: 8 }, (_, way) => {
    const [mirror_x, mirror_y, swap] = [way & 1, (way >> 1) & 1, way >> 2];
    return a.filter((bit, at) => {
      const [x, y] = [Math.floor(at / HASH_FREQUENCIES), at % HASH_FREQUENCIES];
      return (bit ^ (x & mirror_x) ^ (y & mirror_y)) !== b[swap ? y * HASH_FREQUENCIES + x : at];
    }).length;
  });
  return Math.min(...distances);
}
