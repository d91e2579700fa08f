import sharp, { type Sharp } from 'sharp';
import { HASH_FREQUENCIES, type PhotoMeasures } from '../../policy/returns/photo-quality.ts';

/** Blur is judged against the frame, not the sensor, so larger photos are all measured at this size. */
const WORKING_SIDE = 768;
const FINE_SIGMA = 0.7;
const COARSE_SIGMA = 2;
const DIRECTIONS = 8;
const TILE = 32;
/** Blurring distorts the pixels this near the frame's edge. */
const BORDER = 6;
const STRONGEST_TILES = 0.15;
/** In grey levels a pixel. Below it, a tile holds only sensor noise, which would pass for fine detail. */
const FAINTEST_EDGE = 0.6;
const BURNT_LEVEL = 250;
const HASH_SIDE = 64;

interface Grey {
  pixels: Buffer;
  width: number;
  height: number;
}

export async function measurePhoto(jpeg: Buffer): Promise<Omit<PhotoMeasures, 'width' | 'height'>> {
  const { data, info } = await sharp(jpeg)
    .resize(WORKING_SIDE, WORKING_SIDE, { fit: 'inside', withoutEnlargement: true, fastShrinkOnLoad: false })
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const grey = { pixels: data, width: info.width, height: info.height };
  return { sharpness: rounded(await sharpness(grey)), ...exposure(grey), hash: await perceptualHash(grey) };
}

const rounded = (value: number): number => Math.round(value * 1000) / 1000;
const open = ({ pixels, width, height }: Grey): Sharp => sharp(pixels, { raw: { width, height, channels: 1 } });
const median = (values: number[]): number | undefined => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Blurring flattens a crisp edge and barely changes a soft one, whatever its contrast. So the ratio of an edge's
 * slope before and after says how sharp it was. A shaken photo stays crisp along the shake: its worst direction counts.
 */
async function sharpness(grey: Grey): Promise<number> {
  const [fine, coarse] = await Promise.all([blurred(grey, FINE_SIGMA), blurred(grey, COARSE_SIGMA)]);
  const byDirection = Array.from({ length: DIRECTIONS }, (_, step) => {
    const angle = (Math.PI * step) / DIRECTIONS;
    const before = slopeByTile(fine, grey, angle);
    const tiles = slopeByTile(coarse, grey, angle).map((slope, at) => ({ slope, ratio: (before[at] ?? 0) / slope }));
    // A plain background has no edges to judge, and so no say.
    const strongest = tiles
      .toSorted((a, b) => b.slope - a.slope)
      .slice(0, Math.ceil(tiles.length * STRONGEST_TILES))
      .filter(({ slope }) => slope >= FAINTEST_EDGE);
    return median(strongest.map(({ ratio }) => ratio)) ?? 1;
  });
  return Math.min(...byDirection);
}

/** In 16 bits, since rounding to 8 would put false steps into gentle slopes. */
async function blurred(grey: Grey, sigma: number): Promise<Uint16Array> {
  const bytes = await open(grey)
    .pipelineColourspace('grey16')
    .blur({ sigma, precision: 'float', minAmplitude: 0.01 })
    .toColourspace('grey16')
    .raw({ depth: 'ushort' })
    .toBuffer();
  return new Uint16Array(new Uint8Array(bytes).buffer);
}

/** Each tile's slope along `angle`, as a fourth-power mean so that its edges outweigh its flat parts. */
function slopeByTile(levels: Uint16Array, { width, height }: Grey, angle: number): number[] {
  // A difference spans two pixels, and a grey level is 256 steps of 16 bits.
  const [across, down] = [Math.cos(angle) / 512, Math.sin(angle) / 512];
  const slopes = [];
  for (let top = BORDER; top + TILE <= height - BORDER; top += TILE) {
    for (let left = BORDER; left + TILE <= width - BORDER; left += TILE) {
      let sum = 0;
      for (let y = top; y < top + TILE; y++) {
        for (let at = y * width + left, end = at + TILE; at < end; at++) {
          const slope =
            ((levels[at + 1] ?? 0) - (levels[at - 1] ?? 0)) * across +
            ((levels[at + width] ?? 0) - (levels[at - width] ?? 0)) * down;
          sum += slope * slope * slope * slope;
        }
      }
      slopes.push((sum / TILE ** 2) ** 0.25);
    }
  }
  return slopes;
}

/** The ends of the tonal range, not its mean, which a black or a white shoe would drag along. */
function exposure({ pixels, width, height }: Grey): Pick<PhotoMeasures, 'shadows' | 'highlights' | 'burnt_share'> {
  const sorted = Uint8Array.from(pixels).sort();
  const percentile = (share: number): number => sorted[Math.floor(share * sorted.length)] ?? 0;

  const [left, top] = [Math.floor(width / 5), Math.floor(height / 5)];
  let burnt = 0;
  for (let y = top; y < height - top; y++) {
    for (const level of pixels.subarray(y * width + left, (y + 1) * width - left)) if (level >= BURNT_LEVEL) burnt++;
  }
  const middle = (width - 2 * left) * (height - 2 * top);
  return { shadows: percentile(0.01), highlights: percentile(0.99), burnt_share: rounded(burnt / middle) };
}

/** One bit for each of the lowest cosine frequencies: whether it is above their median. */
async function perceptualHash(grey: Grey): Promise<string> {
  const small = await open(grey).resize(HASH_SIDE, HASH_SIDE, { fit: 'fill' }).greyscale().raw().toBuffer();
  const rows = Array.from({ length: HASH_SIDE }, (_, y) =>
    lowFrequencies([...small.subarray(y * HASH_SIDE, (y + 1) * HASH_SIDE)]),
  );
  const spectrum = Array.from({ length: HASH_FREQUENCIES }, (_, x) =>
    lowFrequencies(rows.map((row) => row[x] ?? 0)),
  ).flat();
  const middle = median(spectrum) ?? 0;
  const bits = spectrum.map((strength) => (strength > middle ? '1' : '0')).join('');
  return BigInt(`0b${bits}`)
    .toString(16)
    .padStart(bits.length / 4, '0');
}

const lowFrequencies = (line: number[]): number[] =>
  Array.from({ length: HASH_FREQUENCIES }, (_, frequency) =>
    line.reduce((sum, level, at) => sum + level * Math.cos((Math.PI * frequency * (at + 0.5)) / line.length), 0),
  );
