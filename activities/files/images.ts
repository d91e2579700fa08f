import readExif from 'exif-reader';
import sharp from 'sharp';
import { Refusal } from '../../policy/refusal.ts';
import { toJpeg } from './jpeg.ts';
import { heicToJpeg } from './off-thread.ts';
import { MAX_IMAGE_PIXELS, withinPixelBudget } from './pixel-budget.ts';

export type ImageFormat = 'JPEG' | 'PNG' | 'WebP' | 'HEIC';

export interface NormalImage {
  /** Upright, scaled, opaque and without metadata. */
  jpeg: Buffer;
  /** Upright, before scaling. */
  original: { width: number; height: number };
}

export async function normaliseImage(bytes: Buffer, format: ImageFormat): Promise<NormalImage> {
  // Only the header is read here, which sharp can do for HEIC too.
  const header = await sharp(bytes, { limitInputPixels: false }).metadata();
  const { width, height } = header.autoOrient;
  if (width * height > MAX_IMAGE_PIXELS) {
    throw new Refusal(
      'invalid',
      `The image is ${width} × ${height} pixels, over the limit of ${MAX_IMAGE_PIXELS / 1e6} megapixels`,
    );
  }
  if (format !== 'HEIC')
    return { jpeg: await withinPixelBudget(width * height, () => fromOthers(bytes)), original: { width, height } };

  const turn = turnOnlyInExif(bytes, header.exif);
  const original = turn % 180 === 0 ? { width, height } : { width: height, height: width };
  return { jpeg: await withinPixelBudget(width * height, () => heicToJpeg(bytes, turn)), original };
}

const DEGREES_BY_ORIENTATION: Record<number, number> = { 3: 180, 6: 90, 8: 270 };

/** Phones put a HEIC's rotation in an `irot` box, which the decoder applies. Some converters only copy the Exif tag. */
function turnOnlyInExif(bytes: Buffer, exif: Buffer | undefined): number {
  if (!exif || bytes.subarray(0, 2 ** 16).includes('irot')) return 0;
  try {
    return DEGREES_BY_ORIENTATION[readExif(exif).Image?.Orientation ?? 1] ?? 0;
  } catch {
    // Unreadable Exif does not spoil the picture.
    return 0;
  }
}

/** Some cameras write these harmless faults into every JPEG. Any other warning means that part of the picture is lost. */
const CAMERA_QUIRK = /Invalid SOS parameters|\b\d{1,2} extraneous bytes/;

async function fromOthers(bytes: Buffer): Promise<Buffer> {
  try {
    return await toJpeg(sharp(bytes, { failOn: 'warning' }));
  } catch (error) {
    if (!CAMERA_QUIRK.test(String(error))) throw error;
    return toJpeg(sharp(bytes, { failOn: 'error' }));
  }
}
