import { Semaphore } from 'async-mutex';
import { Refusal } from '../../policy/refusal.ts';

/** A 64-megapixel phone photo fits. It is also all that a process decodes at once, at up to 10 bytes a pixel. */
export const MAX_IMAGE_PIXELS = 65_000_000;

/** Each holds its upload in memory while it waits. */
const MOST_WAITING_PIXELS = 12 * MAX_IMAGE_PIXELS;
/** What the console sends is smaller, and always gets a place. */
const LARGE = 5_000_000;

const budget = new Semaphore(MAX_IMAGE_PIXELS);
let admitted = 0;

/** Smaller photos go first, so a till's does not wait for a queue of someone else's large ones. */
export async function withinPixelBudget<Result>(pixels: number, decode: () => Promise<Result>): Promise<Result> {
  if (pixels > LARGE && admitted + pixels > MOST_WAITING_PIXELS)
    throw new Refusal('unavailable', 'Too many large photos are being read. Send this one again in a moment');
  admitted += pixels;
  try {
    return await budget.runExclusive(decode, pixels, -pixels);
  } finally {
    admitted -= pixels;
  }
}
