import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { prepareUpload } from '../../../activities/files/uploads.ts';
import { drawShoePhoto } from '../../../clients/cli/demo/photos.ts';
import { judgePhotos } from '../../../policy/returns/photo-quality.ts';

async function problemsOf(...images) {
  const photos = [];
  for (const [at, image] of images.entries()) {
    const { measures } = await prepareUpload(Buffer.isBuffer(image) ? image : await image.jpeg().toBuffer(), '');
    photos.push({ file_id: `file-${at}`, measures });
  }
  return judgePhotos(photos, { min_photos: 1 }).retakes.map(({ problem }) => problem);
}

const drawn = await drawShoePhoto({ angle: 0 });
const shoe = () => sharp(drawn);

function shaken(degrees) {
  const kernel = Array.from({ length: 21 * 21 }, () => 0);
  const radians = (degrees * Math.PI) / 180;
  for (let step = -10; step <= 10; step += 0.25) {
    kernel[Math.round(10 + step * Math.sin(radians)) * 21 + Math.round(10 + step * Math.cos(radians))] += 1;
  }
  return shoe().convolve({ width: 21, height: 21, kernel });
}

/** A small shoe on a plain ground, with the grain of a phone's sensor. */
async function onPlain({ ground, upper, opening, blur }) {
  const image = sharp(
    Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="640" height="480">
      <rect width="640" height="480" fill="${ground}"/>
      <ellipse cx="320" cy="240" rx="150" ry="70" fill="${upper}"/>
      <ellipse cx="250" cy="240" rx="55" ry="38" fill="${opening}"/>
    </svg>`),
  );
  const levels = await (blur ? image.blur(blur) : image).greyscale().raw().toBuffer();
  let seed = 1;
  const grain = () => ((seed = (seed * 16_807) % 2_147_483_647) % 9) - 4;
  return sharp(
    Uint8ClampedArray.from(levels, (level) => level + grain()),
    {
      raw: { width: 640, height: 480, channels: 1 },
    },
  );
}

describe('sharpness', () => {
  it.each([400, 1024, 4032])('gives the same verdicts at %i pixels wide', async (width) => {
    const defocused = sharp(await shoe().blur(6).toBuffer());
    expect(await problemsOf(shoe().resize(width))).toEqual([]);
    expect(await problemsOf(defocused.resize(width))).toEqual(['blurred']);
  });

  it.each([0, 30, 45, 90, 125])('finds a shake at %i degrees', async (degrees) => {
    expect(await problemsOf(shaken(degrees))).toEqual(['blurred']);
  });

  it.each([
    ['a black shoe on white', { ground: '#fff', upper: '#141414', opening: '#000' }],
    ['a white shoe on white', { ground: '#e2e2e2', upper: '#f4f4f4', opening: '#999' }],
    ['a black shoe on a dark floor', { ground: '#5a5a5a', upper: '#181818', opening: '#000' }],
  ])('judges %s by its edges, not by the grain around it', async (_, scene) => {
    expect(await problemsOf(await onPlain(scene))).toEqual([]);
    expect(await problemsOf(await onPlain({ ...scene, blur: 5 }))).toEqual(['blurred']);
  });

  it('fails a photo of nothing', async () => {
    expect(await problemsOf(await onPlain({ ground: '#888', upper: '#888', opening: '#888' }))).toEqual(['blurred']);
  });
});

describe('exposure and size', () => {
  it.each([
    ['dim', () => shoe().linear(0.5, 0), []],
    ['dark', () => shoe().linear(0.2, 0), ['too_dark']],
    ['bright', () => shoe().linear(1.2, 0), []],
    ['burnt out', () => shoe().linear(3, 0), ['too_bright']],
    ['washed out', () => shoe().linear(0.25, 190), ['too_bright']],
    ['thumbnail', () => shoe().resize(200), ['too_small']],
  ])('judges a %s photo', async (_, make, problems) => {
    expect(await problemsOf(make())).toEqual(problems);
  });
});

describe('duplicates', () => {
  it('knows a re-saved, a rescaled and a brightened copy', async () => {
    const resaved = await shoe().webp({ quality: 30 }).toBuffer();
    const problems = await problemsOf(drawn, resaved, shoe().resize(480), shoe().linear(1.1, 0));
    expect(problems).toEqual(['duplicate', 'duplicate', 'duplicate']);
  });

  it('knows a mirrored and a turned copy', async () => {
    const copies = [shoe().flop(), shoe().flip(), shoe().rotate(90), shoe().rotate(180), shoe().flop().rotate(270)];
    expect(await problemsOf(drawn, ...copies)).toEqual(copies.map(() => 'duplicate'));
  });
});

describe('the drawn photos', () => {
  it.each([[[0, 1, 2, 3, 4, 5, 6, 7]], [[0, 45, 90, 135, 180, 270]]])(
    'are all usable from angles %j',
    async (angles) => {
      expect(await problemsOf(...(await Promise.all(angles.map((angle) => drawShoePhoto({ angle })))))).toEqual([]);
    },
  );

  it('fail when blurred, and pass when retaken', async () => {
    expect(await problemsOf(await drawShoePhoto({ angle: 0, blurred: true }), drawn)).toEqual(['blurred']);
  });
});
